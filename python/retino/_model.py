"""A fitted model of the C library."""

import ctypes as c
import json
import os
from collections.abc import Mapping
from typing import Any

from ._library import TYPES, Array, Handle, Shape, free, lib, view
from ._table import Table, read_rows, texts
from ._work import Context, run

FilePath = str | os.PathLike[str]


class Model:
    """Facts and arrays by the names of docs/model-format.md. It never changes."""

    def __init__(self, context: Context, maker: str, *arguments: object) -> None:
        self.handle = Handle(lib.retino_model_free)
        context.call(maker, *arguments, self.handle.out)
        text = Handle(free)
        context.call("model_json", self.handle, text.out)
        self.facts: dict[str, Any] = json.loads(c.string_at(text._as_parameter_))

    def __getitem__(self, name: str) -> Array:
        kind, shape = c.c_int(), Shape()
        data = lib.retino_model_array(self.handle, name.encode(), c.byref(kind), c.byref(shape))
        if not data:
            raise KeyError(name)
        return view(data, TYPES[kind.value], shape.as_tuple()).copy()

    def __contains__(self, name: str) -> bool:
        return bool(lib.retino_model_array(self.handle, name.encode(), None, None))

    def get(self, name: str) -> Array | None:
        return self[name] if name in self else None  # noqa: SIM401

    def __reduce__(self) -> tuple[Any, ...]:
        def pack(context: Context) -> bytes:
            data, size = Handle(free), c.c_size_t()
            context.call("model_pack", self.handle, data.out, c.byref(size))
            return view(data._as_parameter_.value, TYPES[1], (size.value,)).tobytes()

        return unpack, (run(pack),)

    def column_names(self) -> list[str] | None:
        if lib.retino_model_column_name(self.handle, 0) is None:
            return None
        columns = range(self.facts["columns"])
        return [lib.retino_model_column_name(self.handle, at).decode() for at in columns]

    def texts(self, name: str) -> list[str]:
        return self[name].tobytes().decode().split("\0")[:-1] if name in self else []

    def with_names(self, names: list[object]) -> "Model":
        given = (self.handle, None, None, 0, texts(names))
        return run(lambda context: Model(context, "model_annotate", *given))

    def save(self, path: FilePath, name: str, state: bytes) -> None:
        """With one more array, of bytes."""

        def job(context: Context) -> None:
            given = (self.handle, name.encode(), state, len(state), None)
            copy = Model(context, "model_annotate", *given)
            context.call("model_save", copy.handle, os.fsencode(path))

        run(job)

    def _output(self, context: Context, table: Table, options: Mapping[str, object]) -> Handle:
        source, output = table.source(context), Handle(lib.retino_source_free)
        output.borrowed.append(source)
        chosen = context.options("apply", options)
        context.call("model_apply", self.handle, source, chosen, output.out)
        return output

    def apply(self, table: Table, options: Mapping[str, object], n_jobs: int | None) -> Array:
        def job(context: Context) -> Array:
            return read_rows(context, self._output(context, table, options), table.rows)

        return run(job, n_jobs)

    def write_pictures(
        self,
        table: Table,
        options: Mapping[str, object],
        classes: str | None,
        folder: FilePath,
        n_jobs: int | None,
    ) -> None:
        def job(context: Context) -> None:
            output, label = self._output(context, table, options), classes and classes.encode()
            context.call("source_write_classes", output, label, os.fsencode(folder))

        run(job, n_jobs)


def unpack(data: bytes) -> Model:
    """Pickles refer to this function by name."""
    return run(lambda context: Model(context, "model_unpack", data, len(data)))
