#!/usr/bin/env bash
# fuzz.sh text|arrays|places|instruments|containers|workbooks|models [SECONDS]
# Copy what it finds into tests/fuzz/found.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
need_packages clang libclang-rt-dev "${TEST_PACKAGES[@]}"
need_python "$root/tests/requirements.txt"

# The libraries that parse the heavy formats have fuzzers of their own, and hide our faults behind
# theirs, so they are built in only for the containers.
heavy=OFF
[ "$1" != containers ] || heavy=ON
CC=clang CXX=clang++ build_in "$root/build-fuzz" -DRETINO_TESTS=ON -DRETINO_FUZZ=ON \
    -DRETINO_SANITIZE=ON -DCMAKE_BUILD_TYPE=RelWithDebInfo \
    -DRETINO_WITH_{HDF5,MATLAB,TIFF}=$heavy -DRETINO_WITH_SOUND=OFF
cd "$root/build-fuzz"
"$root/.venv/bin/python" "$root/tests/fuzz/write_seeds.py" corpus
ASAN_OPTIONS=allocator_may_return_null=1 tests/fuzz_files "corpus/$1" -max_total_time="${2:-300}" \
    -timeout=20 -malloc_limit_mb=1024
