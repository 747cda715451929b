#!/usr/bin/env bash
# prepare.sh PLATFORM [core] puts the libraries of a wheel into build-PLATFORM/libraries, or with
# `core` just those that RETINO_WITH_FILES=OFF needs. conda-forge gives those in PLATFORM.lock,
# and the rest are built from sources.txt. What is there already is kept.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
platform=$1
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
# shellcheck source=packaging/cross/target.sh
source "$root/packaging/cross/target.sh"

OPENBLAS=scipy-openblas32==0.3.30.0.8
POOL=https://deb.debian.org/debian/pool/main

# Its symbols have a prefix, which keeps them apart from any other BLAS in the process.
build_openblas() {
    local tag=${wheel_tag/manylinux_2_28/manylinux2014} package=$folder/scipy_openblas32
    "$root/.venv/bin/pip" install --quiet --no-deps --only-binary :all: --platform "$tag" \
        --target "$folder" $OPENBLAS
    mkdir -p "$TARGET_PREFIX"/{bin,lib,include}
    cp "$package"/include/* "$TARGET_PREFIX/include"
    for header in cblas.h lapacke.h; do
        grep -ohE '\b(scipy_)?(cblas|openblas|LAPACKE)_[a-z0-9_]+ ?\(' "$package/include/$header" |
            sed -E 's/^(scipy_)?(\w+).*/#define \2 scipy_\2/' | sort -u |
            cat - "$package/include/$header" >"$TARGET_PREFIX/include/$header"
    done
    cp "$package"/lib/lib* "$TARGET_PREFIX/lib"
    case $platform in
    win-64) mv "$TARGET_PREFIX"/lib/libscipy_openblas.dll "$TARGET_PREFIX/bin" ;;
    osx-arm64) cp -r "$package/.dylibs" "$TARGET_PREFIX" ;;
    esac
    keep_licence "${OPENBLAS#*==}" "BSD-3-Clause AND GPL-3.0-or-later WITH GCC-exception-3.1" \
        "$folder"/*.dist-info/licenses/*
}

build_suitesparse() {
    local config="$folder/SuiteSparse_config/SuiteSparse_config"
    plain amd "$folder/AMD/Source/amd_[!l]*.c;$config.c" "$folder/AMD/Include/*.h;$config.h"
    plain ldl "$folder/LDL/Source/ldl*.c" "$folder/LDL/Include/*.h;$config.h"
}

build_liblbfgs() { plain lbfgs "$folder/lib/lbfgs.c" "$folder/include/lbfgs.h"; }
build_liblzf() { plain lzf "$folder/lzf_d.c" "$folder/lzf.h"; }
build_kissfft() { plain kissfft-float "$folder/kiss_fft.c;$folder/kiss_fftr.c" "$folder/kiss_fft*.h"; }
build_fast-float() { cp -r "$folder/include/fast_float" "$TARGET_PREFIX/include"; }
build_libuv1() { with_cmake "$folder" -DLIBUV_BUILD_SHARED=OFF; }
build_cmocka() { with_cmake "$folder" -DWITH_EXAMPLES=OFF -DPICKY_DEVELOPER=OFF; }
build_expat() { with_cmake "$folder/expat" -DEXPAT_{SHARED_LIBS,BUILD_{TOOLS,EXAMPLES,TESTS,DOCS}}=OFF; }
build_jansson() { with_cmake "$folder" -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON; }
build_libogg() { with_cmake "$folder" -DINSTALL_DOCS=OFF; }
build_libvorbis() { with_cmake "$folder"; }
build_opus() { with_cmake "$folder" -DOPUS_DISABLE_INTRINSICS=ON -DOPUS_{STACK_PROTECTOR,FORTIFY_SOURCE}=OFF; }

build_libzip() {
    with_cmake "$folder" -DBUILD_{TOOLS,REGRESS,OSSFUZZ,EXAMPLES,DOC}=OFF \
        -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA,ZSTD}=OFF
}

# For HDF5's szip compression. This release's own CMake file does not parse.
build_libaec() {
    touch "$folder/src/config.h"
    sed -E 's/@[A-Z_]+@/1/' "$folder/include/libaec.h.in" >"$folder/include/libaec.h"
    plain sz "$(printf "$folder/src/%s.c;" decode 'encode*' sz_compat vector)" "$folder/include/*.h"
    mkdir -p "$TARGET_PREFIX/lib/cmake/libaec"
    echo "add_library(sz STATIC IMPORTED GLOBAL)
        set_target_properties(sz PROPERTIES IMPORTED_LOCATION $TARGET_PREFIX/lib/libsz.a OUTPUT_NAME sz)
        set(SZIP_LIBRARIES sz)
        set(SZIP_INCLUDE_DIR $TARGET_PREFIX/include)" >"$TARGET_PREFIX/lib/cmake/libaec/libaec-config.cmake"
}

build_hdf5() {
    CFLAGS="$CFLAGS -D_GNU_SOURCE" with_cmake "$folder" -DHDF5_BUILD_{TOOLS,UTILS,EXAMPLES,HL_LIB}=OFF \
        -DHDF5_ENABLE_{SZIP_SUPPORT,Z_LIB_SUPPORT}=ON -DHDF5_ENABLE_NONSTANDARD_FEATURES=OFF \
        -DHDF5_ENABLE_ALL_WARNINGS=OFF -DSZIP_DIR="$TARGET_PREFIX/lib/cmake/libaec" \
        -DLIBAEC_PACKAGE_NAME=libaec -DCMAKE_CROSSCOMPILING_EMULATOR=
}

# MATLAB 7.3 files are read as HDF5, not through matio.
build_libmatio() {
    sed -i 's/<Windows.h>/<windows.h>/' "$folder"/src/*.c
    with_cmake "$folder" -DMATIO_{SHARED,WITH_HDF5,MAT73,BUILD_TESTING}=OFF
}

build_flac() {
    with_cmake "$folder" -D{BUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS},INSTALL_MANPAGES}=OFF \
        -D{WITH_{ASM,STACK_PROTECTOR,FORTIFY_SOURCE},ENABLE_MULTITHREADING}=OFF
}

build_libsndfile() {
    CFLAGS="$CFLAGS -DFLAC__NO_DLL" \
        with_cmake "$folder" -D{BUILD_{PROGRAMS,EXAMPLES},ENABLE_{MPEG,CPACK},INSTALL_MANPAGES}=OFF
}

# This takes the place of conda-forge's, which needs a newer C++ library than old systems have.
build_lerc() {
    rm "$TARGET_PREFIX"/lib/libLerc.so*
    with_cmake "$folder" -DBUILD_SHARED_LIBS=ON -DCMAKE_SHARED_LINKER_FLAGS=-static-libstdc++
}

build_pixman() { with_meson -D{tests,demos,gtk,libpng,openmp,a64-neon}=disabled; }

build_cairo() {
    with_meson -D{tests,quartz,fontconfig,freetype,xlib,xcb,glib,lzo,spectre,symbol-lookup}=disabled
}

# plain NAME FILES HEADERS
plain() { with_cmake "$here/plain" -DNAME="$1" -DFILES="$2" -DHEADERS="$3"; }

with_cmake() {
    cmake --fresh -S "$1" -B "$folder/built" -G Ninja -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_INSTALL_PREFIX="$TARGET_PREFIX" \
        -DCMAKE_INSTALL_LIBDIR=lib -D{BUILD_SHARED_LIBS,BUILD_TESTING}=OFF "${@:2}"
    cmake --build "$folder/built" --target install
}

with_meson() {
    cat >"$folder/cross.ini" <<END
[binaries]
c = '$TARGET_TOOLS/cc'
cpp = '$TARGET_TOOLS/c++'
ar = '$TARGET_TOOLS/ar'
pkg-config = 'pkg-config'
[host_machine]
system = 'darwin'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
    "$root/.venv/bin/meson" setup "$folder/built" "$folder" --cross-file "$folder/cross.ini" \
        --prefix "$TARGET_PREFIX" --libdir lib --buildtype release --default-library static \
        --wrap-mode nodownload "$@"
    "$root/.venv/bin/meson" install -C "$folder/built"
}

# keep_licence VERSION LICENCE TEXTS... leaves what repair_wheel.py puts into the wheel.
keep_licence() {
    local kept=$environment/built/$name text
    mkdir -p "$kept/licenses"
    for text in "${@:3}"; do
        cp "$text" "$kept/licenses/$(tr / - <<<"${text#"$folder"/}")"
    done
    printf '{"name": "%s", "version": "%s", "license": "%s"}\n' "$name" "$1" "$2" >"$kept/about.json"
}

build_from_source() {
    local path checksum licences texts archive version
    read -r _ path checksum licences texts < <(grep "^$name " "$here/sources.txt")
    archive=$root/build-sources/${path##*/}
    [ -f "$archive" ] || curl --silent --show-error --fail --create-dirs -o "$archive" "$POOL/$path"
    sha256sum --check <<<"$checksum $archive" || { rm "$archive" && false; }
    tar --extract --file "$archive" --directory "$folder" --strip-components 1
    "build_$name"
    version=${archive##*_} version=${version%.orig.*} texts=$folder/${texts//,/,$folder/}
    IFS=, read -ra texts <<<"$texts"
    keep_licence "${version%%[+~]*}" "${licences//,/ AND }" "${texts[@]}"
}

# Each library is built once, and its log is shown only if that fails.
provide() {
    for name in "$@"; do
        [ ! -f "$environment/built/$name/about.json" ] || continue
        echo "Building $name for $platform" >&2
        folder=$work/sources/$name
        rm -rf "$folder" && mkdir -p "$folder"
        trap 'tail -n 30 "$work/log" >&3' EXIT
        if [ "$name" = openblas ]; then build_openblas; else build_from_source; fi >"$work/log" 2>&1
        trap - EXIT
        rm -rf "$folder"
    done
}

provide_from_conda() {
    local stamp
    stamp=$environment/installed-$(cat "$here/$platform.lock" "$here/sources.txt" | cksum | cut -d' ' -f1)
    [ ! -f "$stamp" ] || return 0
    rm -rf "$environment"
    conda_for "$platform" --prefix "$environment" --file "$here/$platform.lock" >/dev/null
    touch "$stamp"
}

export CFLAGS="-fPIC -fvisibility=hidden -w"
exec 3>&2
mkdir -p "$work"
if [ "$platform" = linux-64 ]; then
    provide_from_conda
    provide kissfft lerc
    exit
fi
provide_from_conda
provide openblas libuv1 suitesparse liblbfgs cmocka
[ "${2:-}" != core ] || exit 0
provide fast-float expat jansson libzip liblzf libaec hdf5 libmatio kissfft \
    libogg libvorbis opus flac libsndfile
[ "$platform" != linux-aarch64 ] || provide lerc
[ "$platform" != osx-arm64 ] || provide pixman cairo
