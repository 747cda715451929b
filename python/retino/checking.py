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
    """One fault that `check` found.

    Parameters
    ----------
    kind : str
        "swapped", "misplaced", "inverted", "dead", "noisy", "clipped" or "bridged".
    columns, names : list
        The channels, counted from 0, and their names if they have any.
    evidence : str
        What shows it.
    pattern, description : str or None
        Of a whole block: "reversed", "shifted", "exchanged" or "interleaved", and that in words.
    from_row, until_row : int or None
        Roughly where it begins and ends, if it holds for only a part of the recording.

    Examples
    --------
    >>> recording = np.random.default_rng(0).normal(size=(2000, 16)).cumsum(1)
    >>> recording[:, 5] = 0
    >>> [(fault.kind, fault.columns) for fault in check(recording, shape=16).faults]
    [('dead', [5])]
    """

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
    """What `check` says of one channel.

    Parameters
    ----------
    column, name : int, str or None
        Its number from 0, and its name if it has one.
    verdict : str
        "confirmed", "faulty" or "untestable".
    reason : str or None
        Why it is untestable.

    Examples
    --------
    >>> recording = np.random.default_rng(0).normal(size=(2000, 16)).cumsum(1)
    >>> check(recording, shape=16).channels[3].verdict
    'confirmed'
    """

    column: int
    verdict: str
    name: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Check:
    """The result of `check`.

    Parameters
    ----------
    verdict, doubt : str, str or None
        "right", "faults" or "undecided"; and why, if it is undecided and so left as it was.
    faults : list of Fault
    corrected : GridLayout
        The map with the faults put right. It has `positions_`, `save_positions`, `save_probe`,
        `save_kilosort`, `rewire`, `plot` and `report`.
    view : str
        The way of filtering the recording that showed the array best.
    map_agreement, corrected_agreement : float or None
        How well each map suits the recording, up to 1.
    untested : list of int
        The columns whose places the recording cannot tell.
    channels : list of Channel
    order, signs : list of int
        The signal that belongs under the name of `channels[i]` is `signs[i]` times the column
        `order[i]`.

    Examples
    --------
    >>> recording = np.random.default_rng(0).normal(size=(2000, 16)).cumsum(1)
    >>> miswired = recording[:, [0, 1, 2, 11, 4, 5, 6, 7, 8, 9, 10, 3, 12, 13, 14, 15]]
    >>> np.array_equal(check(miswired, shape=16).mend(miswired), recording)
    True
    """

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
        """Writes the channels.tsv of BIDS, for the recording as it is.

        Parameters
        ----------
        recording : str or path, optional
            If that file has a channels.tsv beside it, its other fields are carried over.
        """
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
    """Tests whether a recording bears out its channel map, and names any faults.

    Parameters
    ----------
    X : table, recording or path
        With a row for each moment and a column for each channel.
    map : optional
        Where each channel should be: a file, a data frame with the file's header, a dict from a
        column's name or number to its (y, x), an array of those, a probe of probeinterface or a
        montage of MNE. An MNE Raw or a SpikeInterface recording brings its own, and channels with
        standard EEG names need none.
    shape : int or tuple of int, optional
        In place of a map: the columns fill this line or grid in raster order.

    Examples
    --------
    >>> recording = np.random.default_rng(0).normal(size=(2000, 16)).cumsum(1)
    >>> check(recording, shape=16).verdict
    'right'
    """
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
    """Checks many recordings, and gives a dict for each, as `retino check --each` gives a line.

    One that fails has the verdict "failed" and its `message`. `retino.dask.check_each` shares the
    work out.

    Parameters
    ----------
    inputs : path, list or dict
        A BIDS folder, or whatever `check` takes for each recording.
    map, options : optional
        As for `check`.
    """
    return [summarise_check(*each, map, options) for each in list_recordings(inputs)]
