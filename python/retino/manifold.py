"""Embeddings over a graph of neighbours. docs/embeddings.md describes the methods."""

import ctypes as c
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ._base import seed_of
from ._embedding import EIGEN_SOLVERS, Embedding, require_choice, search_options
from ._library import Array
from ._model import Model
from ._work import run


def _graph_options(n_neighbors: int | None, radius: float | None) -> dict[str, object]:
    if n_neighbors is not None and radius is not None:
        raise ValueError(
            "Both n_neighbors and radius are provided; give one of n_neighbors and radius, and set "
            "the other to None"
        )
    if n_neighbors is None and radius is None:
        raise ValueError("give one of n_neighbors and radius, and set the other to None")
    if radius is not None and not radius > 0:
        raise ValueError(f"radius must be above 0, not {radius}")
    return {"neighbors": n_neighbors, "radius": radius}


class _GraphEmbedding(Embedding):
    n_neighbors: int | None

    @cached_property
    def nbrs_(self) -> Any:
        """scikit-learn's index of the fitted rows, built on request. The fit does not use it."""
        from sklearn.neighbors import NearestNeighbors

        metric, parameters = self._metric()
        power = parameters.pop("p", 2)
        index = NearestNeighbors(
            n_neighbors=self.n_neighbors, radius=self.model_.facts.get("radius")
        )
        index.set_params(metric=metric, p=power, metric_params=parameters or None)
        return index.fit(self._fitted_rows())


class Isomap(_GraphEmbedding):
    """Unrolls rows that lie on a curved sheet, by keeping their distances along it.

    It suits data with a few smooth causes, such as pose or time. It has the parameters and
    attributes of scikit-learn's class.

    Parameters
    ----------
    p : float
        The power of the metric "minkowski".
    landmarks : int, optional
        Measures paths from only so many random rows, which saves time and memory.
    prune : bool
        Removes short circuits: edges that noise has made between distant parts of the sheet.
    max_iter : int, optional
        Has no effect.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> roll, _ = make_swiss_roll(1000, random_state=0)
    >>> Isomap(n_neighbors=10).fit(roll).trustworthiness_ > 0.99
    True
    """

    def __init__(
        self,
        *,
        n_neighbors: int | None = 5,
        radius: float | None = None,
        n_components: int = 2,
        eigen_solver: str = "auto",
        tol: float = 0,
        max_iter: int | None = None,
        path_method: str = "auto",
        neighbors_algorithm: str = "auto",
        n_jobs: int | None = None,
        metric: Any = "minkowski",
        p: float = 2,
        metric_params: dict[str, Any] | None = None,
        landmarks: int | None = None,
        prune: bool = False,
        random_state: Any = None,
        exact: bool = False,
        scale: str | None = None,
        impute: bool = False,
        missing: Any = None,
        keep: str | list[str] | None = None,
        use_rep: str | None = None,
        layer: str | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.radius = radius
        self.n_components = n_components
        self.eigen_solver = eigen_solver
        self.tol = tol
        self.max_iter = max_iter
        self.path_method = path_method
        self.neighbors_algorithm = neighbors_algorithm
        self.n_jobs = n_jobs
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.landmarks = landmarks
        self.prune = prune
        self.random_state = random_state
        self.exact = exact
        self.scale = scale
        self.impute = impute
        self.missing = missing
        self.keep = keep
        self.use_rep = use_rep
        self.layer = layer

    def _options(self) -> dict[str, Any]:
        require_choice("eigen_solver", self.eigen_solver, EIGEN_SOLVERS)
        require_choice("path_method", self.path_method, ("auto", "FW", "D"))
        return {
            "method": "isomap",
            "landmarks": self.landmarks,
            "prune": self.prune,
            "seed": seed_of(self.random_state),
            **_graph_options(self.n_neighbors, self.radius),
            **search_options(self.neighbors_algorithm, self.exact),
        }

    def _metric(self) -> tuple[Any, dict[str, Any]]:
        metric, parameters = super()._metric()
        return metric, ({"p": self.p} | parameters if metric == "minkowski" else parameters)

    def _paths(self, matrix: object, error: object) -> None:
        model = self.model_
        run(lambda context: context.call("isomap_paths", model.handle, matrix, error), self.n_jobs)

    @cached_property
    def dist_matrix_(self) -> Array:
        """The shortest paths, worked out on request."""
        matrix = np.empty((self.model_.facts["rows"],) * 2)
        self._paths(matrix.ctypes.data_as(c.c_void_p), None)
        return matrix.astype(self.embedding_.dtype, copy=False)

    @cached_property
    def kernel_pca_(self) -> Any:
        """scikit-learn's object for `dist_matrix_`, built on request. The fit does not use it."""
        from sklearn.decomposition import KernelPCA

        return KernelPCA(self.n_components, kernel="precomputed").fit(-0.5 * self.dist_matrix_**2)

    def reconstruction_error(self) -> float:
        """How far the embedding is from the path lengths, as scikit-learn defines that."""
        check_is_fitted(self)
        error = c.c_double()
        self._paths(None, c.byref(error))
        return error.value


class LocallyLinearEmbedding(_GraphEmbedding):
    """Flattens rows on a curved sheet, by keeping each a mixture of its neighbours.

    It has the parameters and attributes of scikit-learn's class.

    Parameters
    ----------
    method : {"standard", "modified", "ltsa", "hessian"}
        The variant. The last three need more neighbours, and distort a sheet less.
    reg : float
        Steadies the mixtures where a row has more neighbours than the sheet has dimensions.
    max_iter : int
        Has no effect.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> roll, _ = make_swiss_roll(1000, random_state=0)
    >>> LocallyLinearEmbedding(n_neighbors=12, method="modified").fit_transform(roll).shape
    (1000, 2)
    """

    def __init__(
        self,
        *,
        n_neighbors: int = 5,
        n_components: int = 2,
        reg: float = 1e-3,
        eigen_solver: str = "auto",
        tol: float = 1e-6,
        max_iter: int = 100,
        method: str = "standard",
        hessian_tol: float = 1e-4,
        modified_tol: float = 1e-12,
        neighbors_algorithm: str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
        metric: Any = "euclidean",
        exact: bool = False,
        scale: str | None = None,
        impute: bool = False,
        missing: Any = None,
        keep: str | list[str] | None = None,
        use_rep: str | None = None,
        layer: str | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.n_components = n_components
        self.reg = reg
        self.eigen_solver = eigen_solver
        self.tol = tol
        self.max_iter = max_iter
        self.method = method
        self.hessian_tol = hessian_tol
        self.modified_tol = modified_tol
        self.neighbors_algorithm = neighbors_algorithm
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.metric = metric
        self.exact = exact
        self.scale = scale
        self.impute = impute
        self.missing = missing
        self.keep = keep
        self.use_rep = use_rep
        self.layer = layer

    def _options(self) -> dict[str, Any]:
        require_choice("method", self.method, ("standard", "modified", "ltsa", "hessian"))
        require_choice("eigen_solver", self.eigen_solver, EIGEN_SOLVERS)
        return {
            "method": "lle",
            "variant": self.method,
            "neighbors": self.n_neighbors,
            "regularization": self.reg,
            "seed": seed_of(self.random_state),
            **search_options(self.neighbors_algorithm, self.exact),
        }

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.reconstruction_error_ = model.facts.get("reconstruction_error")
        return self


class MVU(_GraphEmbedding):
    """Maximum variance unfolding: pulls the rows as far apart as their neighbours allow.

    A fit gives `embedding_`, `objective_`, `constraint_violation_` and `n_iter_`.

    Parameters
    ----------
    constraints : {"at-most", "equal"}
        Whether the distance between two neighbours may shrink.

    Examples
    --------
    >>> from sklearn.datasets import make_s_curve
    >>> curve, _ = make_s_curve(300, random_state=0)
    >>> MVU(n_neighbors=8).fit_transform(curve).shape
    (300, 2)
    """

    _sampled_rows = 5_000

    def __init__(
        self,
        *,
        n_neighbors: int | None = 5,
        radius: float | None = None,
        n_components: int = 2,
        constraints: str = "at-most",
        max_iter: int = 300,
        metric: Any = "euclidean",
        random_state: Any = None,
        n_jobs: int | None = None,
        scale: str | None = None,
        impute: bool = False,
        missing: Any = None,
        keep: str | list[str] | None = None,
        use_rep: str | None = None,
        layer: str | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.radius = radius
        self.n_components = n_components
        self.constraints = constraints
        self.max_iter = max_iter
        self.metric = metric
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.scale = scale
        self.impute = impute
        self.missing = missing
        self.keep = keep
        self.use_rep = use_rep
        self.layer = layer

    def _options(self) -> dict[str, Any]:
        return {
            "method": "mvu",
            "constraints": self.constraints,
            "iterations": self.max_iter,
            "seed": seed_of(self.random_state),
            **_graph_options(self.n_neighbors, self.radius),
        }

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.objective_ = model.facts.get("objective")
        self.constraint_violation_ = model.facts.get("constraint_violation")
        self.n_iter_ = model.facts.get("iterations")
        return self
