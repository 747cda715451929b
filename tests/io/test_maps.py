"""The files that maps come in, against probeinterface, MNE and SciPy."""

import json
from importlib.resources import files
from pathlib import Path

import hdf5storage
import jsonschema
import mne
import numpy as np
import pandas as pd
import probeinterface
import pytest
import scipy.io
from helpers import read_model, refused, retino, save_places, seen_at
from instrument_files import check
from numpy.testing import assert_allclose, assert_array_equal

PLACES = 20.0 * np.argwhere(np.ones((4, 6)))  # (x, y)
MONTAGES = Path(mne.__file__).parent / "channels/data/montages"


def record(places=PLACES, path="a.npy"):
    np.save(path, table := seen_at(places / 40))
    return table


def read_map(path, recording="a.npy"):
    """Each column's (x, y) or (x, y, z), as the map has them."""
    found = check(recording, "--map", path, "--rows", ":4", "--model", "m.retino", status=4)
    return read_model("m.retino")["positions"][:, ::-1], found["stderr"]


def probe(places=PLACES, first=0, **options):
    one = probeinterface.Probe(ndim=places.shape[1], **options)
    axes = np.tile(np.eye(places.shape[1])[:2], (len(places), 1, 1))
    one.set_contacts(places, "square", {"width": 9}, axes, [f"e{i}" for i in range(len(places))])
    one.set_device_channel_indices(first + np.arange(len(places)))
    return one


def save_probes(*probes):
    group = probeinterface.ProbeGroup()
    for each in probes:
        group.add_probe(each)
    probeinterface.write_probeinterface("probe.json", group)
    return group


def read_probes(path):
    schema = json.loads((files("probeinterface") / "schema/probe.json.schema").read_text())
    jsonschema.validate(json.loads(Path(path).read_text()), schema)
    return probeinterface.read_probeinterface(path).probes


def test_a_corrected_probe_keeps_all_but_its_wiring():
    raised = np.column_stack([PLACES, np.full(24, 300)])
    given = [probe(raised), probe(raised + np.array([500, 0, 0]), 24)]
    given[0].annotate_contacts(impedance=[np.nan] + [1.0] * 23)
    save_probes(*given)
    order = np.arange(48)
    order[[25, 46]] = 46, 25
    record(np.vstack([each.contact_positions for each in given])[order])
    check("a.npy", "--map", "probe.json", "--drop", 5, "--probe", "fixed.json", status=3)
    fixed = read_probes("fixed.json")
    for old, new in zip(given, fixed, strict=True):
        contacts = order[old.device_channel_indices] % 24
        assert_array_equal(new.device_channel_indices, old.device_channel_indices)
        assert_array_equal(new.contact_positions, old.contact_positions[contacts])
        assert_array_equal(new.contact_ids, old.contact_ids[contacts])
        assert new.contact_shape_params[0] == {"width": 9}
    assert fixed[0].contact_annotations["impedance"][1] == 1


def test_a_probe_from_a_table_keeps_to_the_schema():
    record()
    save_places("map.csv", PLACES[:, ::-1], column=range(24))
    check("a.npy", "--map", "map.csv", "--probe", "fixed.json")
    assert_array_equal(read_probes("fixed.json")[0].contact_positions, PLACES)


@pytest.mark.parametrize("form", ["npy", "csv"])
def test_maps_number_the_file_s_channels_whatever_was_dropped(form):
    table = np.column_stack([record(), np.arange(800) % 2])
    np.save("a.npy", table)
    pd.DataFrame(table).add_prefix("c").to_csv("a.csv", index=False)
    save_probes(probe(PLACES / 1000, si_units="mm"))
    options = (f"a.{form}", "--map", "probe.json", "--drop")
    assert "may count among the 24 columns" in refused("check", *options, 5)
    found = check(*options, "5,24", "--kilosort", "k.json")
    written, kept = json.loads(Path("k.json").read_text()), [*range(5), *range(6, 24)]
    assert found["faults"] == [] and (written["n_chan"], written["chanMap"]) == (25, kept)
    assert_allclose(written["yc"], PLACES[kept, 1])


def test_a_dropped_clock_is_no_channel():
    frame = pd.DataFrame(record()).add_prefix("c")
    frame.insert(0, "t", np.arange(800) / 250)
    frame.to_csv("a.csv", index=False)
    save_probes(probe())
    assert check("a.csv", "--map", "probe.json", "--drop", "t")["stderr"] == ""


@pytest.mark.parametrize("save", [scipy.io.savemat, hdf5storage.savemat])
def test_kilosort_s_matlab_map_is_read_and_written(save):
    order = np.random.default_rng(0).permutation(24)
    table = record()
    table[:, 7] = 0
    np.save("a.npy", table)
    x, y = PLACES[order].T
    lists = {"chanMap": order + 1.0, "xcoords": x, "ycoords": y[:, None], "connected": order != 3}
    save("chanMap.mat", lists | {"kcoords": np.ones(24), "name": "a probe"})
    found = check("a.npy", "--map", "chanMap.mat", "--kilosort", "fixed.mat", status=3)
    assert [(fault["kind"], fault["columns"]) for fault in found["faults"]] == [("dead", [7])]
    fixed = {name: np.ravel(values) for name, values in scipy.io.loadmat("fixed.mat").items()}
    kept = np.delete(np.arange(24), 3)
    assert_array_equal([fixed["chanMap"] - 1, fixed["chanMap0ind"]], [range(24)] * 2)
    assert np.flatnonzero(fixed["connected"] == 0).tolist() == [3, 7]
    assert_array_equal(np.column_stack([fixed["xcoords"], fixed["ycoords"]])[kept], PLACES[kept])


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        ({"X": np.eye(3)}, "'chanMap' cannot be read"),
        (dict.fromkeys(["chanMap", "xcoords", "ycoords"], np.arange(3)), "counts from 1"),
        ({"chanMap": [1, 2], "xcoords": [1, 2], "ycoords": [1, 2, 3]}, "ycoords has 3"),
    ],
)
def test_another_matlab_file_is_no_map(lists, cause):
    record()
    scipy.io.savemat("a.mat", lists)
    assert cause in refused("check", "a.npy", "--map", "a.mat")


def test_a_prb_equals_probeinterface():
    record()
    probeinterface.write_prb("a.prb", save_probes(probe(PLACES[12:], 12), probe(PLACES[:12])))
    assert_array_equal(read_map("a.prb")[0], PLACES)
    assert_array_equal(read_model("m.retino")["shank"], [1] * 12 + [0] * 12)


def test_a_prb_may_be_written_by_hand():
    record(PLACES[:3])
    Path("a.prb").write_text(
        '"""Sets channel_groups."""\nradius = 2 * 50  # channel_groups\n'
        "channel_groups = {\n 'a': {\"channels\": list(range(3)), 'graph': [(0, 1),],\n"
        "  'geometry': {0: (-1., 2), np.int64(1): [np.float64(.5), +1e1], 2: (7, 0,), }}, }\n"
    )
    assert_array_equal(read_map("a.prb")[0], [[-1, 2], [0.5, 10], [7, 0]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nchannel_groups = open('ran', 'w')", "line 2: only plain values"),
        ("channel_groups = {0: {'channels': [i for i in x]}}", "never run"),
        ("channel_groups = {0: {'channels': [1 + 1]}}", "never run"),
        ("channel_groups = {}\nchannel_groups[0] = 1", "line 2: the value is changed"),
        ("channel_groups = " + "[" * 9999, "too many"),
        ("channel_groups = range(99999999999)", "too long"),
        ("channel_groups = {0: {'channels': [4], 'geometry': {}}}", "channel 4 no (x, y)"),
    ],
    ids=range(7),
)
def test_a_prb_is_never_run(text, cause):
    record()
    Path("a.prb").write_text(text)
    assert cause in refused("check", "a.npy", "--map", "a.prb") and not Path("ran").exists()


def record_named(names, places):
    pd.DataFrame(seen_at(places), columns=names).to_csv("a.csv", index=False)


@pytest.mark.parametrize("name", ["GSN-HydroCel-129.sfp", "colin27_1020.elc"])
def test_a_template_equals_mne_and_may_hold_more_names(name):
    electrodes = mne.channels.read_custom_montage(MONTAGES / name, None).get_positions()["ch_pos"]
    names = list(electrodes)[60:3:-2]
    expected = np.array([electrodes[each] for each in names]) * (1000 if ".elc" in name else 1)
    record_named([f"EEG {each.upper()}-LE" for each in names], 2 * expected / expected.std())
    places, notes = read_map(MONTAGES / name, "a.csv")
    assert_allclose(places, expected, rtol=1e-5)
    assert "not recorded" in notes
    retino("fit", "a.csv", "--sites", MONTAGES / name, "-o", "m.retino", "--effort", "quick")
    assert read_model("m.retino")["sites"] == len(names)


def test_an_elc_may_name_each_position_and_must_be_whole():
    record_named(["a", "b"], np.eye(2))
    text = "NumberPositions=\t2\nUnitPosition\tm\nPositions\nb :\t1 2 3\na :\t4 5 6\nLabels\nb\ta\n"
    Path("a.elc").write_text(text)
    assert_array_equal(read_map("a.elc", "a.csv")[0], [[4, 5, 6], [1, 2, 3]])
    Path("a.elc").write_text(text[: text.index("a :")])
    assert "cut off" in refused("check", "a.csv", "--map", "a.elc")


@pytest.mark.parametrize("form", ["{}", "EEG {}-REF", "{}-Cz", "EEG_{}."])
def test_bids_electrodes_match_decorated_names(form):
    Path("e.tsv").write_text("name\tx\ty\tz\nFp1\t1\t2\t3\nF7\t4\t5\t6\nT7\tn/a\tn/a\tn/a\n")
    record_named([form.format(name) for name in ("F7", "FP1", "T7")], np.eye(3))
    assert_array_equal(read_map("e.tsv", "a.csv")[0], [[4, 5, 6], [1, 2, 3], [np.nan] * 3])


def test_a_pair_of_electrodes_is_neither_of_them():
    Path("e.tsv").write_text("name\tx\ty\nFp1\t1\t2\nF7\t4\t5\nT7\t7\t9\n")
    record_named(["Fp1-F7", "F7-T7", "T7-P7"], np.eye(3))
    assert "columns are 'Fp1-F7'" in refused("check", "a.csv", "--map", "e.tsv")


def test_a_binary_file_is_not_called_bad_text():
    record()
    message = refused("check", "a.npy", "--map", "./a.npy")
    assert "finds no places" in message and "--encoding" not in message


def two_shanks(apart):
    """Shanks 3 and 1, with the second so far to the right of the first."""
    np.save("a.npy", np.hstack([seen_at(PLACES / 20, seed=seed) for seed in range(2)]))
    groups = {
        shank: {
            "channels": [*range(first, first + 24)],
            "geometry": dict(enumerate((PLACES + np.array([shift, 0])).tolist(), first)),
        }
        for shank, first, shift in [(3, 0, 0), (1, 24, apart)]
    }
    Path("map.prb").write_text(f"channel_groups = {groups}")


def test_shanks_keep_their_own_numbers():
    two_shanks(apart=500)
    check("a.npy", "--map", "map.prb", "--kilosort", "k.json")
    assert json.loads(Path("k.json").read_text())["kcoords"] == [3] * 24 + [1] * 24


def test_shanks_in_their_own_coordinates_become_a_probe_each():
    two_shanks(apart=0)
    check("a.npy", "--map", "map.prb", "--probe", "p.json")
    probes = probeinterface.read_probeinterface("p.json").probes
    assert [each.get_contact_count() for each in probes] == [24, 24]
    assert "shank" in refused("check", "a.npy", "--map", "map.prb", "--kilosort", "k.json")
