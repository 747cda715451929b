"""Self-organising maps."""

from collections import Counter
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ._base import Estimator, seed_of
from ._library import Array
from ._model import Model
from ._options import chosen, defaults
from ._table import Table
from ._work import Context, run

_DEFAULT = defaults("som")


class _Map(Estimator):
    def __init__(
        self,
        shape: int | tuple[int, int] | None = None,
        *,
        epochs: int = _DEFAULT["epochs"],
        hex: bool = _DEFAULT["hex"],
        torus: bool = _DEFAULT["torus"],
        online: bool = _DEFAULT["online"],
        neighborhood: str = _DEFAULT["neighborhood"],
        init: Any = _DEFAULT["init"],
        scale: str | None = _DEFAULT["scale"],
        radius: float | None = _DEFAULT["radius"],
        final_radius: float | None = _DEFAULT["final_radius"],
        learning_rate: float = _DEFAULT["learning_rate"],
        random_state: Any = None,
        memory: int | None = None,
        n_jobs: int | None = None,
        n_clusters: int | None = _DEFAULT["n_clusters"],
        supervision: float = _DEFAULT["supervision"],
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
        self.n_clusters = n_clusters
        self.supervision = supervision

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _options(self) -> dict[str, Any]:
        options = chosen("som", vars(self)) | {"seed": seed_of(self.random_state)}
        if not isinstance(self.init, str):
            options |= {"init": None, "start": Table.of(self.init).source}
        return options

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.shape_ = tuple(model.facts["shape"])
        self.codebook_, self.u_matrix_ = model["codebook"], model["u_matrix"]
        self.hits_, self.colors_ = model["hits"], model["colors"]
        if "unit_clusters" in model:
            self.unit_clusters_ = model["unit_clusters"]
        self.quantization_error_ = model.facts["quantization_error"]
        self.topographic_error_ = model.facts["topographic_error"]
        return self

    @property
    def unit_coordinates_(self) -> Array:
        row, col = np.indices(self.shape_, float)
        if self.model_.facts["lattice"] == "hexagonal":
            row, col = row * np.sqrt(0.75), col + row % 2 / 2
        return np.stack([col, row], axis=-1)

    def _train(self, table: Table, **more: object) -> Self:
        options = self._options() | more

        def job(context: Context) -> Model:
            return Model(context, "som_fit", table.source(context), context.options("som", options))

        return self._adopt_fit(run(job, self.n_jobs, self.memory), table.keys)

    def _units(self, X: Any) -> Array:
        return np.asarray(np.nan_to_num(self._apply(X)[:, :2], nan=-1), np.int64)

    def transform(self, X: Any) -> Array:
        """Each row's unit as (row, col); -1 for a row of nothing but gaps."""
        return self._units(X)

    def _numbers(self, X: Any) -> Array:
        return np.asarray(np.maximum(self._units(X) @ [self.shape_[1], 1], -1))

    def distances(self, X: Any) -> Array:
        """From each row to its unit."""
        return self._apply(X)[:, 2]

    def clusters(self, X: Any) -> Array:
        """The cluster of each row's unit, with `n_clusters`; -1 for a row of nothing but gaps."""
        check_is_fitted(self, "unit_clusters_", msg="%(name)s was not fitted with n_clusters")
        return np.asarray(np.append(self.unit_clusters_, -1)[self._numbers(X)])

    def rows_by_unit(self, X: Any) -> dict[tuple[int, int], Array]:
        """For each (row, col) that wins any, the numbers of its rows."""
        numbers = self._numbers(X)
        order = np.argsort(numbers, kind="stable")
        units, starts = np.unique(numbers[order], return_index=True)
        groups = zip(units.tolist(), np.split(order, starts[1:]), strict=False)
        return {divmod(unit, self.shape_[1]): rows for unit, rows in groups if unit >= 0}

    def labels_by_unit(self, X: Any, y: Any) -> dict[tuple[int, int], Counter[Any]]:
        """For each (row, col) that wins any row, how often each label comes."""
        check_consistent_length(X, y)
        labels = np.asarray(y)
        return {unit: Counter(labels[rows].tolist()) for unit, rows in self.rows_by_unit(X).items()}

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        return np.array(["row", "col"], object)


class SOM(_Map):
    """A Kohonen map. The parameters are the options of `retino som`; see docs/maps.md. `init` may
    also be a codebook.

    Attributes
    ----------
    codebook_ : array of (H, W, columns)
    u_matrix_, hits_, colors_ : arrays of (H, W), and of (H, W, 3)
    unit_coordinates_ : array of (H, W, 2), each unit's x and y
    unit_clusters_ : array of (H, W), with `n_clusters`
    shape_, quantization_error_, topographic_error_
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        return self._train(Table.of(X, with_index=True))

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """The first batch is fitted, and sets the shape and the scale. Each later one moves the
        units further, and the errors are then those that it met."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X)
        table, model = self._in_fitted_order(Table.of(X)), self.model_

        def job(context: Context) -> Model:
            return Model(context, "som_update", model.handle, table.source(context))

        return self._adopt_fit(run(job, self.n_jobs, self.memory), vars(self).get("_keys_"))

    def predict(self, X: Any) -> Array:
        """Each row's unit as one number, row * W + col; -1 for a row of nothing but gaps."""
        return self._numbers(X)

    def fit_predict(self, X: Any, y: Any = None) -> Array:
        return self.fit(X).predict(X)

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the mean distance, so that higher is better."""
        return -float(np.nanmean(self.distances(X)))


class _PredictingMap(_Map):
    def _table(self, X: Any, y: Any) -> Table:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        table = Table.of(X, with_index=True)
        check_consistent_length(table.values, y)
        return table

    def _look_up(self, by_unit: Array, X: Any) -> Array:
        """A row of nothing but gaps gets the mean over the fitted rows."""
        numbers, values = self._numbers(X), by_unit.reshape(self.hits_.size, -1)
        usual = np.average(values, 0, self.hits_.ravel())
        return np.asarray(np.vstack([values, usual])[numbers])


class SOMClassifier(ClassifierMixin, _PredictingMap):
    """A map whose units predict the commonest class of their rows. With `supervision`, a share such
    as 0.2, the classes also shape the map.

    It has the attributes of `SOM`, and `classes_`, `unit_labels_` of (H, W) and `unit_shares_` of
    (H, W, classes).
    """

    def fit(self, X: Any, y: Any) -> Self:
        table = self._table(X, y)
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        classes, numbers = np.unique(y, return_inverse=True)
        # The library takes these names for no class at all.
        names = [
            f"'{name}'" if name.lower() in ("", "na", "nan") else name for name in map(str, classes)
        ]
        labels = {"class": [names[number] for number in numbers]}
        self._train(replace(table, labels=table.labels | labels), classes="class")
        place_of = {name: place for place, name in enumerate(self.classes_)}
        return self._set_classes(classes, self.unit_shares_[..., [place_of[n] for n in names]])

    def _set_classes(self, classes: Array, shares: Array) -> Self:
        self.classes_, self.unit_shares_ = classes, shares
        self.unit_labels_ = classes[shares.argmax(-1)]
        return self

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        names = model["target_names"].tobytes().decode().split("\0")[:-1]
        return self._set_classes(np.array(names), model["targets"])

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        return self._look_up(self.unit_shares_, X)

    def predict(self, X: Any) -> Array:
        likeliest = self.predict_proba(X).argmax(1)
        return np.asarray(self.classes_[likeliest])


class SOMRegressor(RegressorMixin, _PredictingMap):
    """A map whose units predict the mean target of their rows. See `SOMClassifier`.

    It has the attributes of `SOM`, and `unit_values_` of (H, W), or of (H, W, targets).
    """

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        table = self._table(X, y)
        values = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        self._train(table, targets=Table.of(values.reshape(len(values), -1)).source)
        self.unit_values_ = self.model_["targets"].reshape(*self.shape_, *values.shape[1:])
        return self

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        values = model["targets"]
        self.unit_values_ = values[..., 0] if values.shape[-1] == 1 else values
        return self

    def predict(self, X: Any) -> Array:
        check_is_fitted(self)
        return self._look_up(self.unit_values_, X).reshape(-1, *self.unit_values_.shape[2:])
