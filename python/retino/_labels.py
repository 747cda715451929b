"""The text beside a table's numbers, in a data frame or an AnnData."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._library import lib
from ._work import warn

Labels = dict[str, Sequence[object]]

_LABEL, _UNCLEAR = 1, 2  # of retino_role
_ROWS_JUDGED = 1000  # as of a text table


def is_anndata(data: Any) -> bool:
    return all(hasattr(type(data), name) for name in ("obs", "var_names", "layers"))


def is_gap(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def as_text(value: Any) -> str:
    """A gap is empty, and 4.0 is "4", as a column of whole numbers turns float beside a gap."""
    if is_gap(value):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def holds_numbers(column: Any) -> bool:
    if column.dtype == object:
        return not any(isinstance(value, str) for value in column)
    return column.dtype.kind in "biufc"


def row_names(data: Any) -> Labels:
    if is_anndata(data):
        return {"name": list(data.obs_names)}
    if hasattr(data, "iloc") and type(data.index).__name__ != "RangeIndex":
        return {str(data.index.name or "name"): list(data.index)}
    return {}


def _guess_role(name: str, place: int, values: Any) -> int:
    numbers = np.ascontiguousarray(values, np.float64)
    return int(lib.retino_guess_role(name.encode(), place == 0, numbers.ctypes.data, len(numbers)))


def find_clocks(frame: Any, keep: Any) -> list[str]:
    """The columns of a data frame, also a Dask one, that are clocks or identifiers and not data."""
    kept = [keep] if isinstance(keep, str) else list(keep or ())
    if not hasattr(frame, "iloc") or getattr(frame, "ndim", 2) != 2:
        return []
    if absent := [name for name in kept if name not in frame.columns]:
        raise ValueError(f"keep: there is no column {absent[0]!r}")
    ideal_clock = np.arange(8.0)
    suspects = [
        (place, name)
        for place, (name, dtype) in enumerate(frame.dtypes.items())
        if isinstance(name, str)
        and name not in kept
        and dtype.kind in "iuf"
        and _guess_role(name, place, ideal_clock)
    ]
    if not suspects or len(suspects) == len(frame.columns):
        return []

    head = frame.head(_ROWS_JUDGED)
    roles = {
        name: _guess_role(name, place, head.iloc[:, place].to_numpy(float, na_value=np.nan))
        for place, name in suspects
    }
    for name, role in roles.items():
        if role == _UNCLEAR:
            raise ValueError(
                f"column {name!r} is named like a clock, but does not run like one; make it the "
                "index if it only says when a row was taken, or name it in keep"
            )
    clocks = [name for name, role in roles.items() if role == _LABEL]
    if clocks:
        warn(f"kept as labels, not as data, unless keep names them: {', '.join(map(repr, clocks))}")
    return clocks


def take_categories(data: Any, wanted: Any, is_strict: bool) -> tuple[Any, Labels]:
    """The table without the wanted columns, and those as labels."""
    frame = data.obs if is_anndata(data) else data
    if not wanted or (not is_strict and not hasattr(frame, "iloc")):
        return data, {}
    if not hasattr(frame, "iloc") or (wanted is True and frame is not data):
        raise ValueError("categories goes with a data frame, or lists columns of an AnnData's obs")
    if wanted is True:
        wanted = [name for name, column in frame.items() if not holds_numbers(column)]
    wanted = [wanted] if isinstance(wanted, str) else wanted
    present = [name for name in wanted if name in frame.columns]
    if is_strict and len(present) < len(wanted):
        raise ValueError(
            f"categories: there is no column {set(wanted).difference(present).pop()!r}"
        )
    labels: Labels = {str(name): [*map(as_text, frame[name])] for name in present}
    return (data.drop(columns=present) if frame is data else data), labels
