"""Plants faulty signals in real recordings, for `check` and for the detectors of SpikeInterface and
MNE. Then it times checks of large arrays."""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import harness
import mne
import numpy as np
import pandas as pd
import probeinterface
import spikeinterface
from checks import check, recordings
from harness import Array
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree
from scorecard import coordinates
from scorecard_cases import Case
from spikeinterface.preprocessing import detect_bad_channels

RATES = {"np2-shank": 30000, "eeg64": 160, "eeg-eeglab30": 128, "eeg-ant63": 1000}
KINDS = ("flat", "noisy", "clipped", "inverted", "bridged", "flat for half")


def plant(case: Case, kind: str, seed: int) -> tuple[Array, set[int]]:
    table, random = case.table - case.table.mean(0), np.random.default_rng(seed)
    column, places = int(random.integers(table.shape[1])), coordinates(case.places)
    own, noise = table[:, column], random.normal(size=len(table))
    if kind == "bridged":
        other = int(KDTree(places).query(places[column], 2)[1][1])
        table[:, other] = own + 0.002 * np.diff(own).std() * noise
        return table, {column, other}
    table[:, column] = {
        "none": own,
        "flat": 0 * own,
        "noisy": own + 4 * own.std() * noise,
        "clipped": own.clip(-own.std(), own.std()),
        "inverted": -own,
        "flat for half": own * (np.arange(len(own)) < len(own) // 2),
    }[kind]
    return table, {column}


def ours(case: Case, table: Array) -> set[int]:
    return {
        column for fault in check(table, case.places)[0]["faults"] for column in fault["columns"]
    }


def by_spikeinterface(case: Case, table: Array) -> set[int]:
    probe = probeinterface.Probe()
    probe.set_contacts(coordinates(case.places), shape_params={"radius": 5})
    probe.set_device_channel_indices(range(table.shape[1]))
    recording = spikeinterface.NumpyRecording(table.astype(np.float32), RATES[case.name])
    recording.set_probe(probe)
    recording.set_channel_gains(0.763)  # microvolts in a step of Neuropixels 2.0
    recording.set_channel_offsets(0)
    labels = detect_bad_channels(recording, chunk_duration_s=0.02, seed=0)[1]
    return set(np.flatnonzero(labels != "good").tolist())


def by_mne(case: Case, table: Array) -> set[int]:
    """The recordings state no unit, so they get the 20 microvolts that are usual for EEG."""
    info = mne.create_info(table.shape[1], RATES[case.name], "eeg")
    raw = mne.io.RawArray(20e-6 * table.T / np.median(table.std(0)), info)
    pairs = mne.preprocessing.compute_bridged_electrodes(raw, epoch_duration=0.5)[0]
    return {int(column) for pair in pairs for column in pair}


def compare(case: Case, name: str, detect: Callable[[Case, Array], set[int]], seeds: int) -> None:
    """A channel that is flagged in the recording as it is counts neither way."""
    started = time.perf_counter()
    own = detect(case, plant(case, "none", 0)[0])
    seconds, hits, blamed = time.perf_counter() - started, [], 0
    for kind in KINDS:
        tables = [plant(case, kind, seed) for seed in range(seeds)]
        flagged = [(detect(case, table), truth) for table, truth in tables]
        hits.append(f"{sum(truth <= found for found, truth in flagged)} of {seeds}")
        blamed += sum(len(found - truth - own) for found, truth in flagged)
    harness.print_row([f"{case.name}, {name}", *hits, blamed, len(own), f"{seconds:.1f} s"])


def time_large_arrays() -> None:
    harness.print_header(
        "A field on two lanes of channels, 10,000 rows", "True map", "A reversed block"
    )
    for count in (384, 3840):
        field = gaussian_filter(
            np.random.default_rng(0).normal(size=(10000, count // 2, 2)).astype("f4"), (1, 2, 1)
        )
        table, (y, x) = field.reshape(-1, count), np.divmod(np.arange(count), 2)
        holds = np.r_[:100, 163:99:-1, 164:count]
        runs = [
            check(each, pd.DataFrame({"x": 32 * x, "y": 15 * y}))
            for each in (table, table[:, holds])
        ]
        harness.print_row(
            [count, *(f"{found['verdict']}, {seconds:.1f} s" for found, seconds in runs)]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    folder = given.data.resolve()
    warnings.simplefilter("ignore")
    spikeinterface.set_global_job_kwargs(progress_bar=False)
    mne.set_log_level("error")
    with harness.start():
        harness.print_header(
            "Found", *map(str.capitalize, KINDS), "Others blamed", "Flagged as it is", "Time"
        )
        for case in recordings(folder, "^({})$".format("|".join(RATES))):
            peer = ("MNE", by_mne) if "eeg" in case.name else ("SpikeInterface", by_spikeinterface)
            for name, detect in (("retino", ours), peer):
                compare(case, name, detect, given.seeds)
        time_large_arrays()


if __name__ == "__main__":
    main()
