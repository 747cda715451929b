"""Self-organising maps."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ._base import Estimator, seed_of
from ._library import Array
from ._model import Model
from ._table import Table
from ._work import Context, run


class SOM(Estimator):
    """A Kohonen map. The parameters are the options of `retino som`; see docs/maps.md.

    Attributes
    ----------
    codebook_ : array of (H, W, columns)
    u_matrix_, hits_, colors_ : arrays of (H, W), and of (H, W, 3)
    shape_, quantization_error_, topographic_error_
    """

    def __init__(
        self,
        shape: int | tuple[int, int] | None = None,
        *,
        epochs: int = 10,
        hex: bool = False,
        torus: bool = False,
        online: bool = False,
        neighborhood: str = "gaussian",
        init: str = "pca",
        scale: str | None = None,
        radius: float | None = None,
        final_radius: float | None = None,
        learning_rate: float = 0.5,
        random_state: Any = None,
        memory: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.shape = shape
        self.epochs = epochs
        self.hex = hex
        self.torus = torus
        self.online = online
        self.neighborhood = neighborhood
        self.init = init
        self.scale = scale
        self.radius = radius
        self.final_radius = final_radius
        self.learning_rate = learning_rate
        self.random_state = random_state
        self.memory = memory
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _options(self) -> dict[str, Any]:
        same = "shape epochs hex torus online neighborhood init scale radius final_radius".split()
        renamed = {"rate": self.learning_rate, "seed": seed_of(self.random_state)}
        return {name: getattr(self, name) for name in same} | renamed

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.shape_ = tuple(model.facts["shape"])
        self.codebook_, self.u_matrix_ = model["codebook"], model["u_matrix"]
        self.hits_, self.colors_ = model["hits"], model["colors"]
        self.quantization_error_ = model.facts["quantization_error"]
        self.topographic_error_ = model.facts["topographic_error"]
        return self

    def fit(self, X: Any, y: Any = None) -> Self:
        table, options = Table.of(X, with_index=True), self._options()

        def job(context: Context) -> Model:
            return Model(context, "som_fit", table.source(context), context.options("som", options))

        return self._adopt_fit(run(job, self.n_jobs, self.memory), table.keys)

    def _units(self, X: Any) -> Array:
        return np.asarray(np.nan_to_num(self._apply(X)[:, :2], nan=-1), np.int64)

    def transform(self, X: Any) -> Array:
        """Each row's unit as (row, col); -1 for a row of nothing but gaps."""
        return self._units(X)

    def predict(self, X: Any) -> Array:
        """Each row's unit as one number, row * W + col; -1 for a row of nothing but gaps."""
        return np.asarray(np.maximum(self._units(X) @ [self.shape_[1], 1], -1))

    def distances(self, X: Any) -> Array:
        """From each row to its unit."""
        return self._apply(X)[:, 2]

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the mean distance, so that higher is better."""
        return -float(np.nanmean(self.distances(X)))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        return np.array(["row", "col"], object)
