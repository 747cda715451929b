"""Tables as images."""

import os
import threading
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ._base import Estimator, seed_of
from ._library import Array, lib
from ._model import FilePath, Model
from ._moments import Moments
from ._places import Places
from ._recordings import Recording
from ._table import Table
from ._work import Context, run, warn

_FORMATS = (None, "channels_first", "channels_last", "flat")
_ARRAYS = ("cells", "positions", "confidence", "channel", "site", "edge_index")
_FACTS = ("structure", "dimension", "agreement", "advice", "symmetries", "view", "topology")
_FITTED = {name + "_" for name in ("model", "shape", "status", "eigenvalues", *_ARRAYS, *_FACTS)}

# Kept apart from the estimators, as a lock can be neither pickled nor copied.
_locks: "WeakKeyDictionary[Estimator, threading.RLock]" = WeakKeyDictionary()


class GridLayout(Estimator):
    """Finds where each column lies, and draws rows as images.

    The parameters are the options of `retino fit` and `retino apply`; see docs/layouts.md.

    Parameters
    ----------
    shape : int, tuple of int or "free", optional
        The images' size. It is inferred when not given.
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
    edge_index_ : array of (2, edges)
        Of a free layout: each column, and its `n_neighbors` nearest.
    shape_, structure_, dimension_, eigenvalues_, agreement_, advice_, symmetries_, view_
        The verdict.
    topology_ : str or None
        What the table is, where it is not one flat sheet: "cylinder", "pieces" and so on.
    """

    # For an estimator that was pickled before it had these.
    all_rows = log_values = False
    views = "auto"
    band_low = band_high = whiten = rate = 0.0

    def __init__(
        self,
        shape: int | tuple[int, ...] | str | None = None,
        *,
        method: str = "grid",
        hex: bool = False,
        channels: int = 1,
        n_components: int | None = None,
        sites: Any = None,
        anchors: Any = None,
        remove_common: bool = False,
        remove_drift: bool = False,
        drift_rows: int = 100,
        all_rows: bool = False,
        views: str = "auto",
        band_low: float = 0.0,
        band_high: float = 0.0,
        log_values: bool = False,
        whiten: float = 0.0,
        rate: float = 0.0,
        effort: str = "auto",
        scale: str | None = None,
        flip: bool = False,
        share: bool = False,
        min_shared: int | None = None,
        n_neighbors: int = 4,
        delta: float = 0.15,
        gamma: float = 3.0,
        radius: float = 2.0,
        render: str = "auto",
        fill: str | None = None,
        empty: float = 0.0,
        data_format: str | None = None,
        random_state: Any = None,
        memory: int | None = None,
        n_jobs: int | None = None,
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
        same = "shape method effort scale flip share min_shared delta gamma radius".split()
        same += "hex channels remove_common remove_drift drift_rows all_rows".split()
        same += "views band_low band_high log_values whiten rate".split()
        options = {name: getattr(self, name) for name in same}
        for role in ("sites", "anchors"):
            if (given := getattr(self, role)) is not None:
                options[role] = Places(role, given, self.sites is not None)
        seed = seed_of(self.random_state)
        is_free = "free" in (str(self.shape).lower(), self.method)
        if self.n_components is not None and not is_free:
            warn('n_components is ignored, as it goes with shape="free"; give a lattice its shape')
        options["dims"] = self.n_components if is_free else None
        return options | {"neighbors": self.n_neighbors, "seed": seed}

    def _adopt(self, model: Model) -> Self:
        super()._adopt(model)
        self.__dict__.update({name + "_": model.get(name) for name in _ARRAYS})
        self.__dict__.update({name + "_": model.facts.get(name) for name in _FACTS})
        self.shape_ = tuple(model.facts["shape"])
        self.eigenvalues_ = np.array(model.facts.get("eigenvalues", []))
        self.status_ = np.array(
            [lib.retino_column_status_name(code).decode() for code in model["status"].tolist()]
        )
        return self

    def _search(self, moments: Moments, options: dict[str, Any]) -> Model:
        def job(context: Context) -> Model:
            chosen = context.options("layout", options)
            return Model(context, "layout_fit_moments", moments.handle, chosen)

        return run(job, self.n_jobs, self.memory)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Reads the rows once; of a million or more, only stretches, unless `all_rows` is set.
        An array with more than two axes has one row per example. X may also be an MNE Raw or a
        SpikeInterface recording."""
        table, options = Table.of(X, least_rows=2), self._options()

        def job(context: Context) -> Model:
            chosen = context.options("layout", options)
            return Model(context, "layout_fit", table.source(context), chosen)

        return self._adopt_fit(run(job, self.n_jobs, self.memory), table.keys)

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Adds rows. The search waits until a result is asked for, and gives what one `fit` on all
        the rows of the batches would. A batch that is refused leaves the earlier ones as they were.
        Calls from several threads take turns."""
        table = Table.of(X)
        with self._lock():
            self._add_batch(table)
        return self

    def _add_batch(self, table: Table) -> None:
        state, keys = vars(self), table.keys
        if "_moments_" in state:
            table, keys = self._in_fitted_order(table), state.get("_keys_")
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
        self._moments_, self._keys_ = (moments, options), keys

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
        self._adopt_fit(model, vars(self).get("_keys_"))
        self._moments_ = pending

    def transform(self, X: Any) -> Array:
        """Images. Named columns are matched by name, in any order."""
        images = self._apply(X, {"render": self.render, "fill": self.fill, "empty": self.empty})
        if self.data_format == "flat":
            return images.reshape(len(images), int(np.prod(images.shape[1:])))
        if self.data_format is None:
            return images
        images = images[..., None] if self.channel_ is None else images
        is_first = self.data_format == "channels_first"
        return np.ascontiguousarray(np.moveaxis(images, -1, 1)) if is_first else images

    def _image_shape(self) -> tuple[int, ...]:
        check_is_fitted(self)
        return self.shape_ + (() if self.channel_ is None else (self.model_.facts["channels"],))

    def _as_drawn(self, images: Any) -> Array:
        """Undoes `data_format`, and gives a single image an axis of rows."""
        given, shape = np.asarray(images), self._image_shape()
        forms = (given.shape[1:], given.shape)
        first = (shape[-1], *shape[:-1])
        if self.channel_ is not None and self.data_format == "channels_first" and first in forms:
            return np.moveaxis(given.reshape(-1, *first), 1, -1)
        for form in (shape, (1, *shape), (*shape, 1), (int(np.prod(shape)),)):
            if form in forms:
                return given.reshape(-1, *shape)
        raise ValueError(f"the images have the shape {given.shape}, but the layout is {shape}")

    def inverse_transform(self, X: Any) -> Array:
        """The table again, bit for bit where `transform` only moved values."""
        table = Table.of(self._as_drawn(X), least_rows=0)
        return self.model_.apply(table, {"inverse": True, "render": self.render}, self.n_jobs)

    def column_scores(self, saliency: Any) -> dict[Any, float]:
        """The value of a saliency map at each column's cell, by name (or number), largest first.

        Several maps are averaged. A column without a cell is left out.
        """
        mean = self._as_drawn(saliency).mean(0, np.float64)
        placed = np.flatnonzero(self.cells_[:, 0] >= 0)
        channel = () if self.channel_ is None else (self.channel_[placed],)
        scores = mean[(*self.cells_[placed].T, *channel)]
        names = getattr(self, "feature_names_in_", np.arange(self.n_features_in_))[placed]
        order = np.argsort(-scores, kind="stable")
        return dict(zip(names[order].tolist(), scores[order].tolist(), strict=True))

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
