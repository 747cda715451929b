"""Laplacian eigenmaps. docs/embeddings.md describes the method."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

from ._embedding import MOST_EXACT_ROWS, Embedding, require_choice, search_options
from ._model import Model
from ._table import Table
from ._work import warn

_NEIGHBOURS_OF_MANY = 11
_AFFINITIES = {
    "nearest_neighbors": "neighbors",
    "precomputed_nearest_neighbors": "neighbors",
    "rbf": "rbf",
    "precomputed": "given",
}


class SpectralEmbedding(Embedding):
    """Laplacian eigenmaps, which keep near rows near.

    It has the parameters and attributes of scikit-learn's class, and also places new rows.

    Parameters
    ----------
    affinity : str or function
        What ties two rows: "nearest_neighbors", "rbf", or a square matrix given as "precomputed"
        or "precomputed_nearest_neighbors".
    gamma : float, optional
        "rbf" is exp(-gamma * distance**2). By default gamma is one over the number of columns.
    n_neighbors : int, optional
        A row counts among its own. The default is a tenth of the rows, or 11 beyond 20,000 rows.
    random_state : optional
        Has no effect.

    Examples
    --------
    >>> from sklearn.datasets import make_s_curve
    >>> curve, _ = make_s_curve(500, random_state=0)
    >>> SpectralEmbedding(n_neighbors=10).fit_transform(curve).shape
    (500, 2)
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        affinity: Any = "nearest_neighbors",
        gamma: float | None = None,
        random_state: Any = None,
        eigen_solver: str | None = None,
        eigen_tol: float | str = "auto",
        n_neighbors: int | None = None,
        n_jobs: int | None = None,
        metric: Any = "euclidean",
        neighbors_algorithm: str = "auto",
        exact: bool = False,
        scale: str | None = None,
        impute: bool = False,
        missing: Any = None,
        keep: str | list[str] | None = None,
        use_rep: str | None = None,
        layer: str | None = None,
    ) -> None:
        self.n_components = n_components
        self.affinity = affinity
        self.gamma = gamma
        self.random_state = random_state
        self.eigen_solver = eigen_solver
        self.eigen_tol = eigen_tol
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs
        self.metric = metric
        self.neighbors_algorithm = neighbors_algorithm
        self.exact = exact
        self.scale = scale
        self.impute = impute
        self.missing = missing
        self.keep = keep
        self.use_rep = use_rep
        self.layer = layer

    def _metric(self) -> tuple[Any, dict[str, Any]]:
        is_square = self.affinity in ("precomputed", "precomputed_nearest_neighbors")
        return ("precomputed", {}) if is_square else super()._metric()

    def _kind(self) -> str:
        if callable(self.affinity):
            return "given"
        require_choice("affinity", self.affinity, tuple(_AFFINITIES))
        return _AFFINITIES[self.affinity]

    def _metric_options(self) -> dict[str, object]:
        return {} if self._kind() == "given" else super()._metric_options()

    def _is_measured_here(self) -> bool:
        return callable(self.affinity) or super()._is_measured_here()

    def _measure(self, rows: Any, fitted: Any = None) -> Any:
        if not callable(self.affinity):
            return super()._measure(rows, fitted)
        return self.affinity(rows) if fitted is None else self.affinity(rows, fitted)

    def _options(self) -> dict[str, Any]:
        require_choice("eigen_solver", self.eigen_solver, (None, "arpack", "lobpcg", "amg"))
        options = {
            "method": "spectral",
            "affinity": self._kind(),
            "gamma": vars(self).get("gamma_"),
        }
        if "n_neighbors_" in vars(self):
            options["neighbors"] = max(self.n_neighbors_ - 1, 1)
        return options | search_options(self.neighbors_algorithm, self.exact)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Finds the coordinates of the rows, as `embedding_`."""
        self._forget()
        given, table = self._tables(X)
        self._choose_defaults(given)
        return self._finish(given, self._embed(table))

    def _choose_defaults(self, table: Table) -> None:
        if self._kind() == "rbf":
            self.gamma_ = 1 / table.columns if self.gamma is None else self.gamma
        if self._kind() == "neighbors":
            usual = max(table.rows // 10, 1)
            if self.n_neighbors is None and table.rows > MOST_EXACT_ROWS and not self.exact:
                usual = _NEIGHBOURS_OF_MANY
                warn(f"so many rows get {usual} neighbours each, and not a tenth of all")
            self.n_neighbors_ = usual if self.n_neighbors is None else self.n_neighbors

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        if model.facts["variant"] == "rbf":
            self.gamma_ = model.facts["gamma"]
        if model.facts["variant"] == "neighbors":
            self.n_neighbors_ = model.facts["neighbors"] + 1
        return self

    @cached_property
    def affinity_matrix_(self) -> Any:
        """Worked out on request. The fit does not use it."""
        from sklearn.neighbors import NearestNeighbors

        rows: Any = self._fitted_rows()
        if self._kind() == "given":
            matrix = self._measure(rows) if callable(self.affinity) else rows
        elif self._kind() == "rbf" and self.metric == "euclidean":
            matrix = rbf_kernel(rows, gamma=self.gamma_)
        elif self._kind() == "rbf":
            distances = rows if self._takes_distances() else self._measure(rows)
            matrix = np.exp(-self.gamma_ * distances**2)
        else:
            index = NearestNeighbors(n_neighbors=self.n_neighbors_, metric=self._metric()[0])
            chosen = index.fit(rows).kneighbors_graph(rows)
            matrix = (chosen + chosen.T) / 2
        return matrix
