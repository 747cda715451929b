"""Tables as images."""

import os
import threading
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from scipy.spatial import KDTree
from sklearn import get_config
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ._base import Estimator, seed_of
from ._figures import Shown
from ._labels import row_names, take_categories
from ._lazy import row_by_row
from ._library import Array, lib
from ._missing import Missing
from ._model import FilePath, Model
from ._moments import Moments
from ._options import chosen, defaults
from ._places import Places
from ._recordings import Recording
from ._rows import in_row_order, order_of_rows
from ._table import Table
from ._work import Context, run, warn

_FIT, _APPLY = defaults("layout"), defaults("apply")
_FORMATS = (None, "channels_first", "channels_last", "flat")
_ARRAYS = (
    "cells",
    "positions",
    "confidence",
    "channel",
    "site",
    "edge_index",
    "module",
    "connectivity",
)
_FACTS = ("structure", "dimension", "agreement", "advice", "symmetries", "view", "topology")
_FITTED = {name + "_" for name in ("model", "shape", "status", "eigenvalues", *_ARRAYS, *_FACTS)}

# Kept apart from the estimators, as a lock can be neither pickled nor copied.
_locks: "WeakKeyDictionary[Estimator, threading.RLock]" = WeakKeyDictionary()


class GridLayout(Estimator):
    """Finds where each column lies, and draws rows as images.

    Give it a table whose columns are pixels, sensors or features in an unknown order. `fit` finds
    a cell for each column, and `transform` draws each row as an image. Parameters that speak of
    `apply` steer `transform`.

    Parameters
    ----------
    shape : int, tuple of int or "free", optional
        The layout's size in cells, of which each column gets one. It is inferred when not given.
    image_size : int or tuple of int, optional
        Stretches the images to this size, such as (224, 224).
    rgb, module_channels : bool
        Give the images three equal channels, or a channel for each module.
    layer : str or list of str, optional
        Of an AnnData: a layer, or "X" or "raw". Several become channels; the first is fitted.
    use_rep : str, optional
        Of an AnnData: an array in `obsm`, such as "X_pca", in place of the genes.
    categories : True or list of str, optional
        A data frame's columns, or an AnnData's `obs`, to turn into a column for each value.
        True takes all of a data frame's that hold no numbers.
    missing : number, list of numbers or "none", optional
        What stands for a missing value. None looks for the usual fill values, such as -9999.
    keep : str or list of str, optional
        A data frame's columns to take as data, though they look like a clock or an identifier.
    n_components : int, optional
        The dimensions of a free layout; None takes as many as the data has. Any other layout has
        those of its shape, and warns.
    sites : file, data frame, array of (sites, axes), probe or montage, optional
        By default those of a recording that has its own.
    anchors : file, data frame, dict or array of (columns, axes) with NaN, optional
        A dict leads from a column's name or number to its place or its site. Places in arrays and
        dicts are in the order of `positions_`: (y, x). See docs/sensors.md.
    data_format : {None, "channels_first", "channels_last", "flat"}
        What `transform` gives: (rows, H, W); with an axis of channels for PyTorch or for Keras;
        or a table, for other estimators.
    memory : int, optional
        A fit's budget in MiB.
    n_jobs : int, optional
        Threads; None takes every core. The result does not depend on it.

    Attributes
    ----------
    cells_, positions_ : array of (columns, axes)
        Each column's (row, col), and its position before snapping.
    confidence_, status_ : array of (columns,)
    channel_, site_ : array of (columns,)
        With `channels`, and with `sites`; otherwise None.
    module_, connectivity_ : array of (columns,)
        Each column's module or -1, and how strongly it is tied to that; None if none were sought.
    edge_index_ : array of (2, edges)
        Of a free layout: each column, and its `n_neighbors` nearest.
    shape_, structure_, dimension_, eigenvalues_, agreement_, advice_, symmetries_, view_
        The verdict.
    topology_ : str or None
        What the table is, where it is not one flat sheet: "cylinder", "pieces" and so on.

    Examples
    --------
    >>> from scipy.ndimage import gaussian_filter
    >>> dice = np.random.default_rng(0)
    >>> pictures = gaussian_filter(dice.normal(size=(500, 6, 8)), (0, 0.7, 0.7))
    >>> table = pictures.reshape(500, 48)[:, dice.permutation(48)]
    >>> layout = GridLayout().fit(table)
    >>> layout.structure_, sorted(layout.transform(table).shape)
    ('grid', [6, 8, 500])
    """

    _used_after_fit = Estimator._used_after_fit | {*_APPLY, "data_format", "layer"} - {"shape"}

    def __init__(
        self,
        shape: int | tuple[int, ...] | str | None = None,
        *,
        method: str = _FIT["method"],
        hex: bool = _FIT["hex"],
        channels: int = _FIT["channels"],
        n_components: int | None = None,
        sites: Any = None,
        anchors: Any = None,
        remove_common: bool = _FIT["remove_common"],
        remove_drift: bool = _FIT["remove_drift"],
        drift_rows: int = _FIT["drift_rows"],
        all_rows: bool = _FIT["all_rows"],
        views: str = _FIT["views"],
        band_low: float = _FIT["band_low"],
        band_high: float = _FIT["band_high"],
        log_values: bool = _FIT["log_values"],
        whiten: float = _FIT["whiten"],
        rate: float = _FIT["rate"],
        effort: str = _FIT["effort"],
        scale: str | None = _FIT["scale"],
        flip: bool = _FIT["flip"],
        share: bool = _FIT["share"],
        min_shared: int | None = _FIT["min_shared"],
        n_neighbors: int = _FIT["n_neighbors"],
        delta: float = _FIT["delta"],
        gamma: float = _FIT["gamma"],
        radius: float = _FIT["radius"],
        render: str = _APPLY["render"],
        fill: str | None = _APPLY["fill"],
        empty: float = _APPLY["empty"],
        data_format: str | None = None,
        random_state: Any = None,
        memory: int | None = None,
        n_jobs: int | None = None,
        image_size: int | tuple[int, ...] | None = _APPLY["image_size"],
        rgb: bool = _APPLY["rgb"],
        module_channels: bool = _APPLY["module_channels"],
        modules: int | None = _FIT["modules"],
        layer: str | list[str] | None = None,
        use_rep: str | None = None,
        categories: bool | list[str] | None = None,
        missing: Any = None,
        keep: str | list[str] | None = None,
        clip: bool = _APPLY["clip"],
    ) -> None:
        self.shape = shape
        self.method = method
        self.hex = hex
        self.channels = channels
        self.n_components = n_components
        self.sites = sites
        self.anchors = anchors
        self.remove_common = remove_common
        self.remove_drift = remove_drift
        self.drift_rows = drift_rows
        self.all_rows = all_rows
        self.views = views
        self.band_low = band_low
        self.band_high = band_high
        self.log_values = log_values
        self.whiten = whiten
        self.rate = rate
        self.effort = effort
        self.scale = scale
        self.flip = flip
        self.share = share
        self.min_shared = min_shared
        self.n_neighbors = n_neighbors
        self.delta = delta
        self.gamma = gamma
        self.radius = radius
        self.render = render
        self.fill = fill
        self.empty = empty
        self.data_format = data_format
        self.random_state = random_state
        self.memory = memory
        self.n_jobs = n_jobs
        self.image_size = image_size
        self.rgb = rgb
        self.module_channels = module_channels
        self.modules = modules
        self.layer = layer
        self.use_rep = use_rep
        self.categories = categories
        self.missing = missing
        self.keep = keep
        self.clip = clip

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        with self._lock():
            return "model_" in vars(self) or "_moments_" in vars(self)

    def _lock(self) -> "threading.RLock":
        """Guards the batches of `partial_fit`, and the results that wait on them."""
        return _locks.setdefault(self, threading.RLock())

    def __getstate__(self) -> dict[str, Any]:
        with self._lock():
            return dict(super().__getstate__())

    def _options(self) -> dict[str, Any]:
        if self.data_format not in _FORMATS:
            raise ValueError(f"data_format must be one of {_FORMATS}, not {self.data_format!r}")
        options = chosen("layout", vars(self)) | {"categories": "*" if self.categories else None}
        for role in ("sites", "anchors"):
            if (given := getattr(self, role)) is not None:
                options[role] = Places(role, given, self.sites is not None)
        seed = seed_of(self.random_state)
        is_free = "free" in (str(self.shape).lower(), self.method)
        if self.n_components is not None and not is_free:
            warn('n_components is ignored, as it goes with shape="free"; give a lattice its shape')
        options["dims"] = self.n_components if is_free else None
        return options | {"seed": seed}

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.__dict__.update({name + "_": model.get(name) for name in _ARRAYS})
        self.__dict__.update({name + "_": model.facts.get(name) for name in _FACTS})
        self.shape_ = tuple(model.facts["shape"])
        self._categories_ = list(dict.fromkeys(model.texts("categories")[::2]))
        self.eigenvalues_ = np.array(model.facts.get("eigenvalues", []))
        self.status_ = np.array(
            [lib.retino_column_status_name(code).decode() for code in model["status"].tolist()]
        )
        return self

    def _search(self, moments: Moments, options: dict[str, Any]) -> Model:
        def job(context: Context) -> Model:
            given = context.options("layout", options)
            moments.set_missing(context, Missing.stated(self.missing))
            return Model(context, "layout_fit_moments", moments.handle, given)

        return run(job, self.n_jobs, self.memory)

    def _layers(self) -> list[str | None]:
        return list(self.layer) if isinstance(self.layer, list | tuple) else [self.layer]

    def _table(
        self, X: Any, least_rows: int = 1, names: Any = None, layer: int = 0, is_first: bool = False
    ) -> Table:
        """With only the categories for labels. The first rows of a fit settle what is data."""
        fitted = vars(self).get("_categories_") if least_rows == 0 else None
        categories = self.categories if fitted is None else fitted
        X, labels = take_categories(X, categories, is_strict=fitted is None)
        chosen = self._layers()[layer]
        X = self._from_cells(X) if self.use_rep else X
        table = (
            Table.to_fit(X, self.keep, self.missing, least_rows, layer=chosen).without_bad_spans()
            if is_first
            else Table.of(X, least_rows, layer=chosen)
        )
        if labels and not table.names:
            raise ValueError("categories needs a table whose columns all have names, as text")
        return replace(table.with_names(names), labels=labels)

    def fit(self, X: Any, y: Any = None, *, feature_names: Any = None) -> Self:
        """Reads the rows once; of a million or more, only stretches, unless `all_rows` is set.
        An array with more than two axes has one row per example, and its last axis is the colours
        if `shape` has just a cell for each pixel. X may also be an AnnData, an MNE
        Raw or a SpikeInterface recording. `feature_names` names an array's or a sparse matrix's
        columns."""
        table, options = self._table(X, 2, feature_names, is_first=True), self._options()

        def job(context: Context) -> Model:
            given = context.options("layout", options)
            return Model(context, "layout_fit", table.source(context), given)

        return self._adopt_fit(run(job, self.n_jobs, self.memory), table.keys, table.clocks)

    def partial_fit(self, X: Any, y: Any = None, *, feature_names: Any = None) -> Self:
        """Adds rows. The search waits until a result is asked for, and gives what one `fit` on all
        the rows of the batches would. A batch that is refused leaves the earlier ones as they were.
        Calls from several threads take turns."""
        with self._lock():
            self._add_batch(
                self._table(X, 1, feature_names, is_first="_moments_" not in vars(self))
            )
        return self

    def _add_batch(self, table: Table) -> None:
        state, kept = vars(self), {"_keys_": table.keys, "_clocks_": table.clocks}
        if "_moments_" in state:
            table, kept = self._in_fitted_order(table).without_bad_spans(), self._attributes()
            table = replace(table, missing=Missing.stated(self.missing))
        elif "n_features_in_" in state:
            self._check_width(table)
        earlier, options = state.get("_moments_") or (None, self._options())
        if earlier is None and "model_" in state:
            warn("fit keeps no rows, so partial_fit starts afresh; use it for every batch")

        def job(context: Context) -> Moments:
            batch = Moments.empty(context, "layout", options)
            batch.add(context, table, earlier.rows if earlier else 0)
            if earlier:
                earlier.merge(context, batch)
            return earlier or batch

        moments = run(job, self.n_jobs, self.memory)
        self._forget()
        self._set_columns(table.columns, table.names)
        self._moments_ = (moments, options)
        self._restore(kept)

    def __getattr__(self, name: str) -> Any:
        if name in _FITTED:
            with self._lock():
                if name not in vars(self) and "_moments_" in vars(self):
                    self._finish_batches()
                if name in vars(self):
                    return vars(self)[name]
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def _finish_batches(self) -> None:
        moments, first_options = pending = self._moments_
        model = self._search(moments, self._options() | {"seed": first_options["seed"]})
        self._adopt_fit(model, vars(self).get("_keys_"), vars(self).get("_clocks_", ()))
        self._moments_ = pending

    def _size(self) -> tuple[int, ...] | None:
        size = self.image_size
        if size is None:
            return None
        return tuple(size) if isinstance(size, Iterable) else (size,) * len(self.shape_)

    def _drawing(self) -> dict[str, Any]:
        check_is_fitted(self)
        return chosen("apply", vars(self)) | {"shape": None, "image_size": self._size()}

    def _draw(self, X: Any, names: Any = None, layer: int = 0) -> Array:
        """With any channels last."""
        options = self._drawing()
        return self._apply(self._table(X, 0, names, layer), options)

    def _stacked(self, parts: list[Array]) -> Array:
        if self.rgb:
            raise ValueError("rgb does not go with several tables or layers")
        if len({len(part) for part in parts}) != 1:
            raise ValueError(f"the tables must have the same rows, not {[*map(len, parts)]}")
        return np.concatenate([self._with_channels(part) for part in parts], axis=-1)

    def _with_channels(self, images: Array) -> Array:
        return images if images.ndim > len(self.shape_) + 1 else images[..., None]

    def _formatted(self, images: Array) -> Array:
        if self.data_format == "flat":
            return images.reshape(len(images), int(np.prod(images.shape[1:])))
        if self.data_format is None:
            return images
        images = self._with_channels(images)
        is_first = self.data_format == "channels_first"
        return np.ascontiguousarray(np.moveaxis(images, -1, 1)) if is_first else images

    def _refuse_frames(self) -> None:
        own = getattr(self, "_sklearn_output_config", {})
        wanted = own.get("transform", get_config()["transform_output"])
        if wanted != "default" and self.data_format != "flat":
            raise ValueError(
                f"scikit-learn is set to give {wanted} tables, and images fit in none. For images, "
                'call set_output(transform="default") on this GridLayout; for a table of pixels, '
                'give it data_format="flat"'
            )

    @row_by_row
    def transform(self, X: Any, *, feature_names: Any = None) -> Array:
        """Images. Named columns are matched by name, in any order; with `fill`, absent ones are
        filled."""
        self._refuse_frames()
        parts = [self._draw(X, feature_names, layer) for layer in range(len(self._layers()))]
        return self._formatted(parts[0] if len(parts) == 1 else self._stacked(parts))

    def score(self, X: Any, y: Any = None) -> float:
        """The mean absolute correlation, in these rows, of the columns that lie side by side."""
        check_is_fitted(self)
        table = self._in_fitted_order(self._table(X, 0))
        values, fitted = table.values, getattr(self, "feature_names_in_", None)
        if table.names and fitted is not None:
            values = values[:, [table.names.index(name) for name in fitted]]
        values = np.asarray(values.toarray() if hasattr(values, "toarray") else values, float)
        pairs = KDTree(self.cells_).query_pairs(1, output_type="ndarray")
        values = np.nan_to_num(values - np.nanmean(values, 0))
        values /= np.maximum(np.linalg.norm(values, axis=0), 1e-300)
        return float(np.mean([abs(values[:, a] @ values[:, b]) for a, b in pairs] or [0]))

    def transform_stack(self, tables: Iterable[Any]) -> Array:
        """Images with a channel for each table. All have the fitted columns, and the rows of the
        first, with which named rows are matched."""
        tables = list(tables)
        orders = [order_of_rows(tables[0], table, "a table of the stack") for table in tables]
        parts = [
            self._draw(table)[slice(None) if order is None else order]
            for table, order in zip(tables, orders, strict=True)
        ]
        return self._formatted(self._stacked(parts))

    def save_images(self, X: Any, folder: FilePath, y: Any = None) -> None:
        """Writes a PNG for each row into a new or empty folder. With `y`, which holds the classes
        or names a column of an AnnData's `obs`, each class gets a subfolder, as torchvision's
        `ImageFolder` reads them, and index.csv lists the files."""
        if len(self._layers()) > 1:
            raise ValueError("save_images takes one layer")
        options, table = self._drawing(), self._in_fitted_order(self._table(X, 0))
        classes = None
        if y is not None:
            table = replace(table, labels=row_names(X) | table.labels)
            y = X.obs[y] if isinstance(y, str) else in_row_order(X, y, "y")
            classes = table.add_label("class", y, "y")
        self._warn_of_changes()
        self.model_.write_pictures(table, options, classes, folder, self.n_jobs)

    def _image_shape(self) -> tuple[int, ...]:
        check_is_fitted(self)
        facts = self.model_.facts
        own = facts.get("modules" if self.module_channels else "channels", 1)
        channels = len(self._layers()) * (3 if self.rgb else own)
        return (self._size() or self.shape_) + ((channels,) if channels > 1 else ())

    def _as_drawn(self, images: Any) -> Array | None:
        """Undoes `data_format`, and gives a single image an axis of rows. None for another size."""
        given, shape = np.asarray(images), self._image_shape()
        forms = (given.shape[1:], given.shape)
        first = (shape[-1], *shape[:-1])
        has_channels = len(shape) > len(self.shape_)
        if has_channels and self.data_format == "channels_first" and first in forms:
            return np.moveaxis(given.reshape(-1, *first), 1, -1)
        for form in (shape, (1, *shape), (*shape, 1), (int(np.prod(shape)),)):
            if form in forms:
                return given.reshape(-1, *shape)
        return None

    def inverse_transform(self, X: Any) -> Array:
        """The table again, bit for bit where `transform` only moved values. Of several layers, it
        is the first.

        Parameters
        ----------
        X : array
            Images, as `transform` gives them.
        """
        if (images := self._as_drawn(X)) is None:
            raise ValueError(
                f"the images have the shape {np.shape(X)}, but the layout is {self._image_shape()}"
            )
        images = np.split(images, len(self._layers()), axis=-1)[0]
        options = self._drawing() | {"inverse": True, "fill": None, "empty": None}
        return self.model_.apply(Table.of(images, least_rows=0), options, self.n_jobs)

    def _as_maps(self, saliency: Any) -> Array:
        """Rows of maps, with any channels last."""
        given = saliency.detach().cpu() if hasattr(saliency, "detach") else saliency
        if (maps := self._as_drawn(given)) is not None:
            return maps
        maps, axes = np.asarray(given), len(self.shape_)
        if not axes <= maps.ndim <= axes + 2:
            raise ValueError(
                f"the maps have the shape {maps.shape}, but the layout is {self._image_shape()}"
            )
        if maps.ndim < axes + 2:
            return maps.reshape(-1, *maps.shape[-axes:])
        is_unsaid = self.data_format in (None, "flat")
        is_first = maps.shape[1] < maps.shape[-1] if is_unsaid else self.data_format == _FORMATS[1]
        return np.moveaxis(maps, 1, -1) if is_first else maps

    def _column_keys(self) -> list[Any]:
        keys = getattr(self, "feature_names_in_", vars(self).get("_keys_"))
        return list(range(self.n_features_in_) if keys is None else keys)

    def column_scores(self, saliency: Any, classes: Any = None) -> dict[Any, Any]:
        """The value of a saliency map at each column's cell, by name (or number), largest first.

        A map of any size, such as Grad-CAM's 7x7, is stretched over the layout. Several are
        averaged; with `classes`, one for each map, the result has such a dict for each class.
        A column without a cell is left out. Of columns that share a name, the highest goes by
        the name, and the others as "name (column 17)".
        """
        maps, options = Table.of(self._as_maps(saliency)), self._drawing()
        scores = self.model_.apply(maps, options | {"scores": True, "fill": None}, self.n_jobs)
        placed, keys = np.flatnonzero(self.cells_[:, 0] >= 0), self._column_keys()
        if np.isnan(scores[:, placed]).any():
            raise ValueError("the saliency maps hold NaN")
        if len(set(keys)) < len(keys):
            warn('columns share a name; all but the highest of each go as "name (column 17)"')

        def ranked(rows: Array) -> dict[Any, float]:
            mean, result = rows.mean(0, np.float64), dict[Any, float]()
            for column in placed[np.argsort(-mean[placed], kind="stable")]:
                key = keys[column]
                result[f"{key} (column {column})" if key in result else key] = float(mean[column])
            return result

        if classes is None:
            return ranked(scores)
        classes = np.asarray(classes)
        if classes.shape != (len(scores),):
            raise ValueError(f"classes has the shape {classes.shape}, for {len(scores)} maps")
        return {each: ranked(scores[classes == each]) for each in np.unique(classes).tolist()}

    def module_columns(self) -> list[list[Any]]:
        """For each module, largest first, its columns' names, from the best connected down."""
        check_is_fitted(self)
        if self.module_ is None:
            raise ValueError("no modules were sought, as the table has a geometry; give modules")
        keys, modules = self._column_keys(), list[list[Any]]()
        modules += [[] for _ in range(self.model_.facts["modules"])]
        for column in np.argsort(-self.connectivity_, kind="stable"):
            if self.module_[column] >= 0:
                modules[self.module_[column]].append(keys[column])
        return modules

    def _shown(self, data: Any, color: Any, saliency: Any) -> Shown:
        maps = None if saliency is None else Table.of(self._as_maps(saliency))
        if data is None and color is not None and not isinstance(color, str):
            keys = self._column_keys()
            if hasattr(color, "iloc") and color.index.is_unique and set(keys) <= set(color.index):
                color = color.loc[keys]
            if len(color) != self.n_features_in_:
                raise ValueError(
                    f"color has {len(color)} values; give one for each of the "
                    f"{self.n_features_in_} columns, or one for each row with data"
                )
            columns = Table.of(np.zeros((len(color), 1)))
            columns.add_label("color", color, "color")
            return Shown(saliency=maps, column_labels=columns)
        shown = Shown.of(
            self, lambda rows: self._in_fitted_order(self._table(rows, 0)), data, color
        )
        return replace(shown, saliency=maps)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """A name for each pixel of `data_format="flat"`, as "pixel_2_3"."""
        cells = np.ndindex(self._image_shape())
        return np.array(["_".join(map(str, ("pixel", *cell))) for cell in cells], object)

    def rewire(self, recording: Any) -> Any:
        """A copy of the MNE Raw or SpikeInterface recording that was fitted or checked, with each
        channel at the position that was found for it, and the dead ones marked as bad."""
        check_is_fitted(self)
        known = Recording.of(recording)
        if known is None or self.site_ is None:
            raise ValueError("rewire needs a recording, and a layout of its own positions")
        channels = self.model_.get("input_column")
        channels = np.arange(self.n_features_in_) if channels is None else channels
        dead = channels[np.isin(self.status_, ["constant", "noise", "missing"])]
        return known.rewired(channels, self.site_, self.positions_, dead.tolist())

    def _write(self, writer: str, path: FilePath) -> None:
        check_is_fitted(self)
        model = self.model_
        run(lambda context: context.call(writer, model.handle, os.fsencode(path)))

    def save_positions(self, path: FilePath) -> None:
        """Writes the table of `retino fit --positions`."""
        self._write("positions_write", path)

    def save_edges(self, path: FilePath) -> None:
        """Writes a free layout's edges, as .csv or .npy."""
        self._write("edges_write", path)

    def save_probe(self, path: FilePath) -> None:
        """Writes probeinterface's JSON."""
        self._write("probe_write", path)

    def save_kilosort(self, path: FilePath) -> None:
        """Writes a probe for Kilosort, as JSON or, if the path ends in .mat, as a chanMap.mat."""
        self._write("kilosort_write", path)
