"""Estimators for Dask arrays and data frames. docs/python.md gives their costs.

Tasks take and give bytes, and change none of their inputs, so Dask may run one again after a worker
is lost. Each uses one thread.
"""

import copy
import ctypes as c
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import dask.array as da
import numpy as np
from dask.base import compute
from dask.delayed import delayed
from sklearn.utils.validation import check_is_fitted

from . import checking, layout, som
from ._labels import find_clocks
from ._library import Array, lib
from ._missing import Missing
from ._model import Model
from ._moments import Moments
from ._table import Table, frame_keys, frame_names
from ._work import Context, run, warn
from .manifold import Isomap, LocallyLinearEmbedding
from .neighbor_embedding import TSNE, UMAP
from .scaling import ClassicalMDS
from .spectral import SpectralEmbedding

__all__ = [
    "SOM",
    "TSNE",
    "UMAP",
    "ClassicalMDS",
    "GridLayout",
    "Isomap",
    "LocallyLinearEmbedding",
    "SpectralEmbedding",
    "check_each",
    "sample",
    "transform",
]

_BRANCHES = 4
_COLUMNS_PER_SEARCH = 2048
_MOST_SEARCHES = 256


@dataclass
class _Rows:
    """A collection in blocks of whole rows."""

    array: Any
    names: list[str] | None

    @classmethod
    def of(cls, data: Any, names: Any = None, *, counted: bool = True) -> "_Rows":
        """Counting the rows of a data frame reads it."""
        names = frame_names(data) if names is None else [*map(str, names)]
        if hasattr(data, "to_dask_array"):
            Table.of(data._meta, least_rows=0)  # names a column that holds no numbers
            is_plain = all(isinstance(dtype, np.dtype) for dtype in data.dtypes)
            common = np.result_type(*data.dtypes) if is_plain else np.float64
            data = data.astype(common).to_dask_array(lengths=counted or None)
        array = da.asarray(data)
        if array.ndim < 2:
            raise ValueError(f"the table needs rows and columns, but has the shape {array.shape}")
        if np.isnan(array.shape[0 if counted else 1 :]).any():
            array = array.copy().compute_chunk_sizes()
        return cls(array.rechunk(dict.fromkeys(range(1, array.ndim), -1)), names)

    def each_block(self, work: Callable[..., Any], *arguments: Any) -> list[Any]:
        """A task of work(block, its first row, *arguments) for each block that has rows.

        The same task makes the block. One that waited as a result of its own would fill a worker's
        memory, and Dask pauses such a worker, with the task that could free it.
        """
        sizes = self.array.chunks[0]
        if not sum(sizes):
            raise ValueError("the table has no rows")
        firsts = (np.cumsum(sizes) - sizes).tolist()
        tasks = da.map_blocks(
            partial(_work_on_block, work, firsts), self.array, *arguments, meta=self.array._meta
        )
        return [task for task, size in zip(tasks.to_delayed().ravel(), sizes, strict=True) if size]

    def take(self, rows: Array) -> Array:
        """The rows with those rising numbers."""
        return np.concatenate(compute(*self.each_block(_take_rows, delayed(rows))))


def _work_on_block(
    work: Callable[..., Any], firsts: list[int], block: Any, *arguments: Any, block_id: Any = None
) -> Any:
    return work(block, firsts[block_id[0]], *arguments)


def _take_rows(block: Any, first_row: int, rows: Array) -> Any:
    own = rows[np.searchsorted(rows, first_row) : np.searchsorted(rows, first_row + len(block))]
    return getattr(block, "iloc", block)[own - first_row]


def sample(X: Any, count: int) -> Any:
    """At most `count` random rows of the Dask array or data frame `X`, in memory."""
    is_frame = hasattr(X, "to_dask_array")
    table = None if is_frame else _Rows.of(X)
    sizes = np.array(table.array.chunks[0] if table else X.map_partitions(len).compute())
    if sizes.sum() <= count:
        return X.compute()
    warn(f"fitted a sample of {count:,} of the {sizes.sum():,} rows; transform places them all")
    rows = np.sort(np.random.default_rng(0).choice(sizes.sum(), count, replace=False))
    if table:
        return table.take(rows)
    firsts = np.cumsum(sizes) - sizes

    def take(part: Any, partition_info: Any = None) -> Any:
        return _take_rows(part, firsts[partition_info["number"]], rows)

    return X.map_partitions(take, meta=X._meta).compute()


def _table(block: Any, names: list[str] | None, missing: Missing | None = None) -> Table:
    return replace(Table.of(block, least_rows=0).with_names(names), missing=missing)


def _reduce(merge: Callable[..., Any], parts: list[Any]) -> Any:
    while len(parts) > 1:
        starts = range(0, len(parts), _BRANCHES)
        parts = [delayed(merge)(*parts[start : start + _BRANCHES]) for start in starts]
    return parts[0]


@dataclass(frozen=True)
class _Gathering:
    """The tasks that turn blocks into one table's moments."""

    kind: str
    options: dict[str, Any]
    names: list[str] | None
    memory: int | None
    missing: Missing | None

    def of_block(self, block: Any, first_row: int) -> bytes:
        def job(context: Context) -> bytes:
            moments = Moments.empty(context, self.kind, self.options)
            moments.add(context, _table(block, self.names, self.missing), first_row)
            return moments.pack()

        return run(job, memory=self.memory)

    def merge(self, first: bytes, *others: bytes) -> bytes:
        def job(context: Context) -> bytes:
            moments = Moments.unpack(context, first)
            for other in others:
                moments.merge(context, Moments.unpack(context, other))
            return moments.pack()

        return run(job, memory=self.memory)

    def graph(self, rows: _Rows) -> Any:
        return _reduce(self.merge, rows.each_block(self.of_block))


def _gather(estimator: Any, kind: str, options: dict[str, Any], rows: _Rows) -> tuple[Moments, Any]:
    """The table's moments, and their bytes on the workers. Fill values cost a second pass."""
    stated = Missing.stated(estimator.missing)

    def gather(missing: Missing | None) -> tuple[Moments, Any]:
        tasks = _Gathering(kind, options, rows.names, estimator.memory, missing)
        packed = tasks.graph(rows).persist()
        data = packed.compute()
        moments = run(lambda context: Moments.unpack(context, data), memory=estimator.memory)
        run(lambda context: moments.set_missing(context, missing))
        return moments, packed

    moments, packed = gather(stated)
    if stated:
        return moments, packed
    columns = int(np.prod(rows.array.shape[1:]))
    found = run(lambda context: moments.find_missing(context, columns), estimator.n_jobs)
    return gather(found) if found else (moments, packed)


def _without_clocks(X: Any, keep: Any) -> tuple[Any, list[str]]:
    clocks = find_clocks(X, keep)
    return X.drop(columns=clocks) if clocks else X, clocks


def _search_partners(packed: bytes, part: int, parts: int) -> Array:
    def job(context: Context) -> Array:
        moments = Moments.unpack(context, packed)
        lists = np.empty(lib.retino_partners_size(moments.handle), np.uint8)
        context.call("partners_search", moments.handle, part, parts, lists.ctypes.data)
        return lists

    return run(job)


def _merge_partners(first: Array, *others: Array) -> Array:
    lists = first.copy()
    for other in map(np.copy, others):  # a copy is aligned, as a received buffer need not be
        lib.retino_partners_merge(lists.ctypes.data, other.ctypes.data, lists.size)
    return lists


def _sum_block(block: Any, _: int, model: Model, names: list[str] | None) -> Array:
    sums, table = np.zeros(lib.retino_som_sums_count(model.handle)), _table(block, names)
    run(
        lambda context: context.call(
            "som_add", model.handle, table.source(context), sums.ctypes.data
        )
    )
    return sums


def _add_up(*sums: Array) -> Array:
    return sum(sums[1:], sums[0])


def _map_block(block: Any, estimator: Any, method: str, names: list[str] | None) -> Array:
    return np.asarray(getattr(estimator, method)(_table(block, names)))


def transform(estimator: Any, X: Any, feature_names: Any = None) -> Any:
    """Applies any fitted `estimator` of retino to `X`, block by block, as a lazy Dask array.
    `feature_names` names an array's columns."""
    return _map_rows(estimator, "transform", X, feature_names)


def _map_rows(estimator: Any, method: str, X: Any, feature_names: Any = None) -> Any:
    check_is_fitted(estimator)
    if clocks := set(vars(estimator).get("_clocks_", ())) & set(frame_names(X) or ()):
        X = X.drop(columns=list(clocks))
    if order := estimator._order_of(frame_keys(X), frame_names(X)):
        X = X.iloc[:, order]
    estimator._warn_of_changes()
    rows, sent = (
        _Rows.of(X, feature_names, counted=False),
        copy.copy(estimator).set_params(n_jobs=1),
    )
    # This leaves behind what only a fit needs.
    sent._adopt(estimator.model_)._restore(estimator._attributes())
    if vars(sent).get("_keys_"):
        rows.names = None
    empty = np.empty((0, *rows.array.shape[1:]), rows.array.dtype)
    meta = _map_block(empty, sent, method, rows.names)
    return da.map_blocks(
        _map_block,
        rows.array,
        delayed(sent, traverse=False),
        method,
        rows.names,
        drop_axis=range(1, rows.array.ndim),
        new_axis=range(1, meta.ndim),
        chunks=(rows.array.chunks[0], *meta.shape[1:]),
        meta=meta,
    )


class GridLayout(layout.GridLayout):
    """`retino.GridLayout`, with its parameters, for a Dask array or data frame.

    Examples
    --------
    >>> import dask.array as da
    >>> from sklearn.datasets import load_digits
    >>> rows = da.from_array(load_digits().data, chunks=(500, -1))
    >>> GridLayout((8, 8)).fit(rows).transform(rows).compute().shape
    (1797, 8, 8)
    """

    def fit(self, X: Any, y: Any = None, *, feature_names: Any = None) -> Self:
        """Workers read the rows and share any comparison of all pairs; the caller lays out."""
        X, clocks = _without_clocks(X, self.keep)
        rows, options = _Rows.of(X, feature_names), self._options()
        moments, packed = _gather(self, "layout", options, rows)
        is_worth = c.c_bool()
        trial = ("partners_worth_sharing", moments.handle, c.byref(is_worth))
        run(lambda context: context.call(*trial), self.n_jobs, self.memory)
        if is_worth:
            size = lib.retino_partners_size(moments.handle)
            columns = int(np.prod(rows.array.shape[1:]))
            parts = min(columns // _COLUMNS_PER_SEARCH + 1, _MOST_SEARCHES)
            searches = [delayed(_search_partners)(packed, part, parts) for part in range(parts)]
            lists = np.copy(_reduce(_merge_partners, searches).compute())
            given = (moments.handle, lists.ctypes.data, size)
            run(lambda context: context.call("moments_set_partners", *given))
        return self._adopt_fit(self._search(moments, options), frame_keys(X), clocks)


class SOM(som.SOM):
    """`retino.SOM`, with its parameters, for a Dask array or data frame.

    Examples
    --------
    >>> import dask.array as da
    >>> rows = da.random.default_rng(0).random((1000, 4), chunks=(250, -1))
    >>> SOM((4, 4)).fit(rows).predict(rows).compute().shape
    (1000,)
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Batch training, with a pass of the workers for each epoch that needs all the rows."""
        if self.online:
            raise ValueError("online training takes the rows one by one; use retino.SOM for it")
        X, clocks = _without_clocks(X, self.keep)
        rows, options = _Rows.of(X), self._options()
        moments, _ = _gather(self, "som", options, rows)

        def start(context: Context) -> Model:
            return Model(context, "som_start", moments.handle, context.options("som", options))

        model = self._train_on_sample(run(start, self.n_jobs, self.memory), rows)
        while "quantization_error" not in model.facts:
            sent = delayed(model, traverse=False)
            parts = rows.each_block(_sum_block, sent, rows.names)
            model = self._step(model, np.copy(_reduce(_add_up, parts).compute()))
        return self._adopt_fit(model, frame_keys(X), clocks)

    def _train_on_sample(self, model: Model, rows: _Rows) -> Model:
        chosen = np.empty(lib.retino_som_sample(model.handle, None), np.int64)
        if not len(chosen):
            return model
        lib.retino_som_sample(model.handle, chosen.ctypes.data)
        values = rows.take(chosen)
        while lib.retino_som_sample(model.handle, None):
            model = self._step(model, _sum_block(values, 0, model, rows.names))
        return model

    def _step(self, model: Model, sums: Array) -> Model:
        given = (model.handle, sums.ctypes.data_as(c.c_void_p))
        return run(lambda context: Model(context, "som_step", *given), self.n_jobs)


def check_each(inputs: Any, map: Any = None, **options: Any) -> list[dict[str, Any]]:
    """`retino.check_each`, with its `inputs`, `map` and `options`, and a task for each recording.
    The workers must see the same paths."""
    tasks = (
        delayed(partial(checking.summarise_check, *each, map, {"n_jobs": 1} | options))()
        for each in checking.list_recordings(inputs)
    )
    return list(compute(*tasks))
