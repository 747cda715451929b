#!/usr/bin/env bash
# build_wheel.sh PLATFORM FOLDER makes that platform's wheel, on Linux for x86-64. The one for
# linux-64 is made from the sdist, which is kept too. The others leave their C tests built.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
platform=$1
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
need_packages "${PACKAGE_PACKAGES[@]}"
need_python "$root/packaging/requirements.txt"
"$root/packaging/libraries/prepare.sh" "$platform"
# shellcheck source=packaging/cross/target.sh
source "$root/packaging/cross/target.sh"
export PATH=$root/.venv/bin:$PATH

options=(-Ccmake.define.RETINO_LIBRARY_PREFIX="$TARGET_PREFIX")
[ "$platform" = linux-64 ] ||
    options+=(--wheel -Cbuild-dir="$work/built" -Cinstall.strip=false -Ccmake.define.RETINO_{TESTS,WERROR}=ON)
rm -rf "$work/unrepaired" && mkdir -p "$2"
python -m build --outdir "$work/unrepaired" "${options[@]}" "$root" >"$work/log" 2>&1 ||
    { tail -n 40 "$work/log" >&2 && exit 1; }
find "$work/unrepaired" -name '*.tar.gz' -exec mv {} "$2" \;
# The build takes the wheel for one of this machine.
[ "$platform" = linux-64 ] || wheel tags --remove \
    --platform-tag "${wheel_tag/manylinux_2_28/linux}" "$work"/unrepaired/*.whl >/dev/null
python "$root/packaging/repair_wheel.py" "$work"/unrepaired/*.whl "$environment" "$wheel_tag" "$2"
