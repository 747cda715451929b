"""Counts of 20,000 genes in single cells, 5% of them not 0, against SciPy's products alone."""

from collections.abc import Callable

import harness
import numpy as np
from harness import Array, peer, retino
from scipy import sparse

GENES, MODULES, DENSITY = 20000, 40, 0.05
FIT = ("fit", "-o", "model.retino")


def save_cells(count: int) -> Array:
    """A cell's modules are each active to its own degree. Returns each gene's module."""
    random = np.random.default_rng(0)
    module = random.integers(MODULES, size=GENES)
    level = random.lognormal(0, 0.7, GENES).astype(np.float32)
    level *= 1.14 * DENSITY / level.mean()
    blocks = []
    for _ in range(count // 1000):
        activity = random.gamma(0.5, 2, (1000, MODULES)).astype(np.float32)
        blocks.append(sparse.csr_array(random.poisson(activity[:, module] * level), dtype="f4"))
    sparse.save_npz("cells.npz", sparse.vstack(blocks), compressed=False)
    return module


def share_same_module(module: Array) -> float:
    """Of the pairs of genes that lie side by side."""
    model = harness.read_model()
    grid = np.full(model["shape"], -1)
    grid[tuple(model["cells"].T)] = module
    pairs = np.hstack([[g[:-1].ravel(), g[1:].ravel()] for g in (grid, grid.T)])
    pairs = pairs[:, pairs.min(0) >= 0]
    return float(np.mean(pairs[0] == pairs[1]))


def scipy_products() -> Callable[[], int]:
    table = sparse.load_npz("cells.npz")
    return lambda: (table.T @ table).nnz


def describe(run: harness.Measured) -> str:
    return f"{run.seconds:.1f} s, {run.mebibytes:.0f} MiB"


def main() -> None:
    with harness.start():
        harness.print_header("Cells", "retino", "Same-module neighbours", "SciPy", "Ratio")
        for count in 20000, 200000:
            module = save_cells(count)
            ours = retino(*FIT, "cells.npz")
            cells = [f"{count:,}", describe(ours), f"{share_same_module(module):.1%}"]
            if count > GENES:
                harness.print_row([*cells, "Not run", "-"])
                continue
            theirs = peer(scipy_products)
            harness.print_row([*cells, describe(theirs), f"{theirs.seconds / ours.seconds:.1f}x"])
        random = np.random.default_rng(0)
        np.save("dense.npy", random.standard_normal((2000, 10000), np.float32))
        sparse.save_npz("sparse.npz", sparse.random_array((2000, 10000), density=0.02, rng=random))
        harness.print_header("Noise, 2,000 x 10,000", "retino")
        for name, path in ("Dense", "dense.npy"), ("2% not 0", "sparse.npz"):
            harness.print_row([name, describe(retino(*FIT, path))])


if __name__ == "__main__":
    main()
