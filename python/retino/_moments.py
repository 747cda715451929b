"""What a fit needs of a table's rows, gathered in parts."""

import ctypes as c
import threading
from collections.abc import Mapping
from typing import Any

from ._library import Handle, lib
from ._missing import Missing, MissingStruct
from ._table import Table
from ._work import Context, run


class Moments:
    def __init__(self, context: Context, maker: str, *arguments: object) -> None:
        self.handle = Handle(lib.retino_moments_free)
        self._lock = threading.Lock()  # one thread may pickle these while another adds a batch
        context.call(maker, *arguments, self.handle.out)

    @classmethod
    def empty(cls, context: Context, kind: str, options: Mapping[str, Any]) -> "Moments":
        if kind == "som":
            return cls(context, "som_moments_new", context.options(kind, options))
        if options["remove_common"] or options["remove_drift"]:
            raise ValueError("remove_common and remove_drift need the fit of retino.GridLayout")
        if options.get("categories"):
            raise ValueError("categories needs the fit of retino.GridLayout, which sees all rows")
        # Places may lie in files that only the caller's machine has.
        options = {**options, "sites": None, "anchors": None}
        context.options(kind, options)  # refuses a bad one before any row is read
        moments = cls(context, "moments_new", int(options["seed"]))
        lib.retino_moments_set_min_shared(moments.handle, int(options["min_shared"] or 0))
        return moments

    @classmethod
    def unpack(cls, context: Context, data: bytes) -> "Moments":
        return cls(context, "moments_unpack", data, len(data))

    @property
    def rows(self) -> int:
        return int(lib.retino_moments_rows(self.handle))

    def add(self, context: Context, table: Table, first_row: int) -> None:
        context.call("moments_add", self.handle, table.source(context), first_row)

    def find_missing(self, context: Context, columns: int) -> Missing | None:
        found, marks = MissingStruct(), c.create_string_buffer(columns)
        context.call("moments_find_missing", self.handle, marks, c.byref(found))
        return Missing(tuple(found.values[: found.count]), marks.raw) if found.count else None

    def set_missing(self, context: Context, missing: Missing | None) -> None:
        """Packed moments do not hold it."""
        if missing:
            context.call("moments_set_missing", self.handle, missing.pointer())

    def merge(self, context: Context, other: "Moments") -> None:
        with self._lock:
            context.call("moments_merge", self.handle, other.handle)

    def pack(self) -> bytes:
        with self._lock:
            data = bytes(lib.retino_moments_packed_size(self.handle))
            lib.retino_moments_pack(self.handle, data)
        return data

    def __reduce__(self) -> tuple[Any, ...]:
        return unpack, (self.pack(),)


def unpack(data: bytes) -> Moments:
    """Pickles refer to this function by name."""
    return run(lambda context: Moments.unpack(context, data))
