#!/usr/bin/env bash
# cross.sh [PART...] builds retino for other platforms, and tries it in every way that it can be
# installed. Each part is a function below. What they make goes into dist/.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
cd "$root"
unset PYTHONPATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ALL_PARTS=(linux git conda arm windows macos workflow)

target() {
    platform=$1
    # shellcheck source=packaging/cross/target.sh
    source packaging/cross/target.sh
}

# check_installed NAME PYTHON COMMAND: both may be several words.
check_installed() {
    [ -d "$scratch/inputs" ] || .venv/bin/python tests/installed/write_inputs.py "$scratch/inputs"
    # shellcheck disable=SC2086
    (cd "$scratch" && $2 "$root/tests/installed/check_installed.py" inputs "$1" $3 </dev/null 2>&1 | cat)
}

in_new_python() {
    python3 -m venv "$scratch/$1"
    "$scratch/$1/bin/pip" install --quiet --no-compile "$2"
    check_installed "$1" "$scratch/$1/bin/python" "$scratch/$1/bin/retino"
}

# The target's Python comes from conda-forge, and the packages that retino needs from its wheels.
python_for_target() {
    [ -d "$work/python" ] || conda_for "$platform" --prefix "$work/python" python=3.11.14 >/dev/null
    .venv/bin/pip install --quiet --upgrade --no-deps --only-binary :all: --python-version 3.11 \
        --platform "$wheel_tag" --platform "${wheel_tag/_2_28/2014}" --target "$work/python/$1" "${@:2}"
}

part_linux() {
    ./run package
    in_new_python wheel dist/*manylinux*x86_64.whl
    dpkg-deb --extract dist/*.deb "$scratch/deb"
    check_installed deb "$scratch/wheel/bin/python" "$scratch/deb/usr/bin/retino"
    scripts/check_packages.sh "$scratch/wheel" "$scratch/deb" "$scratch/inputs"
}

part_git() {
    in_new_python git "git+file://$root"
}

part_conda() {
    need_conda_tools
    rm -rf dist/conda
    "$conda_tools/rattler-build" build --recipe packaging/conda --channel conda-forge \
        --output-dir "$scratch/conda-build" >"$scratch/log" 2>&1 || { tail -n 40 "$scratch/log" && false; }
    mkdir -p dist/conda && cp "$scratch"/conda-build/*/retino-*.conda dist/conda
    micromamba create --yes --prefix "$scratch/conda" --override-channels \
        -c "file://$scratch/conda-build" -c conda-forge retino >/dev/null
    check_installed conda "$scratch/conda/bin/python" "$scratch/conda/bin/retino"
}

# One more call than another run makes, as qemu logs each instruction that it runs.
count_instructions() {
    local kernel set times counts
    cmake --build "$1" --target arm_kernels >/dev/null
    printf '%-14s %9s %9s %9s\n' Instructions portable neon dotprod
    for kernel in pack multiply byte_products screen; do
        printf '%-14s' $kernel
        for set in portable neon dotprod; do
            for times in 0 1; do
                counts[times]=$(qemu-aarch64 -singlestep -d exec,nochain "$1/tests/arm_kernels" $set $kernel $times 2>&1 | wc -l)
            done
            printf ' %9d' $((counts[1] - counts[0]))
        done
        echo
    done
}

part_arm() {
    need_packages qemu-user libstdc++6-arm64-cross
    packaging/build_wheel.sh linux-aarch64 dist
    target linux-aarch64
    ctest --test-dir "$work/built" --output-on-failure -j "$(nproc)"
    count_instructions "$work/built"
    python_for_target lib/python3.11/site-packages -r packaging/cross/python-packages.txt dist/*aarch64.whl
    unset QEMU_SET_ENV # the wheel must bring its own libraries
    local python="qemu-aarch64 $work/python/bin/python3.11"
    check_installed arm "$python" "$python $work/python/lib/python3.11/site-packages/bin/retino"
}

# The command alone, for those without Python: the wheel's libraries beside the launcher.
zip_windows_command() {
    local wheel=(dist/*win_amd64.whl) folder=$scratch/zip/retino
    python3 -m zipfile --extract "${wheel[0]}" "$scratch/unpacked"
    mkdir -p "$folder"
    cp -r "$scratch"/unpacked/{*/*.dll,*.dist-info/licenses} "$work/built/retino.exe" \
        "$environment"/vcruntime140*.dll "$folder"
    (cd "$scratch/zip" && python3 -m zipfile --create "$root/${wheel[0]%%-py3*}-windows.zip" retino)
}

part_windows() {
    need_packages wine wine64
    packaging/build_wheel.sh win-64 dist
    target win-64
    winecfg -v win10 2>/dev/null
    ctest --test-dir "$work/built" --output-on-failure -j "$(nproc)"
    zip_windows_command
    unset WINEPATH # the wheel must bring its own libraries
    python_for_target Lib/site-packages -r packaging/cross/python-packages.txt pip
    rm -rf "${work:?}/python/lib" # where conda put pip, and which Wine would take for Lib
    local python="wine $work/python/python.exe"
    export WINEDLLOVERRIDES=ucrtbase=n,b # Microsoft's C library, as Wine's lacks what NumPy needs
    $python -m pip install --quiet --no-index --no-deps --force-reinstall --no-warn-script-location \
        dist/*win_amd64.whl </dev/null 2>&1 | cat
    check_installed windows "$python" "$work/python/Scripts/retino.exe"
    check_installed windows-zip "$python" "$scratch/zip/retino/retino.exe"
}

part_macos() {
    packaging/build_wheel.sh osx-arm64 dist
    if grep 'warning:' build-osx-arm64/log; then false; fi
    echo "macOS: compiled and linked, and not run"
}

part_workflow() {
    need_conda_tools
    PATH=$conda_tools:$PATH actionlint .github/workflows/*.yml
}

# What .ci/run has time for: ARM's kernels and the platform's tests under qemu, with no wheel, and
# the files that are particular to Windows and macOS through the compiler and clang-tidy.
part_quick() {
    need_packages qemu-user libc6-arm64-cross clang-tidy
    packaging/libraries/prepare.sh linux-aarch64 core
    target linux-aarch64
    local tests=(test_{kernels,core,files,limits})
    cmake -S . -B "$work/quick" -G Ninja -DRETINO_LIBRARY_PREFIX="$TARGET_PREFIX" -DRETINO_WITH_FILES=OFF \
        -DRETINO_{TESTS,WERROR}=ON -DCMAKE_C_FLAGS_RELEASE="-O0 -g0 -fno-sanitize=all" >/dev/null
    cmake --build "$work/quick" --target "${tests[@]}" >"$work/log" || { cat "$work/log" && false; }
    ctest --test-dir "$work/quick" --output-on-failure -j "$(nproc)" -R "$(IFS='|' && echo "${tests[*]}")"
    analyse aarch64-linux-gnu "-D_GNU_SOURCE -march=armv8.2-a+dotprod" src/kernels/{neon,dotprod}.c bench/arm_kernels.c
    analyse x86_64-windows-gnu "" src/platform/{,command/}*_windows.c
    analyse aarch64-macos "-D_DARWIN_C_SOURCE" src/platform/{,command/}*_posix.c src/platform/*_macos.c
}

# analyse TRIPLE FLAGS FILES...
analyse() {
    local zig=("$root"/.venv/lib/*/site-packages/ziglang/zig cc -target "$1") flags headers file
    read -ra flags <<<"$2 -std=c17 -Wall -Wextra -Wno-missing-field-initializers -Wno-missing-braces -Werror -Iinclude -Isrc -DCOMMAND_MODULE=\"module\""
    flags+=(-isystem "$TARGET_PREFIX/include")
    for file in "${@:3}"; do
        "${zig[@]}" "${flags[@]/-march=armv8.2-a/-mcpu=generic}" -c "$file" -o "$scratch/object.o"
    done
    mapfile -t headers < <("${zig[@]}" -E -v -x c /dev/null 2>&1 | sed -n 's|^ \(.*/libc/include/.*\)|-idirafter\1|p' | grep -v ' ')
    clang-tidy --quiet "${@:3}" -- --target="${1/macos/apple-macos13}" -nostdlibinc "${headers[@]}" \
        "${flags[@]}" 2>&1 | { grep -v 'warnings\? generated' || true; }
}

need_conda_tools() {
    conda_tools=$root/build-tools/bin
    [ -d "$conda_tools" ] || conda_for linux-64 --prefix "$root/build-tools" \
        actionlint=1.7 rattler-build=0.63 shellcheck=0.11 >/dev/null
}

need_packages "${BUILD_PACKAGES[@]}" "${PACKAGE_PACKAGES[@]}"
need_python tests/requirements.txt
for part in "${@:-${ALL_PARTS[@]}}"; do
    declare -F "part_$part" >/dev/null || { echo "The parts are: ${ALL_PARTS[*]} quick" >&2 && exit 2; }
    echo "== $part (at $SECONDS s)"
    ("part_$part")
done
# Each installation has opened the models of those before it, so the first now opens them all.
if [ $# = 0 ]; then
    check_installed wheel "$scratch/wheel/bin/python" "$scratch/wheel/bin/retino"
fi
