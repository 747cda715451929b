"""Multidimensional scaling. docs/embeddings.md describes the methods."""

import warnings
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from ._embedding import Embedding, require_choice
from ._library import Array
from ._model import Model


class _Scaling(Embedding):
    @cached_property
    def dissimilarity_matrix_(self) -> Array:
        """Worked out on request. The fit does not use it."""
        rows = self._fitted_rows()
        return np.asarray(rows if self._takes_distances() else self._measure(rows))


class ClassicalMDS(_Scaling):
    """Classical scaling, which keeps the large distances. On Euclidean rows it is PCA.

    It has the parameters and attributes of scikit-learn's class, and also places new rows.

    Examples
    --------
    >>> distances = [[0, 3, 4], [3, 0, 5], [4, 5, 0]]
    >>> points = ClassicalMDS(metric="precomputed").fit_transform(distances)
    >>> round(float(np.linalg.norm(points[1] - points[2])), 3)
    5.0
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        scale: str | None = None,
        impute: bool = False,
        missing: Any = None,
        keep: str | list[str] | None = None,
        use_rep: str | None = None,
        layer: str | None = None,
    ) -> None:
        self.n_components = n_components
        self.metric = metric
        self.metric_params = metric_params
        self.n_jobs = n_jobs
        self.scale = scale
        self.impute = impute
        self.missing = missing
        self.keep = keep
        self.use_rep = use_rep
        self.layer = layer

    def _options(self) -> dict[str, Any]:
        return {"method": "mds"}

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.eigenvalues_ = np.array(model.facts.get("eigenvalues", []))[: self._n_features_out]
        return self


class MDS(_Scaling):
    """Multidimensional scaling, which keeps all the distances as well as it can.

    It has the parameters and attributes of scikit-learn's class, and also places new rows.

    Parameters
    ----------
    metric_mds : bool
        False keeps only the order of the distances.
    init, n_init : {"classical_mds", "random"}, int
        Where the points start, and of how many random starts the best is kept.
    eps : float
        It stops when a step gains less than this.
    dissimilarity : str
        scikit-learn's former name for `metric`.
    normalized_stress : bool or "auto"
        Whether `stress_` is Kruskal's; "auto" means that it is for non-metric scaling.
    weighting : {None, "sammon", "relative"}
        Makes short distances count for more, by 1 / distance or by its square.
    ties : {"kept", "free"}
        Whether non-metric scaling keeps equal distances equal.

    Examples
    --------
    >>> distances = [[0, 3, 4], [3, 0, 5], [4, 5, 0]]
    >>> MDS(metric="precomputed").fit(distances).stress_ < 1e-6
    True
    """

    _sampled_rows = 5_000

    def __init__(
        self,
        n_components: int = 2,
        *,
        metric_mds: bool = True,
        n_init: int = 1,
        init: str = "classical_mds",
        max_iter: int = 300,
        verbose: int = 0,
        eps: float = 1e-6,
        n_jobs: int | None = None,
        random_state: Any = None,
        dissimilarity: str = "deprecated",
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        normalized_stress: bool | str = "auto",
        weighting: str | None = None,
        ties: str = "kept",
        scale: str | None = None,
        impute: bool = False,
        missing: Any = None,
        keep: str | list[str] | None = None,
        use_rep: str | None = None,
        layer: str | None = None,
    ) -> None:
        self.n_components = n_components
        self.metric_mds = metric_mds
        self.n_init = n_init
        self.init = init
        self.max_iter = max_iter
        self.verbose = verbose
        self.eps = eps
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.dissimilarity = dissimilarity
        self.metric = metric
        self.metric_params = metric_params
        self.normalized_stress = normalized_stress
        self.weighting = weighting
        self.ties = ties
        self.scale = scale
        self.impute = impute
        self.missing = missing
        self.keep = keep
        self.use_rep = use_rep
        self.layer = layer

    # Before scikit-learn 1.8, `dissimilarity` named the metric and `metric` was `metric_mds`.
    def _metric(self) -> tuple[Any, dict[str, Any]]:
        metric, parameters = super()._metric()
        if self.dissimilarity != "deprecated":
            return self.dissimilarity, parameters
        return "euclidean" if isinstance(metric, bool) else metric, parameters

    def _warn_of_old_parameters(self) -> None:
        """As scikit-learn does, so that a program is ready for both. They go on working here."""
        has_old_name, has_old_flag = (
            self.dissimilarity != "deprecated",
            isinstance(self.metric, bool),
        )
        if (
            has_old_name
            and not has_old_flag
            and self.metric not in ("euclidean", self.dissimilarity)
        ):
            raise ValueError("you provided both `dissimilarity` and `metric`; give only `metric`")
        for applies, text in (
            (has_old_name, "The `dissimilarity` parameter is now called `metric`"),
            (
                has_old_flag,
                "Use metric_mds to choose non-metric scaling; `metric` names a distance",
            ),
        ):
            if applies:
                warnings.warn(text, FutureWarning, stacklevel=3)

    def _is_metric(self) -> bool:
        return self.metric if isinstance(self.metric, bool) else self.metric_mds

    def _options(self) -> dict[str, Any]:
        require_choice("weighting", self.weighting, (None, "sammon", "relative"))
        require_choice("normalized_stress", self.normalized_stress, ("auto", True, False))
        if self.weighting and not self._is_metric():
            raise ValueError("weighting goes with metric_mds=True")
        return {
            "method": "stress",
            "stress": self.weighting if self._is_metric() else "nonmetric",
            "normalize": not self._is_metric(),
            "ties": self.ties,
            "starts": 1,
            "iterations": self.max_iter,
            "tolerance": self.eps,
        }

    def _starts(self, rows: int, init: Any) -> list[Any]:
        require_choice("init", self.init, ("random", "classical_mds"))
        if init is not None or self.init == "classical_mds":
            return [init]
        if self.n_init < 1 or self.n_components < 1:
            raise ValueError("n_init and n_components must be at least 1")
        random = check_random_state(0 if self.random_state is None else self.random_state)
        if self.n_jobs in (None, 1):
            generators = [random] * self.n_init
        else:  # scikit-learn then seeds each start by itself
            seeds = random.randint(np.iinfo(np.int32).max, size=self.n_init)
            generators = [check_random_state(seed) for seed in seeds]
        return [each.uniform(size=(rows, self.n_components)) for each in generators]

    def fit(self, X: Any, y: Any = None, init: Any = None, weights: Any = None) -> Self:
        """Finds the coordinates of the rows, as `embedding_`.

        Parameters
        ----------
        init : array, optional
            The points to start from.
        weights : array of (rows, rows), optional
            How much each pair counts.
        """
        self._warn_of_old_parameters()
        given, table = self._tables(X)
        starts = self._starts(table.rows, init)
        models = (self._embed(table, {"start": start, "weights": weights}) for start in starts)
        return self._finish(given, min(models, key=lambda model: model.facts["stress"]))

    def fit_transform(self, X: Any, y: Any = None, init: Any = None, **parameters: Any) -> Array:
        """Fits, and gives the coordinates.

        Parameters
        ----------
        init : array, optional
            The points to start from.
        """
        return super().fit_transform(X, y, init=init, **parameters)

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.n_iter_ = model.facts["iterations"]
        self.stress_ = model.facts.get("raw_stress")
        is_normalized = self.normalized_stress is True or (
            self.normalized_stress == "auto" and not self._is_metric()
        )
        if is_normalized and self.stress_:
            # The sum of all squared distances is n times the scatter about the mean.
            spread = len(self.embedding_) ** 2 * self.embedding_.var(0).sum()
            self.stress_ = float(np.sqrt(self.stress_ / spread))
        return self
