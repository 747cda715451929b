# Describes the platform in $platform, by conda's name for it, and sets up its compiler.
# shellcheck shell=bash disable=SC2034,SC2154

work=$root/build-$platform
environment=$work/libraries
export TARGET_PREFIX=$environment TARGET_TOOLS=$work/tools TARGET_EMULATOR=""
case $platform in
linux-64)
    compiler=$environment/bin/x86_64-conda-linux-gnu
    export CC=$compiler-gcc CXX=$compiler-g++
    wheel_tag=manylinux_2_28_x86_64
    return
    ;;
linux-aarch64)
    export TARGET_SYSTEM=Linux TARGET_PROCESSOR=aarch64 TARGET_EMULATOR=qemu-aarch64
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu QEMU_SET_ENV=LD_LIBRARY_PATH=$environment/lib
    triple=aarch64-linux-gnu.2.28 wheel_tag=manylinux_2_28_aarch64
    ;;
win-64)
    export TARGET_SYSTEM=Windows TARGET_PROCESSOR=AMD64 TARGET_EMULATOR=wine
    export TARGET_PREFIX=$environment/Library
    export WINEPREFIX=$work/wine WINEPATH=$TARGET_PREFIX/bin WINEDEBUG=-all
    export LC_ALL=C.UTF-8 # Wine spells the names of files in the locale's encoding
    triple=x86_64-windows-gnu wheel_tag=win_amd64
    ;;
osx-arm64)
    export TARGET_SYSTEM=Darwin TARGET_PROCESSOR=arm64
    triple=aarch64-macos.13.3 wheel_tag=macosx_14_0_arm64 # a tag cannot say 13.3
    ;;
*)
    echo "The platforms are linux-64, linux-aarch64, win-64 and osx-arm64." >&2
    exit 2
    ;;
esac

need_python "$root/packaging/cross/requirements.txt"
export CMAKE_TOOLCHAIN_FILE=$root/packaging/cross/toolchain.cmake
export PKG_CONFIG_LIBDIR=$TARGET_PREFIX/lib/pkgconfig ZIG_GLOBAL_CACHE_DIR=$root/build-zig
export ZIG_LOCAL_CACHE_DIR=$ZIG_GLOBAL_CACHE_DIR
mkdir -p "$TARGET_TOOLS"
for tool in "cc -target $triple" "c++ -target $triple" ar ranlib rc; do
    wrapper=$TARGET_TOOLS/${tool%% *}
    [ -x "$wrapper" ] ||
        printf '#!/bin/sh\nexec %q %s "$@"\n' "$root"/.venv/lib/*/site-packages/ziglang/zig "$tool" >"$wrapper"
    chmod +x "$wrapper"
done
