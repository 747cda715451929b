"""Sites, anchors and maps, from files, data frames, dicts, arrays, probes and montages."""

import csv
import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from ._library import Handle, lib
from ._recordings import probes_of
from ._work import Context


def _fields(column: object, place: Any, has_sites: bool) -> dict[str, object]:
    fields: dict[str, object] = {"column" if isinstance(column, Integral) else "name": column}
    if isinstance(place, str) or (has_sites and isinstance(place, Integral)):
        return fields | {"site": place}
    backwards = np.atleast_1d(place).astype(float)[::-1].tolist()
    if len(backwards) > 3:
        raise ValueError(f"the place of {column!r} has {len(backwards)} coordinates; 3 is the most")
    fields.update(zip("xyz", backwards, strict=False))
    return fields | dict(zip(("col", "row", "layer"), backwards, strict=False))


def _write_table(path: Path, lines: Iterable[dict[str, object]]) -> None:
    lines = list(lines)
    header = list(dict.fromkeys(field for line in lines for field in line))
    cells = [field for field in ("col", "row", "layer") if field in header]
    if any(float(str(line.get(field, 0))) % 1 for line in lines for field in cells):
        header = [field for field in header if field not in cells]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, header, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(lines)


@dataclass
class Probes:
    """As in probeinterface's JSON."""

    probes: list[dict[str, Any]]

    def write(self, path: Path) -> None:
        path.write_text(json.dumps({"probes": self.probes}, default=_plain))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _in_known_form(given: Any) -> Any:
    if hasattr(given, "get_contact_count"):
        return Probes(probes_of(given))
    if hasattr(given, "get_positions"):  # MNE's DigMontage
        return {name: place[::-1] for name, place in given.get_positions()["ch_pos"].items()}
    return given


@dataclass
class Places:
    """An option's value that becomes a C object once there is a context."""

    role: str
    given: Any
    has_sites: bool = False

    def __post_init__(self) -> None:
        self.units = b"m" if hasattr(self.given, "get_positions") else None
        self.given = _in_known_form(self.given)

    def __call__(self, context: Context) -> Handle:
        handle = Handle(lib.retino_places_free)
        if isinstance(self.given, str | os.PathLike):
            context.call("places_open", os.fsencode(self.given), handle.out)
        elif isinstance(self.given, Mapping | Probes) or hasattr(self.given, "to_csv"):
            self._through_a_file(context, handle)
        else:
            self._from_array(context, handle)
        if self.units:
            context.call("places_set_units", handle, self.units)
        return handle

    def _through_a_file(self, context: Context, handle: Handle) -> None:
        """So that headers and names mean just what they do to the command."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, self.role)
            if isinstance(self.given, Probes):
                self.given.write(path)
            elif isinstance(self.given, Mapping):
                _write_table(path, (_fields(*item, self.has_sites) for item in self.given.items()))
            else:
                self.given.to_csv(path, index=self.given.index.name is not None)
            try:
                context.call("places_open", os.fsencode(path), handle.out)
            except ValueError as error:
                raise ValueError(str(error).replace(str(path), self.role)) from None
            context.call("places_rename", handle, self.role.encode())

    def _from_array(self, context: Context, handle: Handle) -> None:
        places = np.ascontiguousarray(self.given, np.float64)
        if places.ndim not in (1, 2) or places.size == 0:
            raise ValueError(f"{self.role} needs a row per place, but has the shape {places.shape}")
        places = places.reshape(len(places), -1)
        known = np.arange(len(places), dtype=np.int64)
        if self.role == "anchors":
            known = known[~np.isnan(places).all(1)]
            places = places[known]
        columns = None if self.role == "sites" else known.ctypes.data
        context.call("places_new", places.ctypes.data, *places.shape, columns, handle.out)
        context.call("places_rename", handle, self.role.encode())
