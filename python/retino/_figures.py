"""Figures and reports that a notebook shows."""

import ctypes as c
import html
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ._model import FilePath, Model
from ._table import Table
from ._work import Context, run


@dataclass
class Figure:
    """`content` is a PNG or SVG file's."""

    content: bytes = field(repr=False)
    is_svg: bool

    def _repr_png_(self) -> bytes | None:
        return None if self.is_svg else self.content

    def _repr_svg_(self) -> str | None:
        return self.content.decode() if self.is_svg else None


@dataclass
class Report:
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's.
        return (
            '<iframe sandbox="allow-scripts" style="width:100%;height:800px;border:0" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


def _true_places(model: Model, truth: Any) -> Any:
    if model.facts["kind"] != "layout":
        raise ValueError("truth goes with a layout")
    places, wanted = np.ascontiguousarray(truth, np.float64), model["positions"].shape
    if places.shape != wanted:
        raise ValueError(f"truth has the shape {places.shape}, but the layout needs {wanted}")
    return places.ctypes.data_as(c.c_void_p)


def draw(
    model: Model, path: FilePath, data: Any, truth: Any, color: Any, figure: str | None
) -> bytes:
    table = None if data is None else Table.of(data, with_index=True)
    options: dict[str, object] = {"figure": figure, "color": color}
    if color is not None and not isinstance(color, str):
        table = table or Table.of(np.zeros((len(color), 1)))
        if len(color) != table.rows:
            raise ValueError(f"color has {len(color)} values, but data has {table.rows} rows")
        options["color"] = name = str(getattr(color, "name", None) or "color")
        table.labels[name] = list(color)
    if isinstance(truth, str | os.PathLike):
        options["truth"] = c.c_char_p(os.fsencode(truth))
    elif truth is not None:
        options["true_places"] = _true_places(model, truth)

    def job(context: Context) -> None:
        source = table and table.source(context)
        chosen = context.options("report", options | {"data": source})
        context.call("report_write", model.handle, chosen, os.fsencode(path))

    run(job, None)
    return Path(path).read_bytes()


def draw_anywhere(model: Model, path: FilePath | None, suffix: str, *arguments: Any) -> bytes:
    if path is not None:
        return draw(model, path, *arguments)
    with tempfile.TemporaryDirectory() as folder:
        return draw(model, Path(folder, "figure" + suffix), *arguments)
