"""MNE's and SpikeInterface's recordings, and data frames with numbered columns."""

import subprocess
import sys

import mne
import numpy as np
import pandas as pd
import pytest
import retino
import spikeinterface.core as si
from helpers import ROOT, seen_at, smooth_fields
from numpy.testing import assert_allclose, assert_array_equal
from probeinterface import generate_multi_columns_probe

pytestmark = pytest.mark.filterwarnings("ignore::retino.RetinoWarning")
CAP = mne.channels.make_standard_montage("biosemi32")


def swapped(count, a, b):
    order = np.arange(count)
    order[[a, b]] = b, a
    return order


def raw_with_faults():
    """A trigger line comes first. Fp1 and Oz are swapped, Pz is dead, and F7 is marked as bad."""
    places = np.array(list(CAP.get_positions()["ch_pos"].values()))
    values = 1e-5 * seen_at(12 * places, 2000)[:, swapped(32, 0, 15)]
    values[:, [2, 12]] = 0
    info = mne.create_info(["STI", *CAP.ch_names], 250, ["stim"] + ["eeg"] * 32)
    raw = mne.io.RawArray(np.vstack([np.arange(2000) % 2, values.T]), info, verbose="error")
    raw.set_montage(CAP).info["bads"] = ["F7"]
    raw.save("a_raw.fif", verbose="error")
    return mne.io.read_raw_fif("a_raw.fif", verbose="error")


def test_a_raw_is_checked_by_its_own_montage_and_comes_back_corrected():
    raw = raw_with_faults()
    with pytest.warns(retino.RetinoWarning, match="set aside.*'STI', 'F7'"):
        found = retino.check(raw)
    faults = sorted((fault.kind, fault.names, fault.columns) for fault in found.faults)
    assert faults == [("dead", ["Pz"], [13]), ("swapped", ["Fp1", "Oz"], [1, 16])]
    fixed = found.corrected.rewire(raw)
    old, new = (
        list(each.get_montage().get_positions()["ch_pos"].values()) for each in (raw, fixed)
    )
    assert_array_equal(new, np.array(old)[swapped(32, 0, 15)])
    assert (raw.info["bads"], fixed.info["bads"], raw.preload) == (["F7"], ["F7", "Pz"], False)
    assert retino.check(fixed).verdict == "right"


def test_a_montage_is_a_map_and_a_raw_without_positions_or_standard_names_needs_one():
    raw = raw_with_faults().set_montage(None)
    with pytest.raises(ValueError, match="needs map"):
        retino.check(raw.copy().rename_channels(lambda name: "_" + name))
    assert ["Fp1", "Oz"] in [fault.names for fault in retino.check(raw).faults]
    found = retino.check(raw, CAP)
    assert ["Fp1", "Oz"] in [fault.names for fault in found.faults]
    with pytest.raises(ValueError, match="set its montage"):
        found.corrected.rewire(raw)


def extracellular(segments=2):
    probe = generate_multi_columns_probe(3, 8, 20, 20)
    probe.set_device_channel_indices(np.random.default_rng(0).permutation(24))
    places = probe.contact_positions[np.argsort(probe.device_channel_indices)]
    order = swapped(24, *np.argsort(places.sum(1))[[1, -2]])
    values = (300 * seen_at(places[order] / 40, 2000)).astype("i2")
    recording = si.NumpyRecording(np.split(values, segments), 30000)
    recording.set_probe(probe)
    return recording, values, places[order]


def test_a_spikeinterface_recording_comes_back_with_its_probe_corrected():
    recording, _, places = extracellular()
    recording.set_property("channel_labels", ["noise"] + ["good"] * 23)
    before = recording.get_channel_locations()
    found = retino.check(recording)
    assert [fault.kind for fault in found.faults] == ["swapped"]
    assert_array_equal(found.corrected.rewire(recording).get_channel_locations(), places)
    assert_array_equal(recording.get_channel_locations(), before)


def test_a_fit_takes_a_recording_s_sites_rate_and_every_segment():
    recording, values, places = extracellular()
    anchors = {column: places[column, ::-1] for column in range(5)}
    layout = retino.GridLayout(anchors=anchors, band_low=300, band_high=9000).fit(recording)
    assert_allclose(layout.positions_[:, ::-1], places)
    assert "Hz" in layout.view_
    assert_array_equal(layout.transform(recording), layout.transform(values))
    assert retino.check(values, recording.get_probe()).verdict == "faults"


class Endless:
    """Ten hours, of which a fit should ask for little, and never much at once."""

    n_times, ch_names = 36_000_000, list("abcdefghijklmnop")
    info = {"sfreq": 1000, "bads": [], "chs": [{"loc": np.zeros(12)}] * 16}  # noqa: RUF012
    stretch, asked, annotations = smooth_fields(4096, 4, 4), (), ()

    def get_channel_types(self):
        return ["eeg"] * 16

    def get_data(self, picks, start, stop, verbose):
        self.asked += (stop - start,)
        return self.stretch[np.arange(start, stop) % 4096][:, picks].T


def test_a_recording_is_read_in_pieces_and_its_errors_come_through():
    raw = Endless()
    assert retino.GridLayout((4, 4)).fit(raw).structure_ == "grid"
    assert max(raw.asked) <= 1 << 16 and sum(raw.asked) < raw.n_times / 20
    raw.stretch = raw.stretch[:9]
    with pytest.raises(IndexError):
        retino.GridLayout((4, 4)).fit(raw)


def test_neither_package_is_imported():
    code = "import sys, retino; assert not {'mne', 'spikeinterface'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT / "python")


@pytest.mark.parametrize("estimator", [retino.GridLayout((3, 4)), retino.Isomap(), retino.SOM()])
def test_numbered_columns_are_matched_by_their_numbers(estimator):
    frame = pd.DataFrame(smooth_fields(200, 3, 4))
    shuffled = frame.sample(frac=1, axis=1, random_state=0)
    assert_array_equal(estimator.fit(frame).transform(shuffled), estimator.transform(frame))
    assert not hasattr(estimator, "feature_names_in_")
    estimator.fit(frame.to_numpy())
    with pytest.warns(retino.RetinoWarning, match="by position"):
        estimator.transform(shuffled)


def test_batches_with_numbered_columns_may_differ_in_order():
    frame = pd.DataFrame(smooth_fields(400, 3, 4))
    whole = retino.GridLayout((3, 4)).partial_fit(frame[:200]).partial_fit(frame[200:])
    parts = retino.GridLayout((3, 4)).partial_fit(frame[:200]).partial_fit(frame.iloc[200:, ::-1])
    assert_array_equal(parts.transform(frame.iloc[:, ::-1]), whole.transform(frame))
