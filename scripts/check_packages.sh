#!/usr/bin/env bash
# Runs the main job from the wheel and from the Debian package in dist/, outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

python3 -m venv clean
clean/bin/pip install --quiet --no-compile "$root"/dist/*manylinux*.whl
clean/bin/python - <<'END'
import numpy as np, retino
from scipy.ndimage import gaussian_filter
images = gaussian_filter(np.random.default_rng(0).normal(size=(500, 6, 8)), (0, 0.7, 0.7))
np.save("table.npy", images.reshape(500, 48))
layout = retino.GridLayout((6, 8)).fit(images)
assert layout.structure_ == "grid" and "site-packages" in retino.__file__
np.save("expected.npy", layout.transform(images))
layout.save("model.retino")
layout.plot("figure.png")
END
clean/bin/retino fit table.npy -o again.retino --shape 6x8 --quiet
clean/bin/retino apply model.retino table.npy -o wheel.npy --quiet
{ clean/bin/retino convert "$root/tests/fixtures/cells-dense.h5ad" -o cells.npy 2>&1 || true; } |
    grep -q 'leaves out HDF5'
if ldd clean/lib/*/site-packages/retino/libretino.so | grep '=>' | grep -v site-packages |
    grep -vE 'lib(c|m|z|mvec|gcc_s|stdc\+\+|pthread|dl)\.so'; then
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
