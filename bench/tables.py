"""Tables with no grid: how related side-by-side cells are, on rows held out of the fit."""

from collections.abc import Callable

import datasets
import harness
import numpy as np
import pandas as pd
from harness import Array, peer, retino

SEEDS = range(5)


def deep_insight(shape: tuple[int, int]) -> Callable[[], Array]:
    """t-SNE and a linear sum assignment, on columns scaled as its documentation advises."""
    from pyDeepInsight import ImageTransformer

    table = np.load("table.npy")
    scaled = (table - table.min(0)) / np.maximum(np.ptp(table, axis=0), 1e-12)
    transformer = ImageTransformer("tsne", "lsa", shape)
    return lambda: np.asarray(transformer.fit(scaled).coords())


def side_by_side_correlation(table: Array, cells: Array) -> float:
    column_at = np.full(cells.max(0) + 1, -1)
    column_at[tuple(cells.T)] = np.arange(len(cells))
    assert (column_at >= 0).sum() == len(cells)
    first = np.r_[column_at[:-1].ravel(), column_at[:, :-1].ravel()]
    second = np.r_[column_at[1:].ravel(), column_at[:, 1:].ravel()]
    standard = (table - table.mean(0)) / np.maximum(table.std(0), 1e-12)
    correlations = (standard[:, first] * standard[:, second]).mean(0)
    return float(np.abs(correlations[(first >= 0) & (second >= 0)]).mean())


def compare(name: str, table: Array) -> None:
    figures = []
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        mixed = random.permutation(random.permutation(table), axis=1)
        fitted, held_out = np.split(mixed, [len(table) * 7 // 10])
        np.save("table.npy", np.ascontiguousarray(fitted))
        ours = retino("fit", "table.npy", "-o", "model.retino", "--seed", seed)
        model = harness.read_model()
        theirs = peer(deep_insight, tuple(model["shape"]))
        figures.append(
            [
                [side_by_side_correlation(held_out, cells), run.seconds, run.mebibytes]
                for run, cells in ((ours, model["cells"]), (theirs, theirs.result))
            ]
        )
    medians = np.median(figures, 0)
    cells = ("{:.3f}, {:.2f} s, {:.0f} MiB".format(*median) for median in medians)
    harness.print_row([name, *cells, f"{medians[1, 1] / medians[0, 1]:.0f}x"])


def main() -> None:
    folder = datasets.folder_argument(__doc__) / "tables"
    tissue = pd.read_csv(folder / "tissue-expression.csv").select_dtypes("number")
    cell_lines = pd.read_csv(folder / "cell-line-expression.txt", sep="\t", index_col=0)
    with harness.start():
        harness.print_header("Data", "retino", "pyDeepInsight", "Ratio of times")
        compare("Isolet", datasets.matlab(folder / "isolet.mat"))
        compare("Tissue expression", tissue.to_numpy())
        compare("Cell-line expression", cell_lines.to_numpy())
        compare("TOX-171", datasets.matlab(folder / "tox-171.mat"))


if __name__ == "__main__":
    main()
