"""Self-organising maps against FlowSOM's own C code, as pyFlowSOM wraps it."""

from collections.abc import Callable

import datasets
import harness
import numpy as np
from harness import Array, Measured
from manifolds import report
from scipy.spatial.distance import cdist

SCORED = 50_000


def with_flowsom(side: int) -> Callable[[], Array]:
    """One pass over the rows. Its default of ten takes ten times as long, and gains little."""
    import pyFlowSOM

    table = np.load("table.npy").astype(float)
    return lambda: np.asarray(pyFlowSOM.som(table, side, side, rlen=1, seed=0))


def errors(run: Measured, table: Array, side: int) -> tuple[float, float]:
    """One scorer for all: the mean distance to the best unit, and how often the second best is
    not among its 8 neighbours."""
    distances = cdist(table[:SCORED], run.result.reshape(-1, table.shape[1]))
    cells = np.array(np.divmod(np.argpartition(distances, 1)[:, :2], side))
    return distances.min(1).mean(), (np.abs(np.diff(cells)).max(0) > 1).mean()


def compare(name: str, table: Array, side: int) -> None:
    np.save("table.npy", table)
    options = ("--shape", f"{side}x{side}", "--codebook", "units.npy")
    mine = harness.retino("som", "table.npy", "-o", "model.retino", *options, repeats=3)
    mine.result = np.load("units.npy")
    theirs = harness.peer(with_flowsom, side)
    distances, twists = zip(*(errors(run, table, side) for run in (mine, theirs)), strict=True)
    quality = "distance {:.4g} and {:.4g}; topographic error {:.2f} and {:.2f}"
    report(f"{name}, {side}x{side}", mine, theirs, quality.format(*distances, *twists))


def main() -> None:
    cells = datasets.cells(1_000_000, 30)
    with harness.start():
        harness.print_header("Map", "retino", "FlowSOM", "Ratio", "Quality")
        compare("Cells", cells, 10)
        compare("Components", datasets.million_components()[:, :30], 10)
        compare("10,000 images", datasets.fashion().reshape(-1, 784) / np.float32(255), 20)
        compare("Cells", cells, 32)


if __name__ == "__main__":
    main()
