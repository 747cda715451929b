#!/usr/bin/env bash
# check_abi.sh LIBRARY WITH_TYPES holds the shared library to the ABI of the first release.
# WITH_TYPES is a build of the same library with debugging information.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
library=$(realpath "$1")
with_types=$(realpath "$2")

RELEASE=31cf41b
work=$root/build-abi
released=$work/$RELEASE
if [ ! -d "$released" ]; then
    git -C "$root" cat-file -e "$RELEASE^{commit}" # a shallow clone lacks it
    mkdir -p "$released"
    git -C "$root" archive $RELEASE | tar -x -C "$released"
fi
cmake -S "$released" -B "$released/build" -G Ninja -DCMAKE_BUILD_TYPE=Debug \
    -DRETINO_WITH_{FIGURES,HDF5,MATLAB,TIFF,SOUND}=OFF >/dev/null
cmake --build "$released/build" --target retino_shared >/dev/null

describe() { abidw --exported-interfaces-only --no-elf-needed --no-show-locs "$1"; }
describe "$released/build/libretino.so" >"$work/old.xml"
describe "$with_types" >"$work/new.xml"
python3 "$root/scripts/trim_abi.py" "$released/include/retino" "$work/old.xml" "$work/new.xml"
compare() { abidiff --no-default-suppression --no-added-syms "$work/old.xml" "$1"; }
compare "$work/new.xml"

# abidiff passes silently over what it cannot pair up, so it must show that it sees a break.
sed 's/layout-offset-in-bits="64"/layout-offset-in-bits="72"/' "$work/new.xml" >"$work/broken.xml"
if compare "$work/broken.xml" >/dev/null; then
    echo "abidiff does not notice fields that have moved." >&2
    exit 1
fi

# Options hold their choices as integers, which hides those constants from abidiff.
{
    echo '#include <retino/retino.h>'
    sed -nE 's/^ +(RETINO_[A-Z0-9_]+) = ([0-9]+).*/_Static_assert(\1 == \2, "\1");/p
             s/^#define (RETINO_[A-Z_]+) (\(-[0-9]+\)).*/_Static_assert(\1 == \2, "\1");/p' \
        "$released"/include/retino/*.h
} | cc -fsyntax-only -I"$root/include" -xc -

if nm --dynamic --defined-only "$library" | grep -vE ' (retino_[a-z0-9_]+@@?)?RETINO_[0-9.]+$'; then
    echo "The library exports the symbols above, which are private or have no version." >&2
    exit 1
fi

cc -I"$released/include" "$released/examples/fit_array.c" -L"$released/build" -lretino -o "$work/old_program"
LD_BIND_NOW=1 LD_LIBRARY_PATH=$(dirname "$library") "$work/old_program"
