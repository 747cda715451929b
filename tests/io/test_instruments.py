"""Recordings that bring their geometry, against Neo and probeinterface."""

import gzip
import json
from pathlib import Path

import edfio
import h5py
import numpy as np
import probeinterface
import pytest
import soundfile
from helpers import convert, read_model, refused, retino, seen_at
from instrument_files import check, samples, save_open_ephys, save_spikeglx
from neo.rawio import OpenEphysBinaryRawIO, SpikeGLXRawIO
from numpy.testing import assert_allclose, assert_array_equal

BIN, META = "run_g0_t0.imec0.ap.bin", "run_g0_t0.imec0.ap.meta"


def places_in(*arguments):
    """Each column's (x, y) and shank. So few rows leave the map undecided, and as it was."""
    check(*arguments, "--rows", ":4", "--model", "map.retino", status=4)
    model = read_model("map.retino")
    return model["positions"][:, ::-1], model.get("shank")


def assert_same_but_for_a_shift(places, expected):
    assert_allclose(places - places[0], expected - expected[0])


def read_by_neo(reader, stream):
    reader.parse_header()
    index = reader.header["signal_streams"]["name"].tolist().index(stream)
    return reader.get_analogsignal_chunk(stream_index=index)


@pytest.mark.parametrize("saved", [range(384), [*range(5, 40), *range(300, 333)]])
@pytest.mark.parametrize("kind", ["snsGeomMap", "snsShankMap"])
@pytest.mark.parametrize("probe", ["NP1", "NP2"])
def test_spikeglx_equals_neo_and_probeinterface(probe, kind, saved):
    table, places = save_spikeglx(probe, [kind], saved)
    assert_array_equal(convert(BIN), read_by_neo(SpikeGLXRawIO("."), "imec0.ap"))
    assert_array_equal(convert(META, "--keep", "SY0"), table)
    found, shanks = places_in(BIN)
    expected = probeinterface.read_spikeglx(META)
    assert_array_equal(found, places)
    assert_same_but_for_a_shift(found, expected.contact_positions)
    if probe == "NP2":
        assert_array_equal(shanks, expected.shank_ids.astype(int))


def test_a_spikeglx_recording_is_checked_with_no_other_argument():
    table, places = save_spikeglx(saved=range(48), unused=[9], rows=1500)
    table[:, 9] = 0
    table[:, [3, 40]] = table[:, [40, 3]]
    table.tofile(BIN)
    found = check(BIN, "--kilosort", "fixed.json", status=3)
    assert [(f["kind"], f["names"]) for f in found["faults"]] == [("swapped", ["AP3", "AP40"])]
    assert "'AP9'" in found["stderr"] and "'SY0'" in found["stderr"]
    fixed = json.loads(Path("fixed.json").read_text())
    assert fixed["n_chan"] == 49 and fixed["chanMap"] == [*range(9), *range(10, 48)]
    assert fixed["yc"][3] == places[40, 1]


def test_a_fit_takes_the_sites_and_the_rate_unless_it_is_given_a_shape():
    _, places = save_spikeglx(saved=range(32), rows=1500)
    retino("fit", BIN, "-o", "m.retino", "--band-low", 300, "--band-high", 6000)
    model = read_model("m.retino")
    assert sorted(model["positions"][:, ::-1].tolist()) == sorted(places.tolist())
    assert "Hz" in model["view"]
    retino("fit", BIN, "-o", "m.retino", "--shape", "16x2")
    assert "site" not in read_model("m.retino")


def test_a_recording_that_was_cut_off_is_read_as_far_as_it_goes():
    table, _ = save_spikeglx(saved=range(8))
    Path(BIN).write_bytes(table.tobytes()[:-21])
    assert "has 18 rows, where" in retino("convert", BIN, "-o", "a.npy").stderr
    assert_array_equal(np.load("a.npy"), table[:18, :8])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("nSavedChans=9", "nSavedChans=10", "snsApLfSy does not fit"),
        ("nSavedChans=9", "nSavedChans=1e9", "count of channels"),
        ("(0:27:0:1)", "", "snsGeomMap does not fit"),
        ("(0:27:0:1)", "(0:a:0:1)", "channel 0"),
        ("Subset=0,", "Subset=0:99999999,", "snsSaveChanSubset"),
    ],
)
def test_a_meta_that_contradicts_itself_is_refused(old, new, cause):
    save_spikeglx(saved=range(8))
    Path(META).write_text(Path(META).read_text().replace(old, new))
    assert cause in refused("convert", BIN, "-o", "a.npy")


def test_without_a_geometry_a_check_asks_for_a_map():
    save_spikeglx(maps=[], saved=range(8))
    assert "needs --map" in refused("check", BIN, status=2)


def test_recordings_from_other_sites_make_no_one_table():
    save_spikeglx("NP1", saved=range(8))
    Path(BIN).rename("a.bin"), Path(META).rename("a.meta")
    save_spikeglx("NP2", saved=range(8))
    assert "other sites" in refused("convert", "a.bin", BIN, "-o", "a.npy")


def test_open_ephys_equals_neo_and_probeinterface():
    folder, table, places = save_open_ephys()
    stream = "Record Node 101#Neuropix-PXI-100.ProbeB-AP"
    samples_file = folder / "continuous/Neuropix-PXI-100.ProbeB-AP/continuous.dat"
    assert_array_equal(convert(samples_file), table[:, :-1])
    assert_array_equal(
        convert(samples_file), read_by_neo(OpenEphysBinaryRawIO("session [1]"), stream)
    )
    for path in "session [1]", folder, folder / "structure.oebin":
        assert "'ProbeA-AP' (20x385), 'ProbeB-AP' (21x385)" in refused("convert", path, "-o", "-")
        assert_array_equal(convert(path, "--key", "ProbeB-AP"), table[:, :-1])
    settings = folder / "../../settings.xml"
    expected = probeinterface.read_openephys_neuropixels(settings, stream_name=stream)
    assert_array_equal(places_in(samples_file)[0], places)
    assert_allclose(places - [11, 0], expected.contact_positions)


def test_open_ephys_channels_keep_their_contacts_in_any_order():
    folder, _, places = save_open_ephys(np.random.default_rng(0).permutation(384)[:50])
    assert_array_equal(places_in(folder, "--key", "ProbeB-AP")[0], places)


def save_nwb(table, **electrodes):
    """The channels are the electrodes from the last to the second."""
    with h5py.File("a.nwb", "w") as file:
        file.attrs["neurodata_type"] = "NWBFile"
        series = file.create_group("acquisition/raw")
        series.attrs["neurodata_type"] = "ElectricalSeries"
        series["data"], series["electrodes"] = table, np.arange(table.shape[1], 0, -1)
        series["data"].attrs.update(conversion=0.5, offset=3.0)
        series["channel_conversion"] = np.arange(1.0, table.shape[1] + 1)
        series["timestamps"] = np.arange(len(table)) / 1000
        file["acquisition/speed/data"] = np.ones((9, 2))
        for name, values in ({"id": range(table.shape[1] + 1)} | electrodes).items():
            file[f"general/extracellular_ephys/electrodes/{name}"] = values


@pytest.mark.parametrize("axes", [("rel_x", "rel_y"), ("x", "y")])
def test_nwb_brings_its_scale_rate_and_electrodes(axes):
    places = 20.0 * np.argwhere(np.ones((2, 13)))[:25]
    table = samples(places[:0:-1])
    same = dict.fromkeys(["x", "y", "z"], np.zeros(25))
    save_nwb(table, **same | dict(zip(axes, places.T, strict=True)), group_name=[b"a"] * 25)
    for key in (), ("--key", "acquisition/raw"), ("--key", "/acquisition/raw/data"):
        assert_array_equal(convert("a.nwb", *key), table * 0.5 * np.arange(1, 25) + 3)
    assert_array_equal(places_in("a.nwb")[0], places[:0:-1])
    found = check("a.nwb", "--band-low", 10, "--band-high", 400)
    assert found["verdict"] == "right" and "Hz" in found["view"]


def test_nwb_groups_are_shanks_and_missing_places_are_no_map():
    table, heights = np.eye(9, 8, dtype="i2"), np.arange(9.0) // 2
    save_nwb(table, rel_x=np.zeros(9), rel_y=heights, group_name=[b"b", b"a"] * 4 + [b"b"])
    assert_array_equal(places_in("a.nwb")[1], [1, 0] * 4)
    save_nwb(table, x=np.full(9, np.nan), y=np.full(9, np.nan))
    assert "needs --map" in refused("check", "a.nwb", status=2)


def signals(table, unit, labels="ABC", kind=edfio.EdfSignal):
    pairs = zip(table.T, labels, strict=False)
    return [kind(line, 10, label=label, physical_dimension=unit) for line, label in pairs]


def test_files_in_different_units_come_on_the_first_one_s_scale():
    table = seen_at(np.eye(3), 30)
    edfio.Edf(signals(table, "uV")).write("micro")
    edfio.Edf(signals(table / 1000, "mV")[::-1]).write("milli.edf")
    assert_allclose(convert("micro", "milli.edf"), np.vstack([table, table]), atol=0.02)
    for bits in 16, 24:
        soundfile.write(f"{bits}.wav", table / 8, 8000, f"PCM_{bits}")
    assert_allclose(convert("24.wav", "16.wav"), np.vstack([table, table]) / 8, atol=1e-4)


def test_a_status_line_is_set_aside_and_keeps_its_number():
    table = seen_at(np.eye(3), 30)
    edfio.Bdf(signals(table, "uV", ["A", "Status", "C"], edfio.BdfSignal)).write("a.bdf")
    assert "'Status'" in retino("convert", "a.bdf", "-o", "a.npy").stderr
    assert_allclose(np.load("a.npy"), table[:, ::2], atol=1e-4)
    assert_allclose(convert("a.bdf", "--columns", "2,0"), table[:, ::-2], atol=1e-4)
    assert_allclose(convert("a.bdf", "--keep", "Status"), table, atol=1e-4)


def test_the_gaps_of_a_discontinuous_recording_are_noted():
    edfio.Edf(signals(np.eye(10), "uV"), annotations=[]).write("a.edf")
    Path("a.edf").write_bytes(Path("a.edf").read_bytes().replace(b"EDF+C", b"EDF+D"))
    assert "discontinuous" in retino("convert", "a.edf", "-o", "a.npy").stderr


NOISE = np.random.default_rng(0).bytes(2000)


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        ("a_raw.fif.gz", gzip.compress(b"\0\0\0\x64\0\0\0\x1f" + NOISE), "FIF file; in Python"),
        ("a.sqd", NOISE, "KIT file; in Python, open it with MNE"),
        ("a.vhdr", b"Brain Vision Data Exchange Header File Version 1.0\n", "BrainVision"),
        ("a.eeg", NOISE, "BrainVision"),
        ("a.mff/info.xml", b"<a/>", "MFF"),
        ("a.nii.gz", gzip.compress(bytes(344) + b"n+1\0"), "NIfTI"),
        ("a.csv.bz2", b"BZh51AY&SY" + NOISE, "bzip2"),
        ("a.ap.bin", NOISE, "no SpikeGLX .meta"),
        ("a.dat", NOISE, "binary file"),
        ("b.dat", NOISE.replace(b"\0", b""), "binary file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named(path, content, words):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(content)
    message = refused("convert", Path(path).parts[0], "-o", "a.npy")
    assert words in message and "UTF-8" not in message
