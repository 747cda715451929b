#!/usr/bin/env bash
# build_wheel.sh FOLDER makes the sdist and, from it, a wheel for glibc 2.28 and later.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
libraries=$root/build-wheel/libraries
unrepaired=$root/build-wheel/unrepaired
if ! command -v micromamba >/dev/null; then
    echo "The wheel's compiler and libraries come from conda-forge; install micromamba." >&2
    exit 1
fi

stamp=$libraries/installed-$(cksum <"$root/packaging/wheel-libraries.txt" | cut -d' ' -f1)
if [ ! -f "$stamp" ]; then
    rm -rf "$libraries"
    CONDA_OVERRIDE_ARCHSPEC=x86_64 micromamba create --yes --prefix "$libraries" \
        --override-channels -c conda-forge --file "$root/packaging/wheel-libraries.txt" >/dev/null
    touch "$stamp"
fi

rm -rf "$unrepaired"
compiler=$libraries/bin/x86_64-conda-linux-gnu
CC=$compiler-gcc CXX=$compiler-g++ "$root/.venv/bin/python" -m build --quiet --outdir "$unrepaired" \
    -Ccmake.define.RETINO_LIBRARY_PREFIX="$libraries" -Ccmake.define.RETINO_WITH_{HDF5,MATLAB}=ON \
    "$root" >/dev/null
mv "$unrepaired"/*.tar.gz "$1"
PATH=$root/.venv/bin:$PATH python "$root/packaging/repair_wheel.py" "$unrepaired"/*.whl "$libraries" "$1"
