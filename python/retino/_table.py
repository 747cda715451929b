"""A user's table as a row source, and a row source as an array."""

import ctypes as c
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from ._labels import Labels, as_text, find_clocks, holds_numbers, is_anndata, row_names
from ._library import TYPES, Array, Handle, RowReader, Shape, lib, view
from ._missing import Missing
from ._places import Places, Probes
from ._recordings import Recording
from ._work import Context

_BLOCK_BYTES = 1 << 22


def texts(values: Sequence[object]) -> c.Array[c.c_char_p]:
    return (c.c_char_p * len(values))(*(str(value).encode() for value in values))


def frame_names(data: Any) -> list[str] | None:
    """As in scikit-learn, a data frame has names only when all of them are text."""
    names = list(getattr(data, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def frame_keys(data: Any) -> list[object] | None:
    """What a data frame's columns go by, such as numbers, where they have no names."""
    return None if frame_names(data) else list(getattr(data, "columns", ())) or None


def _frame_values(frame: Any) -> Any:
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "biufc" and not holds_numbers(frame.iloc[:, place]):
            raise ValueError(
                f"column {frame.columns[place]!r} holds {dtype}, not numbers; drop it, make it the "
                "index, or give it to a GridLayout's categories"
            )
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iufc" for dtype in frame.dtypes):
        return frame.to_numpy()
    return frame


def _layer_of(cells: Any, layer: str | None) -> tuple[Any, list[str]]:
    """An AnnData's matrix, and the names of its columns."""
    owner = cells.raw if layer == "raw" and layer not in cells.layers else cells
    is_main = layer in (None, "X", "raw") and layer not in cells.layers
    values = getattr(owner, "X", None) if is_main else cells.layers.get(layer)
    if values is None:
        held = {"X": cells.X, "raw": cells.raw, **cells.layers}
        names = [name for name, each in held.items() if name and each is not None]
        raise ValueError(f"the AnnData has no layer {layer or 'X'!r}, only {names}")
    # A file that is backed on disk.
    values = values.to_memory() if hasattr(values, "to_memory") else values
    return values, [*map(str, owner.var_names)]


def _read_in_pieces(context: Context, recording: Recording, source: Handle) -> None:
    def read(_: object, first: int, count: int, address: int) -> bool:
        try:
            rows = view(address, recording.dtype, (count, len(recording.kept)))
            rows[:] = recording.read(first, first + count)
        except BaseException as error:  # ctypes would only print it
            context.callback_error = error
            return False
        return True

    source.borrowed.append(reader := RowReader(read))
    kind = TYPES.index(recording.dtype)
    context.call("source_from_reader", reader, None, kind, *recording.shape, source.out)
    lib.retino_source_set_rate(source, recording.rate)
    if len(recording.kept) < len(recording.names):
        numbers, names = recording.kept.astype(np.int32), texts(recording.names)
        context.call("source_set_input_columns", source, numbers.ctypes.data, len(names), names)
    if recording.probes:
        places = Places("the recording's positions", Probes(recording.probes))(context)
        source.borrowed.append(places)
        lib.retino_source_set_places(source, places)


@dataclass
class Table:
    values: Any
    row_shape: tuple[int, ...]
    names: list[str] | None = None
    labels: Labels = field(default_factory=dict)
    keys: list[object] | None = None
    missing: Missing | None = None
    clocks: list[str] = field(default_factory=list)  # the columns that were made labels

    @classmethod
    def of(
        cls,
        data: Any,
        least_rows: int = 1,
        with_index: bool = False,
        layer: str | None = None,
        use_rep: str | None = None,
    ) -> "Table":
        """Copies only what the library cannot read as it lies."""
        if isinstance(data, Table):
            return data
        if recording := Recording.of(data):
            recording.note_set_aside()
            return cls(recording, recording.shape[1:], [recording.names[i] for i in recording.kept])
        labels = row_names(data) if with_index else {}
        if is_anndata(data) and use_rep not in (None, "X"):
            if layer is not None or use_rep not in data.obsm:
                raise ValueError(
                    f"use_rep must be one of {list(data.obsm)}, and goes with no layer"
                )
            return replace(cls.of(data.obsm[use_rep], least_rows), labels=labels)
        if is_anndata(data):
            values, genes = _layer_of(data, layer)
            return replace(cls.of(values, least_rows), names=genes, labels=labels)
        if layer is not None:
            raise ValueError(f"layer goes with an AnnData, not with a {type(data).__name__}")
        names, keys = frame_names(data), frame_keys(data)
        if hasattr(data, "iloc") and data.ndim == 2:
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
        return cls(values, row_shape, names, labels, keys)

    @classmethod
    def to_fit(
        cls,
        data: Any,
        keep: Any,
        missing: Any,
        least_rows: int = 1,
        with_index: bool = False,
        layer: str | None = None,
    ) -> "Table":
        """As the command reads a file: without clocks and identifiers, and with its fill values."""
        clocks = find_clocks(data, keep)
        table = cls.of(data.drop(columns=clocks) if clocks else data, least_rows, with_index, layer)
        labels = table.labels | {name: [*map(as_text, data[name])] for name in clocks if with_index}
        return replace(table, labels=labels, missing=Missing.stated(missing), clocks=clocks)

    def without_bad_spans(self) -> "Table":
        if not isinstance(self.values, Recording):
            return self
        return replace(self, values=self.values.without_bad_spans())

    def without(self, names: list[str]) -> "Table":
        if not self.names or not set(names) & set(self.names):
            return self
        kept = [place for place, name in enumerate(self.names) if name not in names]
        names = [self.names[place] for place in kept]
        return replace(self, values=self.values[:, kept], row_shape=(len(kept),), names=names)

    @property
    def rows(self) -> int:
        return int(self.values.shape[0])

    @property
    def columns(self) -> int:
        return int(self.values.shape[1])

    def with_names(self, names: Any) -> "Table":
        if names is None:
            return self
        if isinstance(names, str) or len(names) != self.columns:
            raise ValueError(
                f"feature_names must list a name for each of the {self.columns} columns"
            )
        return replace(self, names=[*map(str, names)], keys=None)

    def add_label(self, fallback: str, values: Any, parameter: str) -> str:
        """Gives its name, which is that of a series."""
        if len(values) != self.rows:
            raise ValueError(f"{parameter} has {len(values)} values, but data has {self.rows} rows")
        name = str(getattr(values, "name", None) or fallback)
        plain = values.tolist() if hasattr(values, "tolist") else values
        self.labels = self.labels | {name: [*map(as_text, plain)]}
        return name

    def _borrow(self, context: Context, source: Handle) -> None:
        values, kind = self.values, TYPES.index(self.values.dtype)
        if isinstance(values, Recording):
            _read_in_pieces(context, values, source)
            return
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
        if self.missing is None:
            return source
        blanked = Handle(lib.retino_source_free)
        blanked.borrowed.append(source)
        context.call("source_with_missing", source, self.missing.pointer(), blanked.out)
        return blanked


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
