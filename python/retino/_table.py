"""A user's table as a row source, and a row source as an array."""

import ctypes as c
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from ._library import TYPES, Array, Handle, Shape, lib, view
from ._work import Context

_BLOCK_BYTES = 1 << 22


def texts(values: Sequence[object]) -> c.Array[c.c_char_p]:
    return (c.c_char_p * len(values))(*(str(value).encode() for value in values))


def frame_names(data: Any) -> list[str] | None:
    """As in scikit-learn, a data frame has names only when all of them are text."""
    names = list(getattr(data, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def _frame_values(frame: Any) -> Any:
    for name, dtype in zip(frame.columns, frame.dtypes, strict=True):
        if dtype.kind not in "biufc" and (dtype != np.dtype(object) or _has_text(frame[name])):
            raise ValueError(
                f"column {name!r} holds {dtype}, not numbers; drop it, or make it the index"
            )
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iufc" for dtype in frame.dtypes):
        return frame.to_numpy()
    return frame


def _has_text(column: Any) -> bool:
    return any(isinstance(value, str) for value in column)


@dataclass
class Table:
    values: Any
    row_shape: tuple[int, ...]
    names: list[str] | None = None
    labels: dict[str, Sequence[object]] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Any, least_rows: int = 1, with_index: bool = False) -> "Table":
        """Copies only what the library cannot read as it lies."""
        if isinstance(data, Table):
            return data
        names = frame_names(data)
        labels: dict[str, Sequence[object]] = {}
        if hasattr(data, "iloc") and data.ndim == 2:
            if with_index and type(data.index).__name__ != "RangeIndex":
                labels[str(data.index.name or "name")] = list(data.index)
            data = _frame_values(data)
        if np.ma.is_masked(data):
            data = data.astype(np.result_type(data.dtype, np.float32)).filled(np.nan)
        values = check_array(
            data,
            accept_sparse="csr",
            ensure_all_finite=False,
            allow_nd=True,
            ensure_min_samples=least_rows,
        )
        if values.dtype not in TYPES:
            native = values.dtype.newbyteorder("=")
            values = values.astype(native if native in TYPES else np.float64)
        row_shape = values.shape[1:]
        if values.ndim > 2:
            values = values.reshape(len(values), int(np.prod(row_shape)))
        return cls(values, row_shape, names, labels)

    @property
    def rows(self) -> int:
        return int(self.values.shape[0])

    @property
    def columns(self) -> int:
        return int(self.values.shape[1])

    def _borrow(self, context: Context, source: Handle) -> None:
        values, kind = self.values, TYPES.index(self.values.dtype)
        if not sparse.issparse(values):
            source.borrowed.append(values)
            layout = (*values.shape, *values.strides)
            context.call("source_from_strided", values.ctypes.data, kind, *layout, source.out)
            return
        index_type = np.result_type(values.indices, values.indptr)
        data = np.ascontiguousarray(values.data)
        indices = np.ascontiguousarray(values.indices, index_type)
        starts = np.ascontiguousarray(values.indptr, index_type)
        source.borrowed += [data, indices, starts]
        index = (indices.ctypes.data, starts.ctypes.data, TYPES.index(index_type))
        sizes = (values.nnz, *values.shape)
        context.call("source_from_csr", data.ctypes.data, kind, *index, *sizes, source.out)

    def source(self, context: Context) -> Handle:
        source = Handle(lib.retino_source_free)
        self._borrow(context, source)
        if 1 < len(self.row_shape) <= 8:
            shape = Shape(len(self.row_shape), self.row_shape)
            context.call("source_set_row_shape", source, c.byref(shape))
        if self.names:
            context.call("source_set_column_names", source, texts(self.names))
        if self.labels:
            by_row = [label for row in zip(*self.labels.values(), strict=True) for label in row]
            names = texts(list(self.labels))
            context.call("source_set_labels", source, names, len(names), texts(by_row))
        return source


def read_rows(context: Context, source: Handle, rows: int) -> Array:
    shape = lib.retino_source_row_shape(source).as_tuple()
    result = np.empty((rows, *shape), TYPES[lib.retino_source_type(source)])
    step = max(_BLOCK_BYTES // max(result[:1].nbytes, 1), 1)
    block, count, done = c.c_void_p(), c.c_int64(), 0
    while True:
        context.call("source_read", source, step, c.byref(block), c.byref(count))
        if count.value == 0:
            return result
        result[done : done + count.value] = view(block.value, result.dtype, (count.value, *shape))
        done += count.value
