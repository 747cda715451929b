"""The numbers that stand for a missing value in a table."""

import ctypes as c
from dataclasses import dataclass
from typing import Any

import numpy as np

MOST_VALUES = 8  # RETINO_MAX_FILL_VALUES


class MissingStruct(c.Structure):
    _fields_ = [
        ("count", c.c_int64),
        ("values", c.c_double * MOST_VALUES),
        ("columns", c.c_char_p),
        ("is_stated", c.c_bool),
    ]


@dataclass(frozen=True)
class Missing:
    """As retino_missing. Without `columns`, the user has stated them."""

    values: tuple[float, ...]
    columns: bytes | None = None

    @classmethod
    def stated(cls, given: Any) -> "Missing | None":
        """From the parameter `missing`."""
        if given is None:
            return None
        if isinstance(given, str) and given.lower() == "none":
            return cls(())
        values = np.atleast_1d(given)
        if values.dtype.kind not in "iuf" or values.ndim > 1 or len(values) > MOST_VALUES:
            raise ValueError(f'missing takes "none", or up to {MOST_VALUES} numbers, not {given!r}')
        return cls(tuple(float(value) for value in values if not np.isnan(value)))

    def pointer(self) -> Any:
        return c.byref(
            MissingStruct(len(self.values), self.values, self.columns, self.columns is None)
        )
