#!/usr/bin/env bash
# A folder includes only itself and the folders before it, and the command only the public API.
set -euo pipefail
cd "$(dirname "$0")/.."
later="core kernels numeric stats manifold som layout io model report"
all=${later// /|}
while [[ $later == *" "* ]]; do
    folder=${later%% *}
    later=${later#* }
    if grep -rnE "#include \"(${later// /|})/" "src/$folder"; then
        echo "src/$folder includes a folder that comes after it" >&2
        exit 1
    fi
done
if grep -rnE "#include \"(\.\./|($all)/)" cli; then
    echo "cli/ includes a private header" >&2
    exit 1
fi
