"""t-SNE against openTSNE and UMAP against umap-learn, on the 70,000 Fashion-MNIST images."""

from collections.abc import Callable

import datasets
import harness
import numpy as np
from harness import Array, Measured
from manifolds import report
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier

JUDGED = 5000


def with_peer(method: str) -> Callable[[], Array]:
    table = np.load("table.npy").astype(np.float32)
    if method == "tsne":
        from openTSNE import TSNE

        return lambda: np.asarray(TSNE(n_jobs=-1).fit(table))
    from umap import UMAP

    UMAP(n_epochs=20).fit(table[:5000])
    return lambda: np.asarray(UMAP().fit_transform(table))


def judge(run: Measured, table: Array, labels: Array) -> tuple[float, float]:
    """scikit-learn's trustworthiness among the first rows, and their classes by 10 others."""
    others = KNeighborsClassifier(10).fit(run.result[JUDGED:], labels[JUDGED:])
    return (
        trustworthiness(table[:JUDGED].astype(float), run.result[:JUDGED]),
        others.score(run.result[:JUDGED], labels[:JUDGED]),
    )


def main() -> None:
    table, labels = datasets.all_fashion().reshape(-1, 784), datasets.all_fashion_labels()
    with harness.start():
        np.save("table.npy", table)
        harness.print_header("Method", "retino", "Peer", "Ratio", "Quality")
        for method in "umap", "tsne":
            mine = harness.retino("embed", "table.npy", "-o", "points.npy", "--method", method)
            mine.result, theirs = np.load("points.npy"), harness.peer(with_peer, method)
            trust, right = zip(*(judge(run, table, labels) for run in (mine, theirs)), strict=True)
            quality = "trustworthiness {:.3f} and {:.3f}; accuracy {:.3f} and {:.3f}"
            report(method, mine, theirs, quality.format(*trust, *right))


if __name__ == "__main__":
    main()
