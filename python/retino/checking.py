"""Tests a channel map against a recording."""

import ctypes as c
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._base import seed_of
from ._library import Handle, free, lib
from ._model import FilePath, Model
from ._options import chosen, defaults
from ._places import Places
from ._recordings import Recording
from ._table import Table
from ._work import Context, run
from .layout import GridLayout

_DEFAULT = defaults("check")
_HARDWARE = ("dead", "noisy", "clipped", "bridged")


@dataclass(frozen=True)
class Fault:
    """`kind` is "swapped", "misplaced", "inverted", "dead", "noisy", "clipped" or "bridged".
    Columns count from 0. A whole block has a `pattern`: "reversed", "shifted", "exchanged" or
    "interleaved". A fault that holds for only a part of the recording has `from_row` or
    `until_row`, which are rough."""

    kind: str
    columns: list[int]
    evidence: str
    names: list[str] | None = None
    pattern: str | None = None
    description: str | None = None
    from_row: int | None = None
    until_row: int | None = None


@dataclass(frozen=True)
class Channel:
    """`verdict` is "confirmed", "faulty" or "untestable", and the last has a `reason`."""

    column: int
    verdict: str
    name: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Check:
    """`corrected` is the map with the faults put right: it has `positions_`, `save_positions`,
    `save_probe`, `save_kilosort`, `rewire`, `plot` and `report`.

    `verdict` is "right", "faults" or "undecided". An undecided map is left as it was, and `doubt`
    says why. `untested` lists the columns whose places the recording cannot tell.

    `channels` has the verdict on each checked column. The signal that belongs under the name of
    `channels[i]` is `signs[i]` times the column `order[i]`."""

    faults: list[Fault]
    corrected: GridLayout = field(repr=False)
    verdict: str | None = None
    doubt: str | None = None
    view: str | None = None
    map_agreement: float | None = None
    corrected_agreement: float | None = None
    untested: list[int] = field(default_factory=list, repr=False)
    channels: list[Channel] = field(default_factory=list, repr=False)
    order: list[int] = field(default_factory=list, repr=False)
    signs: list[int] = field(default_factory=list, repr=False)

    def mend(self, X: Any) -> Any:
        """A copy of the recording with each signal back under its right name and sign. An MNE Raw
        or a SpikeInterface recording also has the channels with faulty hardware marked as bad."""
        model, recording = self.corrected.model_, Recording.of(X)
        run(lambda context: context.call("check_is_mendable", model.handle))
        if recording is not None:
            return self._mend_recording(recording)
        if not hasattr(X, "iloc"):
            return model.apply(Table.of(X), {"mend": True}, 1)
        mended, labels = X.copy(), {str(label): label for label in X.columns}
        names = model.column_names() or [*labels]
        table = Table.of(X[[labels[name] for name in names]])
        mended[[labels[name] for name in names]] = model.apply(table, {"mend": True}, 1)
        return mended

    def _mend_recording(self, recording: Recording) -> Any:
        numbers = {name: number for number, name in enumerate(recording.names)}
        if absent := [each.name for each in self.channels if each.name not in numbers]:
            raise ValueError(f"the recording lacks the checked channel {absent[0]!r}")
        own = {each.column: numbers[str(each.name)] for each in self.channels}
        order, signs = np.arange(len(numbers)), np.ones(len(numbers), int)
        order[[*own.values()]] = [own[column] for column in self.order]
        signs[[*own.values()]] = self.signs
        name_of = np.argsort(order)
        bad = {
            int(name_of[own[column]]): fault.kind
            for fault in self.faults
            for column in fault.columns
            if fault.kind in _HARDWARE
        }
        return recording.mended(order, signs, bad)

    def save_channels(self, path: FilePath, recording: FilePath | None = None) -> None:
        """Writes the channels.tsv of BIDS, with the other fields of the one beside `recording`."""
        model, beside = self.corrected.model_, recording and os.fsencode(recording)
        run(lambda context: context.call("channels_write", model.handle, beside, os.fsencode(path)))


def check(
    X: Any,
    map: Any = None,
    *,
    shape: int | tuple[int, ...] | None = None,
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
    a montage of MNE. An MNE Raw or a SpikeInterface recording brings its own, and channels with
    standard EEG names need none. With a `shape`, the columns are in raster order. `X` may also be
    the path of a file that the command reads."""
    options = chosen("check", locals()) | {"seed": seed_of(random_state)}
    is_file = isinstance(X, str | os.PathLike)
    if is_file and (keep is not None or missing is not None):
        raise ValueError("keep and missing go with a table in memory, and not with a path")
    table = None if is_file else Table.to_fit(X, keep, missing, least_rows=2).without_bad_spans()

    def job(context: Context) -> tuple[Model, bytes]:
        places, text = None if map is None else Places("map", map)(context), Handle(free)
        own = context.options("check", options)
        if table is None:
            model = Model(context, "check_file", os.fsencode(X), places, None, own)
        else:
            model = Model(context, "check", table.source(context), places, own)
        context.call("faults_json", model.handle, text.out)
        return model, c.string_at(text._as_parameter_)

    model, text = run(job, n_jobs, memory)
    found = json.loads(text)
    if table and isinstance(table.values, Recording):
        for fault in found["faults"]:
            for end in {"from_row", "until_row"} & fault.keys():
                fault[end] = table.values.sample_of(fault[end])
    found["faults"] = [Fault(**fault) for fault in found["faults"]]
    found["channels"] = [Channel(**channel) for channel in found["channels"]]
    keys, clocks = (table.keys, table.clocks) if table else (None, [])
    return Check(corrected=GridLayout(n_jobs=n_jobs)._adopt_fit(model, keys, clocks), **found)


def list_recordings(inputs: Any) -> list[tuple[str, Any]]:
    """Each with its name in the table: its path, its key in a dict, or its number in a list."""

    def expand(context: Context, path: FilePath) -> list[tuple[str, Any]]:
        study = Handle(lib.retino_study_free)
        context.call("study_open", (c.c_char_p * 1)(os.fsencode(path)), 1, study.out)
        found: list[tuple[str, Any]] = []
        while own := lib.retino_study_recording(study, len(found)):
            found.append((os.fsdecode(own), os.fsdecode(own)))
        return found

    def job(context: Context) -> list[tuple[str, Any]]:
        listed: list[tuple[str, Any]] = []
        for number, each in enumerate(
            [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        ):
            is_path = isinstance(each, str | os.PathLike)
            listed += expand(context, each) if is_path else [(str(number), each)]
        return listed

    return (
        [(str(key), each) for key, each in inputs.items()] if isinstance(inputs, dict) else run(job)
    )


def summarise_check(name: str, X: Any, map: Any, options: dict[str, Any]) -> dict[str, Any]:
    counted = ("confirmed", "faulty", "untestable")
    row = {"recording": name, "verdict": "failed"} | dict.fromkeys(
        (*counted, "agreement", "faults")
    )
    try:
        found = check(X, map, **options)
    except (OSError, ValueError, MemoryError, NotImplementedError) as error:
        return row | {"message": str(error)}
    verdicts = [channel.verdict for channel in found.channels]
    faults = (
        " ".join([fault.kind, *(str(each) for each in fault.names or fault.columns)])
        for fault in found.faults
    )
    return (
        row
        | {verdict: verdicts.count(verdict) for verdict in counted}
        | {
            "verdict": found.verdict,
            "agreement": found.map_agreement,
            "faults": "; ".join(faults),
            "message": found.doubt or "",
        }
    )


def check_each(
    inputs: FilePath | Iterable[Any], map: Any = None, **options: Any
) -> list[dict[str, Any]]:
    """`retino check --each`: a row of its table for each recording. `inputs` is a BIDS folder, or a
    list or dict of whatever `check` takes, with whose `options` each is checked. One that fails
    has the verdict "failed" and its `message`. `retino.dask.check_each` shares them out."""
    return [summarise_check(*each, map, options) for each in list_recordings(inputs)]
