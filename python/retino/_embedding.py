"""What the embeddings share, with scikit-learn's conventions."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils import Tags

from ._base import Estimator
from ._library import Array
from ._model import Model
from ._table import Table
from ._work import Context, run

_METRICS = {
    "euclidean": "euclidean",
    "l2": "euclidean",
    "manhattan": "manhattan",
    "cityblock": "manhattan",
    "l1": "manhattan",
    "cosine": "cosine",
    "correlation": "correlation",
}
NEIGHBOUR_SEARCHES = ("auto", "brute", "kd_tree", "ball_tree")
EIGEN_SOLVERS = ("auto", "arpack", "dense")


def require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name}={value!r} is not supported; it takes {listed}")


def metric_options(metric: Any, parameters: Any = None, p: float = 2) -> dict[str, object]:
    if metric == "precomputed":
        return {"distances": True}
    rest = dict(parameters or {})
    if metric == "minkowski":
        p = rest.pop("p", p)
        metric = {1.0: "manhattan", 2.0: "euclidean"}.get(p, f"minkowski with p={p}")
    if rest or not isinstance(metric, str) or metric not in _METRICS:
        given = f"metric_params={parameters!r}" if rest else f"metric={metric!r}"
        raise ValueError(
            f"{given} is not supported; use euclidean, manhattan, cosine or correlation, or give "
            "the distances with metric='precomputed'"
        )
    return {"metric": _METRICS[metric]}


class Embedding(ClassNamePrefixFeaturesOutMixin, Estimator):
    n_components: int
    metric: Any

    def _options(self) -> dict[str, Any]:
        raise NotImplementedError

    def _takes_distances(self) -> bool:
        return isinstance(self.metric, str) and self.metric == "precomputed"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self._takes_distances()
        tags.input_tags.sparse = not self._takes_distances()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @property
    def _n_features_out(self) -> int:
        return int(self.embedding_.shape[1])

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.embedding_ = model["points"]
        self.trustworthiness_ = model.facts.get("trustworthiness")
        return self

    def _check_dense_distances(self, X: Any) -> None:
        if self._takes_distances() and sparse.issparse(X):
            raise ValueError(
                "a sparse matrix of distances is not supported; give a dense one, with NaN for "
                "a distance that is not known"
            )

    def _table(self, X: Any) -> Table:
        self._check_dense_distances(X)
        return Table.of(X, least_rows=2, with_index=True)

    def _embed(self, table: Table, lent: Mapping[str, Any] | None = None) -> Model:
        options = self._options() | {"dims": self.n_components}
        extras = {name: Table.of(each) for name, each in (lent or {}).items() if each is not None}

        def job(context: Context) -> Model:
            sources = {name: extra.source(context) for name, extra in extras.items()}
            chosen = context.options("embed", options | sources)
            return Model(context, "embed", table.source(context), chosen)

        return run(job, self.n_jobs)

    def _finish(self, table: Table, model: Model) -> Self:
        self._adopt_fit(model, table.keys)
        if table.values.dtype == np.float32:
            self.embedding_ = self.embedding_.astype(np.float32)
        return self

    def fit(self, X: Any, y: Any = None) -> Self:
        table = self._table(X)
        return self._finish(table, self._embed(table))

    def fit_transform(self, X: Any, y: Any = None, **parameters: Any) -> Array:
        return self.fit(X, y, **parameters).embedding_

    def transform(self, X: Any) -> Array:
        """Places new rows, or rows of distances to the fitted points."""
        self._check_dense_distances(X)
        return self._apply(X).astype(self.embedding_.dtype, copy=False)
