"""Checks of MNE's and SpikeInterface's recordings, caps by name, and whole studies."""

from pathlib import Path

import mne
import numpy as np
import pandas as pd
import probeinterface
import pytest
import retino
import retino.dask
import spikeinterface
from helpers import retino as command
from helpers import seen_at
from scipy.ndimage import gaussian_filter1d

MONTAGES = Path(mne.__file__).parent / "channels/data/montages"
GRID = np.argwhere(np.ones((6, 7)))
pytestmark = pytest.mark.filterwarnings("ignore::retino.RetinoWarning")


def positions_of(montage):
    return pd.DataFrame(montage.get_positions()["ch_pos"]).T


def heard_at(places, rows=1000):
    """Sources all over the head, each heard by the electrodes near it."""
    random = np.random.default_rng(0)
    sources = random.normal(size=(1500, 3))
    sources /= np.linalg.norm(sources, axis=1, keepdims=True)
    unit = places / np.linalg.norm(places, axis=1, keepdims=True)
    weights = np.exp(-(np.linalg.norm(sources[:, None] - unit, axis=2) ** 2) / 0.2)
    return gaussian_filter1d(random.normal(size=(rows, 1500)) @ weights, 1, axis=0)


def found_places(found):
    return found.corrected.positions_[:, ::-1] / 95


@pytest.fixture(scope="module")
def cap():
    places = positions_of(mne.channels.make_standard_montage("biosemi64"))
    return pd.DataFrame(heard_at(places.to_numpy()), columns=places.index)


def test_the_standard_cap_is_that_of_its_definition():
    truth = pd.read_csv(MONTAGES / "spherical_1005.tsv", sep="\t", index_col=0)[["x", "y", "z"]]
    truth = truth.drop(index=["NAS", "LPA", "RPA"], errors="ignore")
    truth = truth.div(np.linalg.norm(truth, axis=1), axis=0)
    noise = np.random.default_rng(0).normal(size=(10, len(truth)))
    found = retino.check(
        pd.DataFrame(noise, columns=[f"EEG {name.upper()}-REF" for name in truth.index])
    )
    np.testing.assert_allclose(found_places(found), truth, atol=0.002)


def test_old_names_are_placed_and_banks_of_numbers_are_not():
    names = "Fp1 Fp2 F7 F8 T3 T4 T5 T6 O1 O2 Cz ECG".split()
    noise = np.random.default_rng(0).normal(size=(10, 128))
    found = retino.check(pd.DataFrame(noise[:, :12], columns=names))
    assert found_places(found)[4, 0] < -0.9
    assert found.channels[-1].reason == "the map gives it no place"
    with pytest.raises(ValueError, match="not named as in the 10-05 system"):
        retino.check(
            pd.DataFrame(noise, columns=[f"{a}{n + 1}" for a in "ABCD" for n in range(32)])
        )


@pytest.mark.parametrize("name", ["cap.locs", "cap.txt"])
def test_angles_are_read_as_mne_reads_them(name):
    lines = [("Fp1", -18, 0.511), ("Cz", 0, 0), ("T8", 90, 0.533), ("P3", -141, 0.333)]
    text = "".join(f"{n + 1}\t{a}\t{r}\t{label}.\n" for n, (label, a, r) in enumerate(lines))
    Path(name).write_text(text if "locs" in name else (MONTAGES / "biosemi16.txt").read_text())
    truth = positions_of(mne.channels.read_custom_montage(name, head_size=1))
    noise = np.random.default_rng(0).normal(size=(10, len(truth)))
    found = retino.check(pd.DataFrame(noise, columns=truth.index), name)
    np.testing.assert_allclose(found_places(found), truth, atol=1e-6)


def test_the_microphones_of_acoular_are_in_the_order_of_their_channels():
    lines = [
        f'<pos Name="Point {n}" x="\t{x / 10}" y="{y / 10} " z="0"/>'
        for n, (y, x) in enumerate(GRID)
    ]
    Path("array.xml").write_text(
        "\n".join(['<?xml version="1.0"?><MicArray>', *lines, "</MicArray>"])
    )
    found = retino.check(seen_at(GRID), "array.xml")
    assert found.verdict == "right"
    np.testing.assert_allclose(found.corrected.positions_[:, -2:], GRID / 10, atol=1e-9)
    Path("array.xml").write_text('<MicArray>\n<pos x="1" y="a" z="0"/></MicArray>')
    with pytest.raises(ValueError, match="line 2: y 'a'"):
        retino.check(seen_at(GRID), "array.xml")


def test_a_mended_raw_has_each_signal_under_its_name(cap):
    wrong = cap.rename(columns={"FC5": "P4", "P4": "FC5"})[cap.columns].assign(
        Oz=-cap["Oz"], C2=0.0, STI=1.0
    )
    info = mne.create_info(list(wrong), 100, ["eeg"] * 64 + ["stim"])
    raw = mne.io.RawArray(wrong.T, info, verbose="error")
    found = retino.check(raw)
    mended = found.mend(raw)
    np.testing.assert_array_equal(mended.get_data()[:64].T, cap.assign(C2=0.0))
    assert (mended.ch_names, mended.info["bads"]) == (raw.ch_names, ["C2"])
    np.testing.assert_array_equal(raw.get_data().T, wrong)
    pd.testing.assert_frame_equal(found.mend(wrong), cap.assign(C2=0.0, STI=1.0))


def test_a_mended_extracellular_recording_keeps_its_probe():
    table = (1000 * seen_at(GRID)).astype("i2")
    wrong = table.copy()
    wrong[:, [3, 30]], wrong[:, 12] = table[:, [30, 3]], -table[:, 12]
    probe = probeinterface.Probe()
    probe.set_contacts(20.0 * GRID[:, ::-1], shape_params={"radius": 5})
    probe.set_device_channel_indices(range(42))
    recording = spikeinterface.NumpyRecording(wrong, 30000)
    recording = recording.set_probe(probe) or recording
    found = retino.check(recording)
    mended = found.mend(recording)
    np.testing.assert_array_equal(mended.get_traces(), table)
    np.testing.assert_array_equal(mended.get_channel_locations(), recording.get_channel_locations())
    np.testing.assert_array_equal(mended.channel_ids, recording.channel_ids)
    np.testing.assert_array_equal(retino.check(wrong, shape=(6, 7)).mend(wrong), table)


def write_edf(path, frame):
    def fields(width, values):
        return "".join(f"{value:<{width}}" for value in values)

    count = frame.shape[1]
    head = (
        fields(8, [0]) + " " * 160 + "01.01.2000.00.00" + fields(8, [256 * (count + 1)]) + " " * 44
    )
    head += fields(8, [1, 1]) + fields(4, [count]) + fields(16, frame.columns) + " " * 88 * count
    head += "".join(fields(8, [limit] * count) for limit in (-32768, 32767) * 2) + " " * 80 * count
    head += fields(8, [len(frame)] * count) + " " * 32 * count
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        head.encode() + (3000 * frame / frame.std()).to_numpy().T.astype("<i2").tobytes()
    )


def test_a_bids_folder_gives_one_table_in_the_command_in_python_and_on_dask(cap):
    write_edf(Path("study [1]/sub-01/eeg/sub-01_task-a_eeg.edf"), cap)
    write_edf(
        Path("study [1]/sub-02/ses-1/eeg/sub-02_ses-1_task-a_eeg.edf"), cap.assign(Pz=-cap["Pz"])
    )
    write_edf(Path("study [1]/derivatives/sub-01/eeg/sub-01_task-a_eeg.edf"), cap)
    numbered = pd.DataFrame(seen_at(GRID), columns=[f"G{number}" for number in range(42)])
    write_edf(Path("study [1]/sub-03/ieeg/sub-03_task-a_ieeg.edf"), numbered)
    electrodes = pd.DataFrame({"name": numbered.columns, "x": GRID[:, 1], "y": GRID[:, 0], "z": 0})
    electrodes.to_csv(
        "study [1]/sub-03/ieeg/sub-03_space-ACPC_electrodes.tsv", sep="\t", index=False
    )
    Path("study [1]/sub-01/eeg/sub-01_task-b_eeg.edf").write_text("not a recording")
    command("check", "--each", "study [1]", "-o", "checks.csv", status=1)
    table = pd.read_csv("checks.csv")
    assert table["verdict"].tolist() == ["right", "failed", "faults", "right"]
    assert table["faults"][2] == "inverted Pz"
    rows = retino.check_each("study [1]")
    assert rows == retino.dask.check_each("study [1]")
    same = ["recording", "verdict", "confirmed", "faulty", "untestable"]
    pd.testing.assert_frame_equal(pd.DataFrame(rows)[same], table[same])
