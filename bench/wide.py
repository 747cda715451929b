"""Patches of photographs, up to 65,536 columns, against NumPy's blocked float32 products alone."""

from collections.abc import Callable

import harness
import numpy as np
from harness import Array, peer, retino
from skimage import data

EXAMPLES = 300
BLOCK = 2048
PHOTOGRAPHS = ("astronaut", "brick", "camera", "chelsea", "coffee", "grass", "gravel", "rocket")


def patches(side: int) -> Array:
    photographs = [np.atleast_3d(getattr(data, name)()).mean(2) for name in PHOTOGRAPHS]
    random = np.random.default_rng(0)
    cuts = []
    for index in range(EXAMPLES):
        photograph = photographs[index % len(photographs)]
        top, left = (random.integers(extent - side + 1) for extent in photograph.shape)
        cuts.append(photograph[top : top + side, left : left + side])
    return np.round(cuts).astype(np.uint8)


def blocked_products() -> Callable[[], None]:
    """One triangle of blocks, into a buffer that is used again."""
    columns = np.ascontiguousarray(np.load("table.npy").T, np.float32)
    size = min(BLOCK, len(columns))
    blocks, out = columns.reshape(-1, size, EXAMPLES), np.zeros((size, size), np.float32)

    def work() -> None:
        for index, left in enumerate(blocks):
            for right in blocks[: index + 1]:
                np.matmul(left, right.T, out=out)

    return work


def main() -> None:
    with harness.start():
        harness.print_header("Columns", "Type", "Exact", "retino", "NumPy's products", "Ratio")
        for side, kind in [(32, "u1"), (64, "u1"), (128, "u1"), (256, "u1"), (256, "f4")]:
            harness.save_shuffled(patches(side).astype(kind))
            shape = f"{side}x{side}"
            ours = retino("fit", "table.npy", "-o", "model.retino", "--shape", shape, repeats=2)
            theirs = peer(blocked_products, repeats=2)
            harness.print_row(
                [
                    f"{side * side:,}",
                    np.dtype(kind).name,
                    f"{harness.score()['exact']:.1%}",
                    f"{ours.seconds:.2f} s, {ours.mebibytes:.0f} MiB",
                    f"{theirs.seconds:.3f} s",
                    f"{ours.seconds / theirs.seconds:.1f}",
                ]
            )


if __name__ == "__main__":
    main()
