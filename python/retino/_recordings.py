"""MNE's Raw and SpikeInterface's recordings, known by their methods. Neither is needed."""

import copy
import importlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._library import Array
from ._work import warn

# Those that correlate best with their neighbours come first.
_MNE_SENSORS = ("mag", "eeg", "ecog", "seeg", "dbs", "grad", "csd", "hbo", "hbr", "emg")
_NAMES_SHOWN = 6


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(map(repr, names[:_NAMES_SHOWN])) + more


class Recording(ABC):
    """It reads the `kept` channels. `probes` are as in probeinterface's JSON, and may be empty."""

    rows: int
    rate: float
    dtype: np.dtype[Any]
    names: list[str]
    kept: Array
    probes: list[dict[str, Any]]

    @staticmethod
    def of(data: Any) -> "Recording | None":
        if hasattr(data, "get_traces") and hasattr(data, "get_num_segments"):
            return _Extracellular(data)
        return _Raw(data) if hasattr(data, "n_times") and hasattr(data, "get_data") else None

    @abstractmethod
    def read(self, first: int, stop: int) -> Array: ...

    @abstractmethod
    def _rewired(self, channel_at: Array, dead: list[int]) -> Any:
        """A copy in which each contact has that channel."""

    @abstractmethod
    def mended(self, order: Array, signs: Array, bad: dict[int, str]) -> Any:
        """A copy in which each channel has `signs` times the signal of the channel `order`. `bad`
        has the kind of fault of each channel of the copy that is to be marked."""

    def without_bad_spans(self) -> "Recording":
        return self

    def sample_of(self, row: int) -> int:
        """Its number in the whole recording."""
        return row

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, len(self.kept)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.read(0, self.rows), dtype)

    def note_set_aside(self) -> None:
        aside = np.setdiff1d(np.arange(len(self.names)), self.kept)
        if len(aside):
            warn(
                "set aside the channels that are bad, of another kind or without a position: "
                + _listed([self.names[channel] for channel in aside])
            )

    def _gather(self, key: str) -> Array:
        return np.array([value for probe in self.probes for value in probe[key]])

    def rewired(self, channels: Array, sites: Array, positions: Array, dead: list[int]) -> Any:
        """Puts each of the channels at its site. The others keep theirs, or get one left over."""
        given, places = self._gather("device_channel_indices"), self._gather("contact_positions")
        is_placed = ~np.isnan(positions[:, 0])
        channels, sites, positions = channels[is_placed], sites[is_placed], positions[is_placed]
        if not (
            np.isin(channels, given).all()
            and sites.max(initial=0) < len(places)
            and np.allclose(places[sites, : positions.shape[1]], positions[:, ::-1])
        ):
            raise ValueError(
                "the layout is not of this recording's own positions; set its montage or its "
                "probe, and check or fit it with no map or sites"
            )
        channel_at = np.where(np.isin(given, channels), -1, given)
        channel_at[sites] = channels
        displaced = np.setdiff1d(given[given >= 0], channel_at)
        channel_at[np.flatnonzero(channel_at < 0)[: len(displaced)]] = displaced
        return self._rewired(channel_at, dead)


class _Raw(Recording):
    def __init__(self, raw: Any) -> None:
        self._raw, self.names = raw, list(raw.ch_names)
        self.rows, self.rate = int(raw.n_times), float(raw.info["sfreq"])
        self.dtype = np.dtype(np.float64)
        kinds = np.array(raw.get_channel_types())
        kind = next((kind for kind in _MNE_SENSORS if (kinds == kind).sum() > 3), None)
        is_sensor = kinds == kind if kind else kinds != "stim"
        millimetres = 1000 * np.array([channel["loc"][:3] for channel in raw.info["chs"]])
        is_located = is_sensor & np.isfinite(millimetres).all(1) & millimetres.any(1)
        self.probes = []
        if is_located.sum() > 1:
            is_sensor = is_located
            self.probes = [_round_contacts(millimetres[is_located], np.flatnonzero(is_located))]
        self.kept = np.flatnonzero(is_sensor & ~np.isin(self.names, raw.info["bads"]))
        self._spans = np.array(
            [[0, self.rows]]
        )  # the first sample and the end of each that is read

    def without_bad_spans(self) -> "Recording":
        """As in MNE, an annotation is bad if its description begins so, in any letter case."""
        raw, spans, start = self._raw, [], 0
        for mark in sorted(raw.annotations, key=lambda mark: mark["onset"]):
            if mark["description"].lower().startswith("bad"):
                times = mark["onset"] - raw.first_time + np.array([0, mark["duration"]])
                first, end = np.clip(raw.time_as_index(times, use_rounding=True), 0, self.rows)
                spans.append((start, max(first, start)))
                start = max(start, end)
        good = copy.copy(self)
        good._spans = np.array([*spans, (start, self.rows)])
        good.rows = int(np.diff(good._spans).sum())
        if good.rows < 2:
            raise ValueError("the whole recording is annotated as bad")
        if good.rows < self.rows:
            warn(f"left out the {self.rows - good.rows} samples that are annotated as bad")
        return good

    def _pieces(self, first: int, stop: int) -> Array:
        """The spans of samples that hold those rows."""
        lengths = np.diff(self._spans).ravel()
        before = np.cumsum(lengths) - lengths
        inside = np.clip(np.array([first, stop]) - before[:, None], 0, lengths[:, None])
        return np.asarray((self._spans[:, :1] + inside)[inside[:, 0] < inside[:, 1]])

    def sample_of(self, row: int) -> int:
        return int(self._pieces(min(row, self.rows - 1), row + 1)[0, 0])

    def read(self, first: int, stop: int) -> Array:
        pieces = self._pieces(first, stop).tolist()
        return np.hstack(
            [self._raw.get_data(self.kept, *piece, verbose="error") for piece in pieces]
        ).T

    def _rewired(self, channel_at: Array, dead: list[int]) -> Any:
        raw = self._raw.copy()
        for old, new in zip(self._gather("device_channel_indices"), channel_at, strict=True):
            raw.info["chs"][new]["loc"][:] = self._raw.info["chs"][old]["loc"]
        raw.info["bads"] = list(dict.fromkeys([*raw.info["bads"], *(self.names[i] for i in dead)]))
        return raw

    def mended(self, order: Array, signs: Array, bad: dict[int, str]) -> Any:
        raw = self._raw.copy().load_data(verbose="error")
        changed = np.flatnonzero((order != np.arange(len(order))) | (signs < 0))
        if len(changed):
            raw[changed, :] = raw.get_data(order[changed]) * signs[changed, None]
        raw.info["bads"] = list(dict.fromkeys([*raw.info["bads"], *(self.names[i] for i in bad)]))
        return raw


def _round_contacts(millimetres: Array, channels: Array) -> dict[str, Any]:
    return {
        "ndim": 3,
        "si_units": "mm",
        "contact_positions": millimetres.tolist(),
        "contact_plane_axes": [[[1, 0, 0], [0, 1, 0]]] * len(channels),
        "contact_shapes": ["circle"] * len(channels),
        "contact_shape_params": [{"radius": 1}] * len(channels),
        "device_channel_indices": channels.tolist(),
    }


def probes_of(given: Any) -> list[dict[str, Any]]:
    """Of a Probe or a ProbeGroup."""
    return [probe.to_dict(array_as_list=True) for probe in getattr(given, "probes", [given])]


class _Extracellular(Recording):
    def __init__(self, recording: Any) -> None:
        self._recording, self.names = recording, list(map(str, recording.channel_ids))
        lengths = map(recording.get_num_samples, range(recording.get_num_segments()))
        self._starts = np.cumsum([0, *lengths]).tolist()
        self.rows, self.rate = self._starts[-1], float(recording.get_sampling_frequency())
        self.dtype = np.dtype(recording.get_dtype()).newbyteorder("=")
        self.probes = probes_of(recording.get_probegroup()) if recording.has_probe() else []
        # The words of SpikeInterface's detect_bad_channels.
        labels = recording.get_property("channel_labels")
        self._labels = np.array(["good"] * len(self.names) if labels is None else labels, object)
        self.kept = np.flatnonzero(~np.isin(self._labels, ["dead", "noise", "out", "bad"]))

    def read(self, first: int, stop: int) -> Array:
        starts, pieces = self._starts, []
        for segment in range(len(starts) - 1):
            low, high = max(first, starts[segment]), min(stop, starts[segment + 1])
            if low < high:
                traces = self._recording.get_traces(
                    segment_index=segment,
                    start_frame=low - starts[segment],
                    end_frame=high - starts[segment],
                )
                pieces.append(traces[:, self.kept])
        return np.concatenate(pieces)

    def _rewired(self, channel_at: Array, dead: list[int]) -> Any:
        given = self._recording.get_probegroup()
        group, wiring = type(given)(), iter(channel_at.tolist())
        for probe, fields in zip(given.probes, self.probes, strict=True):
            channels = [next(wiring) for _ in fields["contact_positions"]]
            group.add_probe(type(probe).from_dict(fields | {"device_channel_indices": channels}))
        own = self._recording.select_channels(self._recording.channel_ids)
        if dead:
            labels = self._labels.copy()
            labels[dead] = "dead"
            own.set_property("channel_labels", labels.astype(str))
        # Early releases return a new recording, and later ones change this.
        changed = own.set_probegroup(group)
        return own if changed is None else changed

    def mended(self, order: Array, signs: Array, bad: dict[int, str]) -> Any:
        given, ids = self._recording, self._recording.channel_ids
        own = given.select_channels(ids[order]).rename_channels(ids)
        if (signs < 0).any():
            if self.dtype.kind == "u":
                raise ValueError("unsigned values cannot be inverted; use unsigned_to_signed first")
            scale = importlib.import_module("spikeinterface.preprocessing").scale
            own = scale(own, gain=signs, dtype=np.result_type(self.dtype, np.float32))
        # Places and groups go with the names, and only the scale to volts with the signals.
        given.copy_metadata(own)
        for key, factors in (("gain_to_uV", 1), ("offset_to_uV", signs)):
            if (values := given.get_property(key)) is not None:
                own.set_property(key, values[order] * factors)
        if bad:
            labels = self._labels.copy()
            labels[list(bad)] = ["dead" if kind == "dead" else "noise" for kind in bad.values()]
            own.set_property("channel_labels", labels.astype(str))
        changed = own.set_probegroup(given.get_probegroup()) if self.probes else None
        return own if changed is None else changed
