"""Completes the docstrings, so that a parameter which many share is described once.

A docstring's own entry comes first, then the library's table of options, and then the list here.
"""

import inspect
import re
import textwrap
from typing import Any

from ._options import descriptions

_UNUSED = "Accepted so that programs for scikit-learn or umap-learn run. It has no effect."
_SHARED = {
    "X": "The table, with a row for each example: an array, a sparse matrix, a data frame, an "
    "AnnData or a recording.",
    "y": "A class or a target for each row. It is ignored where none is needed.",
    "path": "The file to write.",
    "folder": "A new or empty folder.",
    "feature_names": "Names for the columns of an array or a sparse matrix.",
    "input_features": "Ignored.",
    "tables": "Tables that each have the fitted columns.",
    "classes": "A class for each map.",
    "recording": "The MNE Raw or SpikeInterface recording.",
    "cells": "The AnnData to write into.",
    "key": "What the new entries' names are made from.",
    "parameters": "Passed on to `fit`.",
    # Figures
    "data": "Rows to show. A data frame's columns of text, and an AnnData's `obs`, become labels.",
    "color": "What colours the rows: a value for each, or the name of a label, a column or a "
    "gene. Numbers get a colour bar, unless they are a few whole ones. A layout draws each class's "
    "mean; without `data`, it takes a value for each column.",
    "truth": "A layout's true places, as an array like `cells_` or as a file.",
    "saliency": "A network's saliency maps, of any size, for a layout.",
    "title": "Stands above the figure.",
    "palette": '"viridis", "magma", "grey", "coolwarm", or a list of "#rrggbb".',
    # All estimators
    "random_state": "The seed of any random choices. None is the seed 0, so a fit repeats.",
    "n_jobs": "Threads; None takes every core. The result does not depend on it.",
    "memory": "The most that a fit may take, in MiB.",
    "missing": 'The numbers that stand for a missing value, or "none". By default the usual codes, '
    "such as -9999, are looked for.",
    "keep": "A data frame's columns that are data, though they look like a clock or an identifier.",
    "use_rep": 'Of an AnnData: an array in `obsm`, such as "X_pca", to use in place of the genes.',
    "layer": "Of an AnnData: the layer to use.",
    # Embeddings
    "n_components": "The number of coordinates for each row.",
    "n_neighbors": "How many of its nearest rows each row is joined to. Fewer show more local "
    "detail, and more show more of the overall shape.",
    "radius": "Joins all rows within this distance, with `n_neighbors=None`.",
    "metric": 'How rows are compared: "euclidean", "cosine", "correlation", "manhattan", '
    '"chebyshev", "braycurtis", "jaccard" or "hamming"; "precomputed" for a matrix of distances. '
    "Any other metric of scikit-learn, or a function, is slower.",
    "metric_params": "Passed on to the metric.",
    "metric_kwds": "Passed on to the metric.",
    "neighbors_algorithm": '"approximate" finds nearly all neighbours, much faster. "brute", '
    '"kd_tree" and "ball_tree" all mean an exact search. "auto" is exact up to 20,000 rows.',
    "exact": "Forbids the short cuts that are otherwise taken beyond 20,000 rows.",
    "scale": '"standard" or "minmax" scales each column, also in new rows.',
    "impute": "Puts a column's mean in place of a missing value.",
    "max_iter": "The most steps to take.",
    **dict.fromkeys(("eigen_solver", "eigen_tol", "tol", "path_method"), _UNUSED),
    **dict.fromkeys(("hessian_tol", "modified_tol", "low_memory", "verbose"), _UNUSED),
}
_HEADING = "Parameters\n----------\n"


def _complete(owner: Any, kinds: tuple[str, ...] = ()) -> None:
    text = inspect.cleandoc(owner.__doc__ or "")
    own_part = re.split(r"\n\n(?:Attributes|Examples)\n---", text)[0]
    entries = re.findall(r"^([\w, *]+) :", own_part.partition(_HEADING)[2], re.MULTILINE)
    described = {"self", *re.findall(r"\w+", " ".join(entries))}
    known = _SHARED | {name: words for kind in kinds for name, words in descriptions(kind).items()}
    known["random_state"] = _SHARED["random_state"]
    added = ""
    for name, parameter in inspect.signature(owner).parameters.items():
        if name not in described and name in known:
            default = (
                "" if parameter.default is parameter.empty else f" default={parameter.default!r}"
            )
            added += f"\n{name} :{default}\n" + textwrap.indent(
                textwrap.fill(known[name], 90), "    "
            )
    if text and added:
        heading = "" if _HEADING in own_part else "\n\n" + _HEADING.rstrip()
        owner.__doc__ = own_part + heading + added + text[len(own_part) :]


def describe_parameters(public: Any, *kinds: str) -> None:
    """Of a function, or of a class and its methods. `kinds` name its tables of options."""
    _complete(public, kinds)
    for name, method in inspect.getmembers(public, inspect.isfunction):
        if not name.startswith("_") and method.__module__.startswith("retino"):
            _complete(method)
