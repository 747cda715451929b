"""Embeddings of real rows and of a roll against scikit-learn, and labelled maps against MiniSom."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import datasets
import harness
import numpy as np
from harness import Array, Measured, peer
from manifolds import ours, report
from scipy.optimize import isotonic_regression
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist
from sklearn import manifold
from sklearn.datasets import load_digits, make_swiss_roll
from sklearn.model_selection import StratifiedKFold

SIDE = 20


def scikit_learn(name: str, parameters: dict[str, Any]) -> Callable[[], Array]:
    table = np.load("table.npy").astype(float)
    estimator = getattr(manifold, name)(**{"n_jobs": -1} | parameters)
    start = {"init": np.load("start.npy")} if name == "MDS" else {}
    return lambda: np.asarray(estimator.fit(table, **start).embedding_)


def compare(
    work: str, table: Array, options: str, name: str, *settings: dict[str, Any]
) -> Measured:
    """The peer gets the quickest of its settings that gives the same answer, if any does."""
    mine = ours(table, *options.split())
    runs = [peer(scikit_learn, name, parameters) for parameters in settings]
    gaps = {run.seconds: procrustes(mine.result, run.result)[2] ** 0.5 for run in runs}
    theirs = min(runs, key=lambda run: (gaps[run.seconds] > 0.01, run.seconds))
    report(work, mine, theirs, f"differ by {gaps[theirs.seconds]:.0e}")
    return mine


def compare_nonmetric(table: Array) -> None:
    np.save("start.npy", np.random.default_rng(0).uniform(size=(len(table), 2)))
    mine = ours(table, "--method", "stress", "--stress", "nonmetric", "--start", "start.npy")
    # Its jobs share out the starts, so with one start they would only take threads from its BLAS.
    settings = {"metric_mds": False, "init": "random", "n_init": 1, "n_jobs": 1}
    theirs = peer(scikit_learn, "MDS", settings)
    order, stresses = pdist(table).argsort(), []
    for run in mine, theirs:
        distances = pdist(run.result)[order]
        left = distances - isotonic_regression(distances).x
        stresses.append(float(np.linalg.norm(left) / np.linalg.norm(distances)))
    quality = "Kruskal's stress {:.4f} and {:.4f}".format(*stresses)
    report(f"Non-metric stress, {len(table):,} rows", mine, theirs, quality)


def compare_growth(few: Measured, rows: Array, method: str) -> None:
    report("The same / our 70,000 rows", few, ours(rows, "--method", method), "")


def classify(name: str, setting: float) -> Callable[[], float]:
    """MiniSom's units are labelled as in its own example."""
    import retino
    from minisom import MiniSom

    table, digits = load_digits(return_X_y=True)

    def predict(train: Array, test: Array) -> Any:
        if name == "retino":
            som = retino.SOMClassifier((SIDE, SIDE), supervision=setting)
            return som.fit(table[train], digits[train]).predict(table[test])
        other = MiniSom(SIDE, SIDE, 64, sigma=setting, random_seed=0)
        other.random_weights_init(table[train])
        other.train(table[train], 10, random_order=True, use_epochs=True)
        counts, usual = other.labels_map(table[train], digits[train]), Counter(digits[train])
        return [counts.get(other.winner(row), usual).most_common(1)[0][0] for row in table[test]]

    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(table, digits))
    return lambda: float(np.mean([np.mean(predict(a, b) == digits[b]) for a, b in folds]))


def compare_maps() -> None:
    theirs = max((peer(classify, "MiniSom", sigma) for sigma in (1, 2, 4)), key=lambda r: r.result)
    for work, share in ("A labelled map of digits / MiniSom", 0), ("The same, supervised", 0.2):
        mine = peer(classify, "retino", share)
        report(work, mine, theirs, f"accuracy {mine.result:.1%} and {theirs.result:.1%}")


def main() -> None:
    images, rows = datasets.all_fashion().reshape(-1, 784), datasets.components().astype(float)
    roll = make_swiss_roll(10_000, random_state=0)[0]
    lle, ten = "LocallyLinearEmbedding", {"n_neighbors": 10}
    solvers = [{"n_neighbors": 11, "eigen_solver": name} for name in ("arpack", "lobpcg", "amg")]
    spectral = "--method spectral", "SpectralEmbedding"
    with harness.start():
        harness.print_header("Work", "retino", "Peer", "Ratio", "Quality")
        few = compare("LLE, 10,000 rows", rows[:10000], "--method lle", lle, ten)
        compare_growth(few, rows, "lle")
        few = compare("Spectral, 10,000 rows", rows[:10000], *spectral, *solvers)
        compare_growth(few, rows, "spectral")
        compare("Spectral, 10,000-point roll", roll, *spectral, *solvers)
        compare("Isomap, 5,000 images", images[:5000], "--method isomap", "Isomap", ten)
        options, hessian = "--method lle --variant hessian", ten | {"method": "hessian"}
        compare("Hessian LLE, 10,000-point roll", roll, options, lle, hessian)
        compare_nonmetric(rows[:500])
        compare_maps()


if __name__ == "__main__":
    main()
