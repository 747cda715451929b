#!/usr/bin/env bash
# Solves each PLATFORM.txt of this folder anew, and pins the result in PLATFORM.lock.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

for platform in linux-64 linux-aarch64 win-64 osx-arm64; do
    conda_for $platform --name unused --file "$root/packaging/libraries/$platform.txt" --dry-run --json |
        python3 -c '
import json, sys
for each in sorted(json.load(sys.stdin)["actions"]["LINK"], key=lambda each: each["name"]):
    print("{name}=={version}={build}".format(**each))' >"$root/packaging/libraries/$platform.lock"
done
