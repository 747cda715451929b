#!/usr/bin/env bash
# Installs a build, then compiles and runs the example against it in each way that a user can.
set -euo pipefail
examples=$(cd "$(dirname "$0")/../examples" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/prefix" >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name retino.pc)")
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags --libs retino)"
cc -std=c17 -Wall -Wextra -Wpedantic -Werror "$examples/fit_array.c" "${flags[@]}" -o "$work/example"
LD_LIBRARY_PATH=$(pkg-config --variable=libdir retino) "$work/example"

for library in retino::retino retino::static; do
    cmake -S "$examples" -B "$work/build" -DCMAKE_PREFIX_PATH="$work/prefix" \
        -DRETINO_LIBRARY=$library >/dev/null
    cmake --build "$work/build" >/dev/null
    "$work/build/fit_array"
done
