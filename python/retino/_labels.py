"""The text beside a table's numbers, in a data frame or an AnnData."""

from collections.abc import Sequence
from typing import Any

Labels = dict[str, Sequence[object]]


def is_anndata(data: Any) -> bool:
    return all(hasattr(type(data), name) for name in ("obs", "var_names", "layers"))


def as_text(value: Any) -> str:
    """A gap is empty, and 4.0 is "4", as a column of whole numbers turns float beside a gap."""
    if value is None or str(value) in ("<NA>", "NaT") or value != value:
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
