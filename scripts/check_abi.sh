#!/usr/bin/env bash
# check_abi.sh LIBRARY WITH_TYPES holds the shared library to the ABI of the first release.
# WITH_TYPES is a build of the same library with debugging information.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
library=$(realpath "$1")
with_types=$(realpath "$2")

RELEASE=31cf41b
# Callers pass the size of these structs, or never make one, so they may gain fields at their end.
GROWING='retino_([a-z]+_options|score|fault|option)'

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

describe() {
    abidw --headers-dir "$1/include/retino" --drop-private-types --exported-interfaces-only \
        --no-elf-needed --no-show-locs "$2"
}
describe "$released" "$released/build/libretino.so" >"$work/old.xml"
describe "$root" "$with_types" >"$work/new.xml"

# abidiff's own rule for appended fields would also hide a change to the other fields. So the
# appended ones are cut off here, and all that is left must be the same.
python3 - "$GROWING" "$work/old.xml" "$work/new.xml" <<'END'
import re, sys, xml.etree.ElementTree as xml
growing, old, new = sys.argv[1], xml.parse(sys.argv[2]), xml.parse(sys.argv[3])
def structs(tree):
    return [struct for struct in tree.iter("class-decl")
            if re.fullmatch(growing, struct.get("name")) and struct.get("size-in-bits")]
sizes = {struct.get("name"): int(struct.get("size-in-bits")) for struct in structs(old)}
if not sizes or not sizes.keys() <= {struct.get("name") for struct in structs(new)}:
    sys.exit("A public struct is gone, or a library has no debugging information.")
for struct in structs(new):
    size = sizes.get(struct.get("name"))
    for field in struct.findall("data-member"):
        if size and int(field.get("layout-offset-in-bits")) >= size:
            struct.remove(field)
            struct.set("size-in-bits", str(size))
new.write(sys.argv[3])
END
abidiff --no-default-suppression --no-added-syms "$work/old.xml" "$work/new.xml"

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
