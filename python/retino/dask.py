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
from dask.base import compute, is_dask_collection
from dask.delayed import delayed
from sklearn.utils.validation import check_is_fitted

from . import checking, layout, som
from ._labels import find_clocks
from ._library import Array, lib
from ._missing import Missing
from ._model import Model
from ._moments import Moments
from ._table import Table, frame_keys, frame_names
from ._work import Context, run

__all__ = ["SOM", "GridLayout", "check_each", "transform"]

_BRANCHES = 4
_COLUMNS_PER_SEARCH = 2048
_MOST_SEARCHES = 256


@dataclass
class _Rows:
    """A collection in blocks of whole rows."""

    array: Any
    names: list[str] | None

    @classmethod
    def of(cls, data: Any, names: Any = None) -> "_Rows":
        names = frame_names(data) if names is None else [*map(str, names)]
        if hasattr(data, "to_dask_array"):
            Table.of(data._meta, least_rows=0)  # names a column that holds no numbers
            is_plain = all(isinstance(dtype, np.dtype) for dtype in data.dtypes)
            common = np.result_type(*data.dtypes) if is_plain else np.float64
            data = data.astype(common).to_dask_array(lengths=True)
        array = da.asarray(data)
        if array.ndim < 2:
            raise ValueError(f"the table needs rows and columns, but has the shape {array.shape}")
        if np.isnan(array.shape).any():
            array = array.copy().compute_chunk_sizes()
        return cls(array.rechunk(dict.fromkeys(range(1, array.ndim), -1)), names)

    def blocks(self) -> list[tuple[Any, int]]:
        """Those that have rows, each with the index of its first."""
        sizes = self.array.chunks[0]
        blocks = zip(self.array.to_delayed().ravel(), np.cumsum(sizes), sizes, strict=True)
        if not sum(sizes):
            raise ValueError("the table has no rows")
        return [(block, int(end - size)) for block, end, size in blocks if size]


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
        return _reduce(self.merge, [delayed(self.of_block)(*block) for block in rows.blocks()])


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


def _sum_block(model: Model, block: Any, names: list[str] | None) -> Array:
    sums, table = np.zeros(lib.retino_som_sums_count(model.handle)), _table(block, names)
    run(
        lambda context: context.call(
            "som_add", model.handle, table.source(context), sums.ctypes.data
        )
    )
    return sums


def _add_up(*sums: Array) -> Array:
    return sum(sums[1:], sums[0])


def _transform_block(block: Any, estimator: Any, names: list[str] | None) -> Array:
    return np.asarray(estimator.transform(_table(block, names)))


def transform(estimator: Any, X: Any, feature_names: Any = None) -> Any:
    """Any fitted estimator of retino, block by block, as a lazy Dask array."""
    check_is_fitted(estimator)
    if clocks := set(vars(estimator).get("_clocks_", ())) & set(frame_names(X) or ()):
        X = X.drop(columns=list(clocks))
    if order := estimator._order_of(frame_keys(X), frame_names(X)):
        X = X.iloc[:, order]
    estimator._warn_of_changes()
    rows, sent = _Rows.of(X, feature_names), copy.copy(estimator).set_params(n_jobs=1)
    # This leaves behind what only a fit needs.
    sent._adopt(estimator.model_)._restore(estimator._attributes())
    if vars(sent).get("_keys_"):
        rows.names = None
    empty = np.empty((0, *rows.array.shape[1:]), rows.array.dtype)
    meta = _transform_block(empty, sent, rows.names)
    return da.map_blocks(
        _transform_block,
        rows.array,
        delayed(sent, traverse=False),
        rows.names,
        drop_axis=range(1, rows.array.ndim),
        new_axis=range(1, meta.ndim),
        chunks=(rows.array.chunks[0], *meta.shape[1:]),
        meta=meta,
    )


class GridLayout(layout.GridLayout):
    """Workers read the rows and share any comparison of all pairs; the caller lays out."""

    def fit(self, X: Any, y: Any = None, *, feature_names: Any = None) -> Self:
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

    def transform(self, X: Any, *, feature_names: Any = None) -> Any:
        if not is_dask_collection(X):
            return super().transform(X, feature_names=feature_names)
        return transform(self, X, feature_names)


class SOM(som.SOM):
    """Batch training, with one pass of the workers over the rows per epoch."""

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.online:
            raise ValueError("online training takes the rows one by one; use retino.SOM for it")
        X, clocks = _without_clocks(X, self.keep)
        rows, options = _Rows.of(X), self._options()
        moments, _ = _gather(self, "som", options, rows)

        def start(context: Context) -> Model:
            return Model(context, "som_start", moments.handle, context.options("som", options))

        model, blocks = run(start, self.n_jobs, self.memory), rows.blocks()
        while "quantization_error" not in model.facts:
            sent = delayed(model, traverse=False)
            parts = [delayed(_sum_block)(sent, block, rows.names) for block, _ in blocks]
            model = self._step(model, np.copy(_reduce(_add_up, parts).compute()))
        return self._adopt_fit(model, frame_keys(X), clocks)

    def _step(self, model: Model, sums: Array) -> Model:
        given = (model.handle, sums.ctypes.data_as(c.c_void_p))
        return run(lambda context: Model(context, "som_step", *given), self.n_jobs)

    def transform(self, X: Any) -> Any:
        return transform(self, X) if is_dask_collection(X) else super().transform(X)


def check_each(inputs: Any, map: Any = None, **options: Any) -> list[dict[str, Any]]:
    """`retino.check_each`, with a task for each recording. The workers must see the same paths."""
    tasks = (
        delayed(partial(checking.summarise_check, *each, map, {"n_jobs": 1} | options))()
        for each in checking.list_recordings(inputs)
    )
    return list(compute(*tasks))
