"""Pairs the rows of two data frames, series or AnnData by their names."""

from typing import Any

import numpy as np

from ._labels import is_anndata, row_names
from ._library import Array, Handle, lib
from ._table import Table, read_rows
from ._work import Context, run


def _numbered(index: Any) -> Table:
    """A row for each name, which holds its number."""
    return Table(np.arange(len(index))[:, None], (1,), labels={str(index.name or ""): list(index)})


def _index_of(data: Any) -> Any:
    if is_anndata(data):
        return data.obs_names
    return data.index if hasattr(data, "iloc") else None


def order_of_rows(reference: Any, other: Any, name: str) -> Array | None:
    """Where each of the reference's rows is in the other. None where they go by position."""
    wanted, given = _index_of(reference), _index_of(other)
    if wanted is None or given is None or wanted.equals(given):
        return None
    if not (row_names(reference) and row_names(other)):
        if len(wanted) == len(given) and set(wanted) == set(given):
            raise ValueError(
                f"{name} has the same row numbers as X, in another order; reindex it to pair the "
                "rows by number, or give an array to pair them by position"
            )
        return None

    def job(context: Context) -> Array:
        aligned, sources = (
            Handle(lib.retino_source_free),
            [_numbered(index).source(context) for index in (wanted, given)],
        )
        aligned.borrowed += sources
        context.call("source_align", *sources, aligned.out)
        context.notes.clear()
        return read_rows(context, aligned, lib.retino_source_rows(aligned))[:, 0]

    try:
        return run(job)
    except ValueError as error:
        raise ValueError(
            str(error).replace("the array", name, 1).replace("the array", "X")
        ) from None


def in_row_order(reference: Any, other: Any, name: str) -> Any:
    order = order_of_rows(reference, other, name)
    return other if order is None else other.iloc[order]
