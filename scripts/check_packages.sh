#!/usr/bin/env bash
# check_packages.sh PYTHON_FOLDER DEB_FOLDER INPUTS checks what is particular to the wheel for x86
# Linux, installed in the first folder, and to the Debian package, unpacked in the second.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
site=$(echo "$1"/lib/*/site-packages)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The wheel's command on glibc 2.28 itself. A figure must find the system's fonts in silence.
libraries=$root/build-linux-64/libraries
old=$libraries/x86_64-conda-linux-gnu/sysroot/lib64
mkdir helpers && cp "$libraries"/lib/lib{z,gcc_s}.so.1 "$libraries"/lib/libstdc++.so.6 helpers
"$libraries/bin/x86_64-conda-linux-gnu-gcc" "$root/src/platform/command/launcher_posix.c" -ldl \
    -DCOMMAND_MODULE="\"$site/retino_command/retino_command.so\"" -o launcher
said=$("$old"/ld-2.28.so --library-path "$old:helpers" ./launcher \
    fit "$3/shuffled.npy" -o old.retino --shape 8x12 --plot old.png --quiet 2>&1)
[ -z "$said" ] || { echo "$said" >&2 && exit 1; }

licences=$(echo "$site"/retino-*.dist-info/licenses/bundled)
for library in "$site"/retino.libs/*; do
    package=$(awk -v file="${library##*/}" '$1 == file { print $2 }' "$licences/CONTENTS")
    if [ -z "$package" ] || [ -z "$(ls "$licences/$package")" ]; then
        echo "The wheel has ${library##*/} without its licence." >&2
        exit 1
    fi
done
if ldd "$site"/retino/libretino.so | grep '=>' | grep -v site-packages |
    grep -vE 'lib(c|m|z|mvec|gcc_s|stdc\+\+|pthread|dl|resolv|rt)\.so'; then
    echo "The wheel needs the system libraries above." >&2
    exit 1
fi

export PATH=$2/usr/bin:$PATH
zgrep -q 'RETINO FIT' "$2/usr/share/man/man1/retino.1.gz"
# shellcheck source=packaging/completion.bash
source "$2/usr/share/bash-completion/completions/retino"
COMP_WORDS=(retino fit --effort th) COMP_CWORD=3
_retino
[ "${COMPREPLY[*]}" = thorough ]
