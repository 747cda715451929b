"""Draws a figure on matplotlib's axes, from the marks that the library gives."""

import io
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.image import imread
from matplotlib.lines import Line2D

from ._library import Array
from ._model import Model

_TURNS = np.arange(6) * np.pi / 3
_CORNERS = {
    "squares": np.array([[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]]),
    "hexagons": np.column_stack([np.sin(_TURNS), np.cos(_TURNS)]) / np.sqrt(3),
}
_NO_VALUE, _INK = "#c8c8c8", "#222222"


def _rgb(colors: Array) -> Array:
    return np.asarray((colors.astype(np.int64)[:, None] >> [16, 8, 0] & 255) / 255)


def _as_text(text: str) -> str:
    """Between dollar signs, matplotlib would read a name as a formula."""
    return text.replace("$", r"\$")


def _draw_marks(ax: Any, marks: Array, shape: str) -> Any:
    if shape == "dots":
        area = min(30_000 / max(len(marks), 1), 40)
        return ax.scatter(*marks[:, :2].T, s=area * marks[:, 2] ** 2, linewidths=0)
    cells = marks[:, None, :2] + marks[:, 2, None, None] * _CORNERS[shape]
    drawn = ax.add_collection(PolyCollection(cells, linewidths=0, antialiased=shape != "squares"))
    ax.autoscale_view()
    return drawn


def _draw_legend(ax: Any, figure: Model, drawn: Any, values: Array) -> None:
    facts, colors = figure.facts, _rgb(figure["legend_colors"])
    title = _as_text(facts["legend"])
    if "range" in facts:
        ramp = ListedColormap(colors).with_extremes(bad=_NO_VALUE)
        drawn.set(array=values, cmap=ramp, norm=Normalize(*facts["range"]), facecolor=None)
        ax.figure.colorbar(drawn, ax=ax, label=title)
    elif keys := [*map(_as_text, facts["keys"].split("\n")[:-1])]:
        dots = [Line2D([], [], marker="o", linestyle="", color=color) for color in colors]
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "ncols": 1 + len(keys) // 16}
        ax.legend(dots, keys, title=title, frameon=False, **place)


def draw_on(ax: Any, figure: Model, title: str | None) -> None:
    facts = figure.facts
    if title:
        ax.set_title(_as_text(title))
    if "marks" not in figure:
        ax.imshow(imread(io.BytesIO(figure["png"].tobytes())))
        ax.set_axis_off()
        return
    marks = figure["marks"]
    marks = marks[np.isfinite(marks[:, :2]).all(1)]
    drawn = _draw_marks(ax, marks, facts["shape"])
    drawn.set_facecolor(_rgb(marks[:, 3]))
    if "legend" in facts:
        _draw_legend(ax, figure, drawn, marks[:, 4])
    ax.set(xlabel=facts["x_title"], ylabel=facts["y_title"])
    if facts["keeps_aspect"]:
        ax.set_aspect("equal")
    ax.yaxis.set_inverted(facts["scale"][1] > 0)
    for line in facts["words"].split("\n")[:-1]:
        x, y, size, color, words = line.split(" ", 4)
        place = (np.array([x, y], float) - facts["origin"]) / facts["scale"]
        paper = {"facecolor": "white", "alpha": 0.6 * (color == _INK), "linewidth": 0, "pad": 1}
        style = {"size": 0.6 * float(size), "color": color, "bbox": paper, "clip_on": True}
        ax.text(*place, _as_text(words), ha="center", va="center", **style)
