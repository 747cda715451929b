"""Self-organising maps against FlowSOM's own C code, as pyFlowSOM wraps it."""

from collections.abc import Callable

import datasets
import harness
import numpy as np
from harness import Array, Measured
from manifolds import report
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, squareform
from sklearn.metrics.cluster import contingency_matrix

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


def best_scores(found: Array, kinds: Array) -> Array:
    """Each population's F1 with the cluster that suits it best."""
    table = contingency_matrix(kinds, found)
    return np.asarray((2 * table / (table.sum(0) + table.sum(1)[:, None])).max(1))


def score_clusters(seed: int) -> list[Array]:
    """FlowSOM's units get its consensus clustering: average linkage of how often 100 such
    clusterings of nine tenths of the units put two together."""
    import pyFlowSOM
    import retino

    random = np.random.default_rng(seed)
    kinds = np.repeat(range(12), np.geomspace(40_000, 100, 12).astype(int))
    table = random.permutation(
        np.c_[
            random.normal(0, 1.2, (12, 20))[kinds] + random.normal(0, 0.6, (len(kinds), 20)), kinds
        ]
    )
    table, kinds = np.ascontiguousarray(table[:, :-1]), table[:, -1]
    units = pyFlowSOM.som(table, 10, 10, seed=0)
    together, drawn = np.zeros((2, 100, 100))
    for _ in range(100):
        some = random.choice(100, 90, replace=False)
        labels = fcluster(linkage(units[some], "average"), 12, "maxclust")
        together[np.ix_(some, some)] += labels == labels[:, None]
        drawn[np.ix_(some, some)] += 1
    consensus = fcluster(linkage(squareform(1 - together / drawn), "average"), 12, "maxclust")
    found = [consensus[cdist(table, units).argmin(1)]]
    found += [retino.SOM((10, 10), n_clusters=n).fit(table).clusters(table) for n in (12, "auto")]
    return [best_scores(each, kinds) for each in found]


def compare_clusters() -> None:
    scores = np.array([score_clusters(seed) for seed in range(7)]).swapaxes(0, 1)
    harness.print_header("Clusters", "Mean F1", "Of the rarest population")
    for name, own in zip(("FlowSOM, 12", "retino, 12", "retino, auto"), scores, strict=True):
        harness.print_row([name, f"{own.mean():.3f}", f"{own[:, -1].mean():.3f}"])


def main() -> None:
    cells = datasets.cells(1_000_000, 30)
    with harness.start():
        harness.print_header("Map", "retino", "FlowSOM", "Ratio", "Quality")
        compare("Cells", cells, 10)
        compare("Components", datasets.million_components()[:, :30], 10)
        compare("10,000 images", datasets.fashion().reshape(-1, 784) / np.float32(255), 20)
        compare("Cells", cells, 32)
    compare_clusters()


if __name__ == "__main__":
    main()
