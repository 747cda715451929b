import csv
import json

import numpy as np
import probeinterface
import pytest
from helpers import hexagons, refused, retino, save_places, seen_at, smooth_fields

CELLS = np.argwhere(np.ones((16, 16)))


def check(table, *options, status=3, map="map.csv"):
    np.save("table.npy", table)
    done = retino("check", "table.npy", "--map", map, "--json", *options, status=status)
    return {(fault["kind"], *fault["columns"]) for fault in json.loads(done.stdout)["faults"]}


def save_map(numbers=range(256), cells=CELLS):
    lines = np.column_stack([numbers, cells])
    np.savetxt("map.csv", lines, "%d", ",", header="column,row,col", comments="")


def damaged(table):
    table = table.copy()
    table[:, [3, 40]] = table[:, [40, 3]]
    table[:, 20] = np.random.default_rng(0).normal(size=len(table))
    table[:, [30, 31]] = table[:, [30, 31]].mean(1, keepdims=True)
    return table


FAULTS = {("swapped", 3, 40), ("dead", 20), ("bridged", 30, 31)}


@pytest.fixture(scope="module")
def table():
    return smooth_fields(800, 16, 16, sigma=1.2)


@pytest.mark.heavy
def test_a_right_map_draws_no_complaint_whatever_the_gains(table):
    save_map()
    assert check(table * np.geomspace(1e-4, 1e4, 256), status=0) == set()
    assert "no fault" in retino("check", "table.npy", "--map", "map.csv").stdout


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.heavy
def test_just_the_faults_are_named_and_the_corrected_map_has_no_swap(table, first):
    save_map(range(first, first + 256), CELLS + first)
    assert check(damaged(table), "-o", "corrected.csv") == FAULTS
    text = retino("check", "table.npy", "--map", "map.csv", status=3)
    assert ("from 1" in text.stderr) == bool(first)
    assert "swapped    columns 3, 40: the correlation with the neighbours is" in text.stdout
    with open("corrected.csv") as file:
        cells = [[int(line["row"]), int(line["col"])] for line in csv.DictReader(file)]
    expected = CELLS + first
    expected[[3, 40]] = expected[[40, 3]]
    assert cells == expected.tolist()
    assert check(damaged(table), map="corrected.csv") == FAULTS - {("swapped", 3, 40)}


def test_a_map_that_could_count_from_either_is_refused(table):
    np.save("table.npy", table)
    save_map(range(1, 256), CELLS[1:])
    assert "could count from 0 or from 1" in refused("check", "table.npy", "--map", "map.csv")
    save_map([0, *range(2, 257)])
    assert "line 257: column '256'" in refused("check", "table.npy", "--map", "map.csv")


@pytest.mark.parametrize("pair", [(0, 1), (0, 17), (5, 21), (100, 101), (100, 117), (0, 255)])
def test_even_neighbours_that_are_swapped_are_found(table, pair):
    numbers = np.arange(256)
    numbers[list(pair)] = pair[::-1]
    save_map(numbers)
    assert check(table) == {("swapped", *pair)}


def test_a_cycle_and_a_shift_are_misplaced(table):
    numbers = np.arange(256)
    numbers[[5, 90, 200]] = 90, 200, 5
    numbers[32:48] = np.roll(numbers[32:48], 1)
    save_map(numbers)
    assert check(table) == {("misplaced", 5, 90, 200), ("misplaced", *range(32, 48))}


@pytest.mark.heavy
def test_a_swap_with_a_dead_channel_is_both(table):
    broken = table.copy()
    broken[:, 50], broken[:, 180] = table[:, 180], 0
    save_map()
    assert check(broken) == {("dead", 180), ("swapped", 50, 180)}


@pytest.mark.parametrize("jitter", [0, 0.35])
def test_hexagons_and_scattered_sites_are_checked(jitter):
    places = hexagons(8, 8) + np.random.default_rng(0).uniform(-jitter, jitter, (64, 2))
    save_places("map.csv", places, channel=range(64))
    assert check(seen_at(places), status=0) == set()
    assert check(damaged(seen_at(places))) == FAULTS


@pytest.mark.heavy
def test_a_common_signal_hides_a_dead_channel_until_it_is_removed(table):
    save_map()
    swamped = damaged(table) + 20 * np.random.default_rng(1).normal(size=(800, 1))
    assert check(swamped, "--remove-common") == FAULTS


def test_names_match_loosely_and_columns_off_the_map_are_not_checked():
    names = [f"Fc{column}." for column in range(25)] + ["sync"]
    table = np.column_stack([smooth_fields(500, 5, 5), np.zeros(500)])
    table[:, 6] = 1
    np.savetxt("table.csv", table, "%.5f", ",", header=",".join(names), comments="")
    save_places("map.csv", np.argwhere(np.ones((5, 5))), label=[f"FC{at}" for at in range(25)])
    done = retino("check", "table.csv", "--map", "map.csv", "--json", status=3)
    assert "1 of the 26 columns" in done.stderr
    fault = {"kind": "dead", "columns": [6], "evidence": "it never varies", "names": ["Fc6."]}
    found = json.loads(done.stdout)
    assert (found["faults"], found["verdict"], found["untested"]) == ([fault], "faults", [6, 25])


def test_noise_cannot_test_a_map():
    np.save("table.npy", np.random.default_rng(0).normal(size=(100, 256)))
    save_map()
    assert "cannot test the map" in refused("check", "table.npy", "--map", "map.csv", status=4)


def test_probes_go_to_and_from_probeinterface_and_kilosort():
    probe = probeinterface.generate_multi_shank(2, [70, 0], num_columns=3, num_contact_per_column=8)
    wiring = np.random.default_rng(0).permutation(48)
    probe.set_device_channel_indices(wiring)
    probeinterface.write_probeinterface("probe.json", probe)
    places, shanks = (each[wiring.argsort()] for each in (probe.contact_positions, probe.shank_ids))
    outputs = ("--probe", "fixed.json", "--kilosort", "kilosort.json")
    assert check(damaged(seen_at(places / 20)), *outputs, map="probe.json") == FAULTS
    places[[3, 40]], shanks[[3, 40]] = places[[40, 3]], shanks[[40, 3]]
    fixed = probeinterface.read_probeinterface("fixed.json").probes[0]
    assert fixed.device_channel_indices.tolist() == list(range(48))
    np.testing.assert_allclose(fixed.contact_positions, places)
    assert fixed.shank_ids.tolist() == shanks.tolist()
    with open("kilosort.json") as file:
        written = json.load(file)
    live = [channel for channel in range(48) if channel != 20]
    assert (written["chanMap"], written["n_chan"]) == (live, 48)
    np.testing.assert_allclose(np.column_stack([written["xc"], written["yc"]]), places[live])
    assert written["kcoords"] == shanks[live].astype(int).tolist()
    assert check(np.load("table.npy"), map="kilosort.json") == {("bridged", 30, 31)}
