"""Figures and reports that a notebook shows."""

import ctypes as c
import html
import os
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ._labels import Labels, as_text, holds_numbers, is_anndata, row_names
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
            '<iframe sandbox="allow-scripts allow-downloads" '
            'style="width:100%;height:1000px;border:0" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


def _true_places(model: Model, truth: Any) -> Any:
    if model.facts["kind"] != "layout":
        raise ValueError("truth goes with a layout")
    places, wanted = np.ascontiguousarray(truth, np.float64), model["positions"].shape
    if places.shape != wanted:
        raise ValueError(f"truth has the shape {places.shape}, but the layout needs {wanted}")
    return places.ctypes.data_as(c.c_void_p)


def _take_labels(data: Any, kept: list[str]) -> tuple[Any, Labels]:
    """A data frame without its columns of text, but for those `kept`, and those as labels. Of an
    AnnData, all of `obs`."""
    frame = data.obs if is_anndata(data) else data
    if getattr(frame, "ndim", 0) != 2 or not hasattr(frame, "iloc"):
        return data, {}
    texts = {
        name: own for name, own in frame.items() if frame is not data or not holds_numbers(own)
    }
    labels: Labels = {str(name): [*map(as_text, own.tolist())] for name, own in texts.items()}
    if frame is data:
        data = data.drop(columns=[name for name in texts if name not in kept])
    return data, labels


def _column_named(data: Any, name: str, layer: Any) -> Any:
    """A data frame's column or an AnnData's gene, or None."""
    if is_anndata(data) and name in data.var_names:
        return np.ravel(data.obs_vector(name, layer=layer if layer in [*data.layers] else None))
    return data[name] if name in getattr(data, "columns", ()) else None


@dataclass
class Shown:
    """What a figure shows beside the model, by the names of the library's options."""

    data: Table | None = None
    color: str | None = None
    saliency: Table | None = None
    column_labels: Table | None = None

    @classmethod
    def of(cls, estimator: Any, read: Callable[[Any], Table], data: Any, color: Any) -> "Shown":
        """`read` gives the numbers of `data`, as the estimator takes them."""
        table = None
        if data is not None:
            numbers, labels = _take_labels(data, vars(estimator).get("_categories_", []))
            has_numbers = np.shape(numbers)[1:] != (0,) if hasattr(numbers, "iloc") else True
            table = read(numbers if has_numbers else np.zeros((len(numbers), 1)))
            if isinstance(color, str) and color not in labels:
                own = _column_named(data, color, estimator.layer)
                labels |= {} if own is None else {color: [*map(as_text, own.tolist())]}
            table = replace(table, labels=row_names(data) | table.labels | labels)
        if color is None or isinstance(color, str):
            return cls(table, color)
        color = in_row_order(data, color, "color")
        # Named values are matched with the fitted rows by the library.
        table = table or Table(np.zeros((len(color), 1)), (1,), labels=row_names(color))
        return cls(table, table.add_label("color", color, "color"))


def _options(model: Model, shown: Shown, truth: Any, style: Mapping[str, Any]) -> dict[str, Any]:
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
    return options


def draw_on_axes(model: Model, ax: Any, shown: Shown, truth: Any, style: Mapping[str, Any]) -> None:
    from ._axes import draw_on  # which needs matplotlib

    options = _options(model, shown, truth, {**style, "title": None})

    def job(context: Context) -> Model:
        return Model(context, "figure_marks", model.handle, context.options("report", options))

    draw_on(ax, run(job, None), style["title"])


def draw(model: Model, path: FilePath, *arguments: Any) -> bytes:
    options = _options(model, *arguments)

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
