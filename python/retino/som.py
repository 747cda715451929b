"""Self-organising maps."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ._base import Estimator, seed_of
from ._labels import is_gap
from ._lazy import row_by_row
from ._library import Array
from ._model import Model
from ._options import chosen, defaults
from ._rows import in_row_order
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
        n_clusters: int | str | None = _DEFAULT["n_clusters"],
        supervision: float = _DEFAULT["supervision"],
        missing: Any = None,
        keep: str | list[str] | None = None,
        arcsinh: float | None = _DEFAULT["arcsinh"],
        metric: str = _DEFAULT["metric"],
        use_rep: str | None = None,
        layer: str | None = None,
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
        self.missing = missing
        self.keep = keep
        self.arcsinh = arcsinh
        self.metric = metric
        self.use_rep = use_rep
        self.layer = layer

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
        if "cluster_medians" in model:
            self.cluster_medians_ = model["cluster_medians"]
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

        return self._adopt_fit(run(job, self.n_jobs, self.memory), table.keys, table.clocks)

    def _units(self, X: Any) -> Array:
        return np.asarray(np.nan_to_num(self._apply(self._from_cells(X))[:, :2], nan=-1), np.int64)

    @row_by_row
    def transform(self, X: Any) -> Array:
        """Each row's unit as (row, col); -1 for a row of nothing but gaps."""
        return self._units(X)

    def _numbers(self, X: Any) -> Array:
        return np.asarray(np.maximum(self._units(X) @ [self.shape_[1], 1], -1))

    @row_by_row
    def distances(self, X: Any) -> Array:
        """From each row to its unit."""
        return self._apply(self._from_cells(X))[:, 2]

    @row_by_row
    def clusters(self, X: Any) -> Array:
        """The cluster of each row's unit, with `n_clusters`; -1 for a row of nothing but gaps."""
        check_is_fitted(self, "unit_clusters_", msg="%(name)s was not fitted with n_clusters")
        return np.asarray(np.append(self.unit_clusters_, -1)[self._numbers(X)])

    def annotate(self, cells: Any, key: str = "som") -> None:
        """Puts an AnnData's units in `obsm["X_" + key]` and `obs[key + "_unit"]`, and any clusters
        in `obs[key + "_cluster"]`, where scanpy's plots find them."""
        cells.obsm[f"X_{key}"] = self.transform(cells)[:, ::-1].astype(float)
        cells.obs[f"{key}_unit"] = self._numbers(cells)
        if hasattr(self, "unit_clusters_"):
            name = f"{key}_cluster"
            cells.obs[name] = self.clusters(cells).astype(str)
            cells.obs[name] = cells.obs[name].astype("category")

    def rows_by_unit(self, X: Any) -> dict[tuple[int, int], Array]:
        """For each (row, col) that wins any, the numbers of its rows."""
        numbers = self._numbers(X)
        order = np.argsort(numbers, kind="stable")
        units, starts = np.unique(numbers[order], return_index=True)
        groups = zip(units.tolist(), np.split(order, starts[1:]), strict=False)
        return {divmod(unit, self.shape_[1]): rows for unit, rows in groups if unit >= 0}

    def labels_by_unit(self, X: Any, y: Any) -> dict[tuple[int, int], Counter[Any]]:
        """For each (row, col) that wins any row, how often each label comes."""
        y = in_row_order(X, y, "y")
        check_consistent_length(X, y)
        labels = np.asarray(y)
        return {unit: Counter(labels[rows].tolist()) for unit, rows in self.rows_by_unit(X).items()}

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of what `transform` gives."""
        check_is_fitted(self)
        return np.array(["row", "col"], object)


class SOM(_Map):
    """A self-organising map, which sorts rows onto a grid of units, with like rows near each other.

    Parameters
    ----------
    init : "pca", "samples" or array
        Where the units start. An array is a codebook.

    Attributes
    ----------
    codebook_ : array of (H, W, columns)
    u_matrix_, hits_, colors_ : arrays of (H, W), and of (H, W, 3)
    unit_coordinates_ : array of (H, W, 2), each unit's x and y
    unit_clusters_ : array of (H, W), with `n_clusters`, which may be "auto"
    cluster_medians_ : array of (clusters, columns), likewise
    shape_, quantization_error_, topographic_error_

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> flowers = load_iris().data
    >>> SOM((5, 6), scale="standard").fit(flowers).transform(flowers).shape
    (150, 2)
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Trains the map."""
        table = Table.to_fit(self._from_cells(X), self.keep, self.missing, with_index=True)
        return self._train(table.without_bad_spans())

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """The first batch is fitted, and sets the shape and the scale. Each later one moves the
        units further, and the errors are then those that it met."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X)
        table, model = (
            self._in_fitted_order(Table.of(self._from_cells(X))).without_bad_spans(),
            self.model_,
        )
        kept = self._attributes()

        def job(context: Context) -> Model:
            return Model(context, "som_update", model.handle, table.source(context))

        return self._adopt(run(job, self.n_jobs, self.memory))._restore(kept)

    @row_by_row
    def predict(self, X: Any) -> Array:
        """Each row's unit as one number, row * W + col; -1 for a row of nothing but gaps."""
        return self._numbers(X)

    def fit_predict(self, X: Any, y: Any = None) -> Array:
        """Trains the map, and gives each row's unit as `predict` does."""
        return self.fit(X).predict(X)

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the mean distance, so that higher is better."""
        return -float(np.nanmean(self.distances(X)))


class _PredictingMap(_Map):
    def _table(self, X: Any, y: Any) -> tuple[Table, Any]:
        """With the targets in the order of its rows."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        table, y = (
            Table.to_fit(self._from_cells(X), self.keep, self.missing, with_index=True),
            in_row_order(X, y, "y"),
        )
        check_consistent_length(table.values, y)
        return table, y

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

    Parameters
    ----------
    unlabeled : optional
        A class, such as -1, that means none, as NaN and None do. Such a row shapes the map and
        labels no unit.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> flowers, species = load_iris(return_X_y=True)
    >>> SOMClassifier((5, 6)).fit(flowers, species).score(flowers, species) > 0.9
    True
    """

    _saved = (*_Map._saved, "classes_", "_class_places_")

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
        n_clusters: int | str | None = _DEFAULT["n_clusters"],
        supervision: float = _DEFAULT["supervision"],
        missing: Any = None,
        keep: str | list[str] | None = None,
        arcsinh: float | None = _DEFAULT["arcsinh"],
        metric: str = _DEFAULT["metric"],
        use_rep: str | None = None,
        layer: str | None = None,
        unlabeled: Any = None,
    ) -> None:
        given = locals()
        super().__init__(**{name: given[name] for name in _Map._get_param_names()})
        self.unlabeled = unlabeled

    def _labelled(self, y: Any) -> tuple[Array, Array]:
        """Which rows have a class, and those classes in a type that needs no room for gaps."""
        # As objects, or NumPy would spell a NaN among texts as "nan".
        is_list = isinstance(y, list | tuple) or not isinstance(
            getattr(y, "dtype", np.dtype(int)), np.dtype
        )
        y = column_or_1d(np.array(y, object) if is_list else y, warn=True)
        is_labelled = np.array(
            [not (is_gap(value) or value == self.unlabeled) for value in y], bool
        )
        known = y[is_labelled]
        if known.dtype == object and (
            is_list or not all(isinstance(value, str) for value in known)
        ):
            known = np.array(known.tolist())
        if not len(known):
            raise ValueError("y has no class: all its values are NaN, None or unlabeled")
        check_classification_targets(known)
        return is_labelled, known

    def fit(self, X: Any, y: Any) -> Self:
        """Trains the map, and labels its units."""
        table, y = self._table(X, y)
        is_labelled, known = self._labelled(y)
        classes, numbers = np.unique(known, return_inverse=True)
        # The library takes these names for no class at all.
        names = [
            f"'{name}'" if name.lower() in ("", "na", "nan") else name for name in map(str, classes)
        ]
        labels = np.full(table.rows, "", object)
        labels[is_labelled] = np.array(names, object)[numbers]
        self._train(replace(table, labels=table.labels | {"class": list(labels)}), classes="class")
        place_of = {name: place for place, name in enumerate(self.classes_)}
        return self._restore({"classes_": classes, "_class_places_": [place_of[n] for n in names]})

    def _restore(self, state: Mapping[str, Any]) -> Self:
        super()._restore(state)
        if "_class_places_" in state:
            self._set_classes(self.classes_, self.model_["targets"][..., state["_class_places_"]])
        return self

    def _set_classes(self, classes: Array, shares: Array) -> Self:
        self.classes_, self.unit_shares_ = classes, shares
        self.unit_labels_ = classes[shares.argmax(-1)]
        return self

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        names = model["target_names"].tobytes().decode().split("\0")[:-1]
        return self._set_classes(np.array(names), model["targets"])

    @row_by_row
    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the fitted rows in each row's unit."""
        check_is_fitted(self)
        return self._look_up(self.unit_shares_, X)

    @row_by_row
    def predict(self, X: Any) -> Array:
        """The commonest class in each row's unit."""
        likeliest = self.predict_proba(X).argmax(1)
        return np.asarray(self.classes_[likeliest])


class SOMRegressor(RegressorMixin, _PredictingMap):
    """A map whose units predict the mean target of their rows. See `SOMClassifier`.

    It has the attributes of `SOM`, and `unit_values_` of (H, W), or of (H, W, targets).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> sizes = load_iris().data
    >>> SOMRegressor((5, 6)).fit(sizes[:, :3], sizes[:, 3]).score(sizes[:, :3], sizes[:, 3]) > 0.8
    True
    """

    _saved = (*_Map._saved, "_target_shape_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Trains the map, and gives each unit its rows' mean target."""
        table, y = self._table(X, y)
        values = check_array(
            y, ensure_2d=False, dtype=np.float64, ensure_all_finite="allow-nan", input_name="y"
        )
        self._train(table, targets=Table.of(values.reshape(len(values), -1)).source)
        return self._restore({"_target_shape_": values.shape[1:]})

    def _restore(self, state: Mapping[str, Any]) -> Self:
        super()._restore(state)
        if "_target_shape_" in state:
            shape = (*self.shape_, *state["_target_shape_"])
            self.unit_values_: Array = self.unit_values_.reshape(shape)
        return self

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        values = model["targets"]
        self.unit_values_ = values[..., 0] if values.shape[-1] == 1 else values
        return self

    @row_by_row
    def predict(self, X: Any) -> Array:
        """The mean target in each row's unit."""
        check_is_fitted(self)
        return self._look_up(self.unit_values_, X).reshape(-1, *self.unit_values_.shape[2:])
