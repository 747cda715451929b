"""Figures and reports that a notebook shows."""

import ctypes as c
import html
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ._labels import is_anndata, row_names
from ._model import FilePath, Model
from ._rows import in_row_order
from ._table import Table
from ._work import Context, run


@dataclass
class Figure:
    """`content` is a PNG, SVG or PDF file's."""

    content: bytes = field(repr=False)
    is_svg: bool

    def _repr_png_(self) -> bytes | None:
        return self.content if self.content.startswith(b"\x89PNG") else None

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


@dataclass
class Shown:
    """What a figure shows beside the model, by the names of the library's options."""

    data: Table | None = None
    color: str | None = None
    saliency: Table | None = None
    column_labels: Table | None = None

    @classmethod
    def of(cls, table: Table | None, data: Any, color: Any) -> "Shown":
        """`table` holds the numbers of `data`."""
        if table is not None:
            table = replace(table, labels=row_names(data) | table.labels)
        if isinstance(color, str) and is_anndata(data) and color in data.obs:
            color = data.obs[color]
        if color is None or isinstance(color, str):
            return cls(table, color)
        color = in_row_order(data, color, "color")
        # Named values are matched with the fitted rows by the library.
        table = table or Table(np.zeros((len(color), 1)), (1,), labels=row_names(color))
        return cls(table, table.add_label("color", color, "color"))


def draw(model: Model, path: FilePath, shown: Shown, truth: Any, style: Mapping[str, Any]) -> bytes:
    options = {
        name: value.source if isinstance(value, Table) else value
        for name, value in (vars(shown) | dict(style)).items()
    }
    if isinstance(options["palette"], list | tuple):
        options["palette"] = ",".join(map(str, options["palette"]))
    if isinstance(truth, str | os.PathLike):
        options["truth"] = c.c_char_p(os.fsencode(truth))
    elif truth is not None:
        options["true_places"] = _true_places(model, truth)

    def job(context: Context) -> None:
        chosen = context.options("report", options)
        context.call("report_write", model.handle, chosen, os.fsencode(path))

    run(job, None)
    return Path(path).read_bytes()


def draw_anywhere(model: Model, path: FilePath | None, suffix: str, *arguments: Any) -> bytes:
    if path is not None:
        return draw(model, path, *arguments)
    with tempfile.TemporaryDirectory() as folder:
        return draw(model, Path(folder, "figure" + suffix), *arguments)
