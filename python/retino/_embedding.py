"""What the embeddings share, with scikit-learn's conventions."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.metrics import pairwise_distances
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ._base import Estimator
from ._figures import Shown
from ._labels import is_anndata
from ._lazy import is_lazy, on_dask, row_by_row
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
    "chebyshev": "chebyshev",
    "braycurtis": "braycurtis",
    "jaccard": "jaccard",
    "hamming": "hamming",
}
_NEIGHBOUR_SEARCHES = ("auto", "brute", "kd_tree", "ball_tree", "approximate")
EIGEN_SOLVERS = ("auto", "arpack", "dense")
# Programs that were written for scikit-learn tell its errors by their class and their words.
_KNOWN_ERRORS = {
    "is not symmetric": (ValueError, "Array must be symmetric"),
    "matrix is square": (ValueError, "The array must be 2-dimensional and square"),
    "no known distance joins": (RuntimeError, "The number of connected components is above 1"),
}


def require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name}={value!r} is not supported; it takes {listed}")


def search_options(algorithm: str, exact: bool) -> dict[str, object]:
    require_choice("neighbors_algorithm", algorithm, _NEIGHBOUR_SEARCHES)
    names_exact_search = algorithm not in ("auto", "approximate")
    return {"approximate": algorithm == "approximate", "exact": exact or names_exact_search}


# Beyond this the library chooses approximations.
MOST_EXACT_ROWS = 20_000


def own_metric(metric: Any, parameters: Mapping[str, Any]) -> str | None:
    """The library's name for a metric, if it has that metric."""
    if metric == "minkowski" and parameters.keys() <= {"p"}:
        return {1: "manhattan", 2: "euclidean", np.inf: "chebyshev"}.get(parameters.get("p", 2))
    return _METRICS.get(metric) if isinstance(metric, str) and not parameters else None


def _named(data: Any) -> Table:
    """A start or weights, with the names by which they meet the points."""
    table = Table.of(data, with_index=True)
    return table.with_names(table.keys) if table.labels else table


class Embedding(ClassNamePrefixFeaturesOutMixin, Estimator):
    n_components: int
    layer: str | None
    metric: Any
    _rows_: Any
    _names_: list[str] | None
    scale: str | None
    impute: bool
    _saved = (*Estimator._saved, "_dtype_", "_is_measured_")
    _sampled_rows: ClassVar[int] = 50_000  # of a Dask collection

    def _options(self) -> dict[str, Any]:
        raise NotImplementedError

    def _metric(self) -> tuple[Any, dict[str, Any]]:
        """With its parameters."""
        return self.metric, dict(getattr(self, "metric_params", None) or {})

    def _takes_distances(self) -> bool:
        return bool(self._metric()[0] == "precomputed")

    def _metric_options(self) -> dict[str, object]:
        name = own_metric(*self._metric())
        return {"metric": name} if name else {"distances": True}

    def _measure(self, rows: Any, fitted: Any = None) -> Any:
        """What the library gets in place of rows whose metric it lacks."""
        metric, parameters = self._metric()
        distances = pairwise_distances(rows, fitted, metric=metric, **parameters)
        if fitted is None:
            np.fill_diagonal(distances, 0)
        return distances

    def _is_measured_here(self) -> bool:
        return not self._takes_distances() and own_metric(*self._metric()) is None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self._takes_distances()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @property
    def _n_features_out(self) -> int:
        return int(self.embedding_.shape[1])

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.embedding_ = model["points"]
        self.trustworthiness_ = model.facts.get("trustworthiness")
        self.axis_shares_ = np.array(model.facts.get("axis_shares", []))
        self.continuity_ = model.facts.get("continuity")
        self.distance_correlation_ = model.facts.get("distance_correlation")
        has_scores = "row_trustworthiness" in model
        self.row_trustworthiness_ = model["row_trustworthiness"] if has_scores else None
        return self

    def _tables(self, X: Any) -> tuple[Table, Table]:
        """As given, and as the library gets it."""
        if is_lazy(X):
            whole = self._takes_distances()
            X = X.compute() if whole else on_dask().sample(X, self._sampled_rows)
        X = self._from_cells(X)
        keep = list(getattr(X, "columns", ())) if self._takes_distances() else self.keep
        given = Table.to_fit(X, keep, self.missing, least_rows=2, with_index=True)
        if not self._is_measured_here():
            return given, given
        if self.scale or self.impute or (given.missing and given.missing.values):
            raise ValueError("scale, impute and missing go with a metric that retino has itself")
        return given, replace(Table.of(self._measure(given.values)), labels=given.labels)

    def _embed(self, table: Table, lent: Mapping[str, Any] | None = None) -> Model:
        options = self._metric_options() | self._options()
        options |= {"dims": self.n_components, "precise": table.values.dtype == np.float64}
        options |= {"scale": self.scale, "impute": self.impute}
        extras = {name: _named(each) for name, each in (lent or {}).items() if each is not None}

        def job(context: Context) -> Model:
            sources = {name: extra.source(context) for name, extra in extras.items()}
            chosen = context.options("embed", options | sources)
            return Model(context, "embed", table.source(context), chosen)

        try:
            return run(job, self.n_jobs)
        except ValueError as error:
            for words, (kind, heading) in _KNOWN_ERRORS.items():
                if words in str(error):
                    raise kind(f"{heading}: {error}") from None
            raise

    def _finish(self, table: Table, model: Model) -> Self:
        is_measured = self._is_measured_here()
        self._adopt_fit(model, None if is_measured else table.keys, table.clocks)
        dtype = "float32" if table.values.dtype == np.float32 else "float64"
        state = {"_dtype_": dtype, "_is_measured_": is_measured, "_keys_": table.keys}
        if is_measured or "training" not in model:
            state["_rows_"] = table.values
        return self._restore(state | {"_names_": table.names})

    def _restore(self, state: Mapping[str, Any]) -> Self:
        super()._restore(state)
        self.embedding_ = self.embedding_.astype(state.get("_dtype_", "float64"), copy=False)
        if state.get("_is_measured_"):
            self._set_columns(self._rows_.shape[1], state["_names_"])
        return self

    def _attributes(self) -> dict[str, Any]:
        """New rows are measured against the fitted ones."""
        own = ("_rows_", "_names_") if vars(self).get("_is_measured_") else ()
        return super()._attributes() | {name: vars(self)[name] for name in own}

    def _fitted_rows(self) -> Any:
        if not hasattr(self, "_rows_") and "training" not in self.model_:
            raise AttributeError("a model file of this kind does not hold the fitted rows")
        return self._rows_ if hasattr(self, "_rows_") else self.model_["training"]

    def _shown(self, data: Any, color: Any, saliency: Any) -> Shown:
        """The model of PCA holds no rows, but the estimator does."""
        shown, rows = super()._shown(data, color, saliency), vars(self).get("_rows_")
        if data is not None or rows is None or self._takes_distances():
            return shown
        own = Table.of(rows).with_names(self._names_)
        return replace(shown, data=replace(own, labels=shown.data.labels if shown.data else {}))

    def _numbers_shown(self, data: Any) -> Table:
        """An embedding can show any table, so an AnnData gives its genes."""
        return Table.of(data, layer=self.layer if is_anndata(data) else None)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Finds the coordinates of the rows, as `embedding_`."""
        given, table = self._tables(X)
        return self._finish(given, self._embed(table))

    def fit_transform(self, X: Any, y: Any = None, **parameters: Any) -> Array:
        """Fits, and gives the coordinates."""
        self.fit(X, y, **parameters)
        return self.transform(X) if is_lazy(X) else self.embedding_

    @row_by_row
    def transform(self, X: Any) -> Array:
        """Places new rows, or rows of distances to the fitted points."""
        check_is_fitted(self)
        X = self._from_cells(X)
        if getattr(self, "_is_measured_", False):
            table = self._in_fitted_order(Table.of(X))
            rows = table.values
            if table.names and hasattr(self, "feature_names_in_"):
                rows = Table.of(X[list(self.feature_names_in_)]).values
            points = self.model_.apply(Table.of(self._measure(rows, self._rows_)), {}, self.n_jobs)
        else:
            points = self._apply(X)
        return points.astype(self.embedding_.dtype, copy=False)

    def score(self, X: Any, y: Any = None) -> float:
        """The trustworthiness of these rows, placed as `transform` does, among themselves."""
        points = np.ascontiguousarray(self.transform(X), np.float64)
        table = self._tables(X)[1]
        if self._takes_distances() and table.rows != table.columns:
            raise ValueError("score needs the distances among the fitted points themselves")
        options = self._metric_options() or {"affinity": "given", "method": "spectral"}
        options |= {"dims": points.shape[1], "scale": self.scale, "impute": self.impute}

        def job(context: Context) -> Model:
            given = (points.ctypes.data, len(points), context.options("embed", options))
            return Model(context, "judge_points", table.source(context), *given)

        return float(run(job, self.n_jobs).facts["trustworthiness"])

    def annotate(self, cells: Any, key: str | None = None) -> None:
        """Puts an AnnData's coordinates in `obsm["X_" + key]`, where scanpy's plots find them. The
        key defaults to the method, such as "umap". The fitted cells also get their scores in `obs`.
        """
        points, key = self.transform(cells), key or self.model_.facts["method"]
        cells.obsm[f"X_{key}"] = points
        scores = self.row_trustworthiness_
        if scores is not None and np.array_equal(points, self.embedding_):
            cells.obs[f"{key}_trustworthiness"] = scores
