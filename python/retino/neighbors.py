"""Each row's nearest others."""

from typing import Any

from ._embedding import own_metric
from ._library import Array
from ._model import Model
from ._table import Table
from ._work import Context, run


def nearest_neighbors(
    X: Any,
    n_neighbors: int = 10,
    *,
    metric: str = "euclidean",
    approximate: bool = False,
    n_jobs: int | None = None,
) -> tuple[Array, Array]:
    """Finds each row's nearest others. Gives their distances and their indices, nearest first.

    Parameters
    ----------
    n_neighbors : int
        How many to find for each row.
    metric : str
        "euclidean", "cosine", "correlation", "manhattan", "chebyshev", "braycurtis", "jaccard" or
        "hamming".
    approximate : bool
        From 5,000 rows on, finds nearly all of them, much faster.

    Examples
    --------
    >>> nearest_neighbors([[0.0], [1.0], [5.0]], 1)[1].tolist()
    [[1], [0], [1]]
    """
    table = Table.of(X, least_rows=2)
    options = {
        "neighbors": n_neighbors,
        "metric": own_metric(metric, {}) or metric,
        "approximate": approximate,
    }

    def job(context: Context) -> Model:
        chosen = context.options("embed", options)
        return Model(context, "nearest_rows", table.source(context), chosen)

    found = run(job, n_jobs)
    return found["distances"], found["indices"]
