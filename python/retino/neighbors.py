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
    """Gives the distances and the indices, each rows x `n_neighbors` and nearest first."""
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
