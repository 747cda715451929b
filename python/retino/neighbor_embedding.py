"""t-SNE and UMAP. docs/embeddings.md describes the methods."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from ._base import seed_of
from ._embedding import Embedding, require_choice
from ._model import Model
from ._table import Table
from .spectral import SpectralEmbedding

_EARLY_STEPS = 250


class _ByForces(Embedding):
    init: Any
    random_state: Any
    exact: bool

    def _start(self, table: Table) -> Any:
        return None if isinstance(self.init, str) else self.init

    def _check(self, table: Table) -> None:
        """Refuses parameters that do not suit the table."""

    def _shared_options(self) -> dict[str, Any]:
        is_random = isinstance(self.init, str) and self.init == "random"
        init = "random" if is_random else None
        return {"init": init, "seed": seed_of(self.random_state), "exact": self.exact}

    def fit(self, X: Any, y: Any = None) -> Self:
        """Finds the coordinates of the rows, as `embedding_`."""
        given, table = self._tables(X)
        self._check(table)
        return self._finish(given, self._embed(table, {"start": self._start(table)}))

    def _restore(self, state: Any) -> Self:
        """The points are found in single precision."""
        return super()._restore({**state, "_dtype_": "float32"})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


class TSNE(_ByForces):
    """t-SNE, which shows the groups in a table. Their sizes and the gaps between them mean little.

    It has the parameters and attributes of scikit-learn's class, and also places new rows.

    Parameters
    ----------
    perplexity : float
        About how many neighbours each row heeds.
    early_exaggeration : float
        How much harder neighbours pull in the first 250 steps, which lets groups form.
    learning_rate : float or "auto"
        The size of a step.
    n_iter_without_progress, min_grad_norm : int, float
        It stops after so many steps that gain nothing, or once the gradient is this small.
    init : "pca", "random" or array
        Where the points start.
    method : {"barnes_hut", "exact"}
        "exact" sums the push of every pair. A row is still pulled by only three times
        `perplexity` others.
    angle : float
        For "barnes_hut": lower is more exact, and slower.
    verbose : int
        Prints an account once the fit is over.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> TSNE().fit(load_digits().data[:300]).trustworthiness_ > 0.97
    True
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        perplexity: float = 30.0,
        early_exaggeration: float = 12.0,
        learning_rate: float | str = "auto",
        max_iter: int = 1000,
        n_iter_without_progress: int = 300,
        min_grad_norm: float = 1e-7,
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        init: Any = "pca",
        verbose: int = 0,
        random_state: Any = None,
        method: str = "barnes_hut",
        angle: float = 0.5,
        n_jobs: int | None = None,
        exact: bool = False,
        scale: str | None = None,
        impute: bool = False,
        missing: Any = None,
        keep: str | list[str] | None = None,
        use_rep: str | None = None,
        layer: str | None = None,
    ) -> None:
        self.n_components = n_components
        self.perplexity = perplexity
        self.early_exaggeration = early_exaggeration
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.n_iter_without_progress = n_iter_without_progress
        self.min_grad_norm = min_grad_norm
        self.metric = metric
        self.metric_params = metric_params
        self.init = init
        self.verbose = verbose
        self.random_state = random_state
        self.method = method
        self.angle = angle
        self.n_jobs = n_jobs
        self.exact = exact
        self.scale = scale
        self.impute = impute
        self.missing = missing
        self.keep = keep
        self.use_rep = use_rep
        self.layer = layer

    def _metric(self) -> tuple[Any, dict[str, Any]]:
        metric, parameters = super()._metric()
        if metric == "mahalanobis" and "V" in parameters:
            parameters["VI"] = np.linalg.inv(parameters.pop("V"))
        if metric == "mahalanobis" and "VI" not in parameters:
            raise ValueError("Must provide either V or VI for Mahalanobis distance")
        return metric, parameters

    def _options(self) -> dict[str, Any]:
        return self._shared_options() | {
            "method": "tsne",
            "perplexity": self.perplexity,
            "exaggeration": self.early_exaggeration,
            "learning_rate": None if self.learning_rate == "auto" else self.learning_rate,
            "epochs": self.max_iter,
            "patience": max(self.n_iter_without_progress, 0),
            "tolerance": self.min_grad_norm,
            "angle": 0 if self.method == "exact" else self.angle,
        }

    def _check(self, table: Table) -> None:
        require_choice("method", self.method, ("barnes_hut", "exact"))
        if isinstance(self.init, str):
            require_choice("init", self.init, ("pca", "random"))
            if self.init == "pca" and self._takes_distances():
                raise ValueError(
                    'The parameter init="pca" cannot be used with metric="precomputed".'
                )
        if self.perplexity >= table.rows:
            raise ValueError(
                f"perplexity ({self.perplexity}) must be less than n_samples ({table.rows})"
            )
        if self.method == "barnes_hut" and self.n_components > 3:
            raise ValueError("'n_components' should be at most 3, unless method='exact'")
        if self._takes_distances() or self._is_measured_here():
            self._check_distances(table.values)

    def _check_distances(self, matrix: Any) -> None:
        if self.method == "exact" and sparse.issparse(matrix):
            raise TypeError("method='exact' needs all the distances, and not a sparse matrix")
        if matrix.shape[0] != matrix.shape[1]:
            raise ValueError("X should be a square distance matrix")
        if matrix.min() < 0:
            raise ValueError(
                "Negative values in data. All distances should be positive; check the metric given"
            )
        needed = min(int(3 * self.perplexity) + 1, matrix.shape[0] - 1)
        if sparse.issparse(matrix) and (fewest := np.diff(matrix.indptr).min()) < needed:
            raise ValueError(
                f"{needed + 1} neighbors per samples are required, but some samples have only "
                f"{fewest}; give more, or a lower perplexity"
            )

    def fit(self, X: Any, y: Any = None) -> Self:
        """Finds the coordinates of the rows, as `embedding_`."""
        super().fit(X)
        if self.verbose:
            print("\n".join(f"[t-SNE] {line}" for line in self._account()))
        return self

    def _account(self) -> list[str]:
        """In the words that scikit-learn's users search their logs for."""
        facts, history = self.model_.facts, self.model_["history"]
        early = history[history[:, 0] <= _EARLY_STEPS][-1]
        return [
            "Searched the nearest neighbors...",
            f"Computed conditional probabilities for {facts['rows']} rows",
            f"Mean sigma: {facts['mean_sigma']:g}",
            *(
                f"Iteration {step:.0f}: error = {error:.7f}, gradient norm = {norm:.7f}"
                for step, error, norm in history
                if self.verbose > 1 and step > _EARLY_STEPS
            ),
            f"KL divergence after {early[0]:.0f} steps with early exaggeration: {early[1]:f}",
            f"KL divergence after {facts['epochs']} steps: {self.kl_divergence_:f}",
        ]

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.kl_divergence_ = model.facts["kl_divergence"]
        self.n_iter_ = model.facts["epochs"] - 1
        early_rate = max(model.facts["rows"] / self.early_exaggeration / 4, 50)
        self.learning_rate_ = early_rate if self.learning_rate == "auto" else self.learning_rate
        return self


class UMAP(_ByForces):
    """UMAP, which shows the groups in a table, and is quick on many rows.

    It has the usual parameters of umap-learn. A row counts among its own `n_neighbors`.

    Parameters
    ----------
    n_epochs : int, optional
        How many passes to make; by default that depends on the number of rows.
    learning_rate : float
        The size of the first steps.
    init : "auto", "pca", "spectral", "random" or array
        Where the points start. The first two are classical scaling.
    min_dist, spread : float
        How tightly points may pack, and how far a group spreads.
    repulsion_strength, negative_sample_rate : float, int
        Their product is how hard rows push each other apart.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> UMAP().fit_transform(load_digits().data).shape
    (1797, 2)
    """

    def __init__(
        self,
        n_neighbors: int = 15,
        n_components: int = 2,
        *,
        metric: Any = "euclidean",
        metric_kwds: dict[str, Any] | None = None,
        n_epochs: int | None = None,
        learning_rate: float = 1.0,
        init: Any = "auto",
        min_dist: float = 0.1,
        spread: float = 1.0,
        repulsion_strength: float = 1.0,
        negative_sample_rate: int = 5,
        low_memory: bool = True,
        verbose: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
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
        self.metric = metric
        self.metric_kwds = metric_kwds
        self.n_epochs = n_epochs
        self.learning_rate = learning_rate
        self.init = init
        self.min_dist = min_dist
        self.spread = spread
        self.repulsion_strength = repulsion_strength
        self.negative_sample_rate = negative_sample_rate
        self.low_memory = low_memory
        self.verbose = verbose
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.exact = exact
        self.scale = scale
        self.impute = impute
        self.missing = missing
        self.keep = keep
        self.use_rep = use_rep
        self.layer = layer

    def _metric(self) -> tuple[Any, dict[str, Any]]:
        return self.metric, dict(self.metric_kwds or {})

    def _options(self) -> dict[str, Any]:
        return self._shared_options() | {
            "method": "umap",
            "neighbors": max(self.n_neighbors - 1, 1),
            "epochs": self.n_epochs,
            "learning_rate": self.learning_rate,
            "min_dist": self.min_dist,
            "spread": self.spread,
            "repulsion": self.repulsion_strength * self.negative_sample_rate,
        }

    def _start(self, table: Table) -> Any:
        if not isinstance(self.init, str):
            return self.init
        require_choice("init", self.init, ("auto", "pca", "spectral", "random"))
        if self.init != "spectral":
            return None
        shared = {
            name: getattr(self, name)
            for name in ("n_neighbors", "n_jobs", "scale", "impute", "exact")
        }
        metric = "precomputed" if self._is_measured_here() else self.metric
        points = SpectralEmbedding(self.n_components, metric=metric, **shared).fit_transform(
            table.values
        )
        noise = np.random.default_rng(seed_of(self.random_state)).normal(0, 1e-4, points.shape)
        return 10 * points / np.abs(points).max() + noise
