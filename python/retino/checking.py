"""Tests a channel map against a recording."""

import ctypes as c
import json
from dataclasses import dataclass, field
from typing import Any

from ._base import seed_of
from ._library import Handle, free
from ._model import Model
from ._options import chosen, defaults
from ._places import Places
from ._recordings import Recording
from ._table import Table
from ._work import Context, run
from .layout import GridLayout

_DEFAULT = defaults("check")


@dataclass(frozen=True)
class Fault:
    """`kind` is "swapped", "misplaced", "dead" or "bridged". Columns count from 0. A whole
    block has a `pattern`: "reversed", "shifted", "exchanged" or "interleaved". A fault that
    holds for only a part of the recording has `from_row` or `until_row`, which are rough."""

    kind: str
    columns: list[int]
    evidence: str
    names: list[str] | None = None
    pattern: str | None = None
    description: str | None = None
    from_row: int | None = None
    until_row: int | None = None


@dataclass(frozen=True)
class Check:
    """`corrected` is the map with the faults put right: it has `positions_`, `save_positions`,
    `save_probe`, `save_kilosort`, `rewire`, `plot` and `report`.

    `verdict` is "right", "faults" or "undecided". An undecided map is left as it was, and `doubt`
    says why. `untested` lists the columns whose places the recording cannot tell."""

    faults: list[Fault]
    corrected: GridLayout = field(repr=False)
    verdict: str | None = None
    doubt: str | None = None
    view: str | None = None
    map_agreement: float | None = None
    corrected_agreement: float | None = None
    untested: list[int] = field(default_factory=list, repr=False)


def check(
    X: Any,
    map: Any = None,
    *,
    hex: bool = _DEFAULT["hex"],
    remove_common: bool = _DEFAULT["remove_common"],
    remove_drift: bool = _DEFAULT["remove_drift"],
    drift_rows: int = _DEFAULT["drift_rows"],
    min_shared: int | None = _DEFAULT["min_shared"],
    all_rows: bool = _DEFAULT["all_rows"],
    views: str = _DEFAULT["views"],
    band_low: float = _DEFAULT["band_low"],
    band_high: float = _DEFAULT["band_high"],
    log_values: bool = _DEFAULT["log_values"],
    whiten: float = _DEFAULT["whiten"],
    rate: float = _DEFAULT["rate"],
    random_state: Any = None,
    memory: int | None = None,
    n_jobs: int | None = None,
    missing: Any = None,
    keep: str | list[str] | None = None,
) -> Check:
    """`retino check`. The map is a file, a data frame with the file's header, a dict from a
    column's name or number to its place, or an array with a place for each column. Places in dicts
    and arrays are in the order of `positions_`: (y, x). It may also be a probe of probeinterface or
    a montage of MNE. An MNE Raw or a SpikeInterface recording brings its own."""
    options = chosen("check", locals()) | {"seed": seed_of(random_state)}
    table = Table.to_fit(X, keep, missing, least_rows=2).without_bad_spans()

    def job(context: Context) -> tuple[Model, bytes]:
        given = (table.source(context), None if map is None else Places("map", map)(context))
        model, text = (
            Model(context, "check", *given, context.options("check", options)),
            Handle(free),
        )
        context.call("faults_json", model.handle, text.out)
        return model, c.string_at(text._as_parameter_)

    model, text = run(job, n_jobs, memory)
    found = json.loads(text)
    for fault in found["faults"] if isinstance(table.values, Recording) else ():
        for end in {"from_row", "until_row"} & fault.keys():
            fault[end] = table.values.sample_of(fault[end])
    faults = [Fault(**fault) for fault in found.pop("faults")]
    corrected = GridLayout(n_jobs=n_jobs)._adopt_fit(model, table.keys, table.clocks)
    return Check(faults, corrected, **found)
