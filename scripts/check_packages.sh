#!/usr/bin/env bash
# Runs the main job from the wheel and from the Debian package in dist/, outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

python3 -m venv clean
clean/bin/pip install --quiet --no-compile "$root"/dist/*manylinux_2_28*.whl
clean/bin/python - <<'END'
import numpy as np, retino
from scipy.io import savemat
from scipy.ndimage import gaussian_filter
images = gaussian_filter(np.random.default_rng(0).normal(size=(500, 6, 8)), (0, 0.7, 0.7))
np.save("table.npy", images.reshape(500, 48))
layout = retino.GridLayout((6, 8)).fit(images)
assert layout.structure_ == "grid" and "site-packages" in retino.__file__
np.save("expected.npy", layout.transform(images))
layout.save("model.retino")
layout.plot("figure.png")
savemat("table.mat", {"X": np.load("table.npy")})
END
clean/bin/retino fit table.npy -o again.retino --shape 6x8 --quiet
clean/bin/retino apply model.retino table.npy -o wheel.npy --quiet
clean/bin/retino convert "$root/tests/fixtures/cells-dense.h5ad" -o cells.npy --quiet
clean/bin/retino convert table.mat -o from-matlab.npy --quiet
cmp from-matlab.npy <(clean/bin/retino convert table.npy -o again.npy --quiet && cat again.npy)

# The command once more, on glibc 2.28 itself. A figure must find the system's fonts in silence.
site=$(echo clean/lib/*/site-packages)
old=$root/build-wheel/libraries/x86_64-conda-linux-gnu/sysroot/lib64
mkdir helpers && cp "$root"/build-wheel/libraries/lib/lib{z,gcc_s}.so.1 helpers
on_old_system() { "$old"/ld-2.28.so --library-path "$old:helpers" "$site"/retino.scripts/retino "$@"; }
said=$(on_old_system fit table.mat -o old.retino --shape 6x8 --plot old.png --quiet 2>&1)
[ -z "$said" ] || { echo "$said" >&2 && exit 1; }

licences=$(echo "$site"/retino-*.dist-info/licenses/bundled)
for library in "$site"/retino.libs/*; do
    package=$(awk -v file="${library##*/}" '$1 == file { print $2 }' "$licences/CONTENTS")
    if [ -z "$package" ] || [ -z "$(ls "$licences/$package")" ]; then
        echo "The wheel has ${library##*/} without its licence." >&2
        exit 1
    fi
done
if ldd clean/lib/*/site-packages/retino/libretino.so | grep '=>' | grep -v site-packages |
    grep -vE 'lib(c|m|z|mvec|gcc_s|stdc\+\+|pthread|dl|resolv)\.so'; then
    echo "The wheel needs the system libraries above." >&2
    exit 1
fi

dpkg-deb --extract "$root"/dist/*.deb deb
export PATH=$work/deb/usr/bin:$PATH
retino apply again.retino table.npy -o deb.npy --quiet
zgrep -q 'RETINO FIT' deb/usr/share/man/man1/retino.1.gz
# shellcheck source=packaging/completion.bash
source deb/usr/share/bash-completion/completions/retino
COMP_WORDS=(retino fit --effort th) COMP_CWORD=3
_retino
[ "${COMPREPLY[*]}" = thorough ]
clean/bin/python -c '
import numpy as np
for name in ("wheel.npy", "deb.npy"):
    np.testing.assert_array_equal(np.load(name), np.load("expected.npy"))'
