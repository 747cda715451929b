"""Whole patterns, and the three outcomes of a check."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import read_model, retino, save_places, seen_at

GRID = np.argwhere(np.ones((8, 8)))
PROBE = np.argwhere(np.ones((32, 2))) * [0.6, 1]
SCATTERED = GRID + np.random.default_rng(0).uniform(-0.35, 0.35, (64, 2))
ALL = np.arange(64)


def check(table, places, status, **fields):
    np.save("table.npy", table)
    save_places("map.csv", places, column=range(len(places)), **fields)
    outputs = ("--json", "--model", "model.retino", "-o", "corrected.csv")
    return json.loads(
        retino("check", "table.npy", "--map", "map.csv", *outputs, status=status).stdout
    )


def told(found):
    return [(fault.get("pattern"), fault.get("description")) for fault in found["faults"]]


PATTERNS = {
    "reversed": (np.r_[:20, 43:19:-1, 44:64], "reversed", "channels 20-43 are reversed"),
    "shift": (np.roll(ALL, 1), "shifted", "the map is shifted by one"),
    "block shift": (np.r_[:9, 12:40, 9:12, 40:64], "shifted", "channels 9-39 are shifted by 3"),
    "halves": (np.roll(ALL, 32), "exchanged", "channels 0-31 and 32-63 are exchanged"),
    "blocks": (
        np.r_[:3, 41:51, 13:41, 3:13, 51:64],
        "exchanged",
        "channels 3-12 and 41-50 are exchanged",
    ),
    "pairs": (
        np.r_[:10, ALL[10:30] ^ 1, 30:64],
        "interleaved",
        "odd and even are exchanged in channels 10-29",
    ),
    "dealt": (
        np.r_[:32:2, 1:32:2, 32:64],
        "interleaved",
        "the two halves of channels 0-31 are interleaved",
    ),
}


@pytest.mark.parametrize("places", [GRID, PROBE, SCATTERED], ids=["grid", "probe", "scattered"])
@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_is_repaired_and_named(places, name):
    holds, pattern, description = PATTERNS[name]
    found = check(seen_at(places, 2000), places[holds], 3)
    np.testing.assert_allclose(read_model("model.retino")["positions"], places)
    assert told(found) == [(pattern, description.replace("-", "\N{EN DASH}"))]
    assert found["verdict"] == "faults"
    assert found["map_agreement"] < found["corrected_agreement"]


@pytest.mark.parametrize(
    ("change", "pattern", "words"),
    [(np.fliplr, "reversed", "mirrored"), (np.rot90, None, "turned")],
)
def test_a_region_of_a_grid_is_named(change, pattern, words):
    holds = ALL.reshape(8, 8).copy()
    holds[2:6, 1:5] = change(holds[2:6, 1:5].copy())
    found = check(seen_at(GRID, 2000), GRID[holds.ravel()], 3)
    np.testing.assert_allclose(read_model("model.retino")["positions"], GRID)
    assert told(found) == [(pattern, f"a region of 16 channels is {words}")]


def test_two_faults_at_once_and_a_dead_channel_within_one():
    table, holds = seen_at(SCATTERED, 2000), np.r_[:8, 27:7:-1, 28:64]
    holds[[40, 60]], table[:, [12, 20]] = [60, 40], 0
    found = check(table, SCATTERED[holds], 3)
    np.testing.assert_allclose(read_model("model.retino")["positions"], SCATTERED)
    assert [fault["kind"] for fault in found["faults"]] == ["dead", "dead", "misplaced", "swapped"]


def test_a_fault_of_no_pattern_is_repaired_by_a_fresh_fit():
    holds = np.random.default_rng(0).permutation(64)
    check(seen_at(SCATTERED, 2000), SCATTERED[holds], 3)
    np.testing.assert_allclose(read_model("model.retino")["positions"], SCATTERED)


def test_wires_exchanged_between_tetrodes_are_named_and_nothing_else_moves():
    random, tetrode = np.random.default_rng(0), np.repeat(range(6), 4)
    table = random.normal(size=(1500, 6))[:, tetrode] + 0.6 * random.normal(size=(1500, 24))
    table[:, [2, 17]] = table[:, [17, 2]]
    found = check(table, np.argwhere(np.ones((6, 4))), 3, shank=tetrode)
    assert [fault["columns"] for fault in found["faults"]] == [[2, 17]]
    assert "between shanks 0 and 4" in found["faults"][0]["description"]


def test_a_large_block_on_the_wrong_shank_is_repaired():
    shank = ALL // 32
    places = np.argwhere(np.ones((2, 16, 2)))[:, 1:] + np.outer(shank, [0, 20])
    holds = np.r_[:20, 52:64, 32:52, 20:32]
    found = check(seen_at(places, 2000), places[holds], 3, shank=shank[holds])
    assert found["verdict"] == "faults"
    np.testing.assert_array_equal(holds[read_model("model.retino")["site"]], ALL)


def test_channels_outside_the_tissue_are_not_tested_and_stay():
    random, table = np.random.default_rng(1), seen_at(PROBE, 2000)
    table[:, 46:] = random.normal(size=(2000, 1)) + 0.6 * random.normal(size=(2000, 18))
    found = check(table, PROBE, 0)
    assert found["verdict"] == "right"
    assert set(range(48, 64)) <= set(found["untested"]) <= set(range(44, 64))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.heavy
def test_a_recording_of_another_array_is_undecided_and_no_map_is_written(seed):
    cloud = np.random.default_rng(seed).random((64, 6)) * 3
    found = check(seen_at(cloud, 2000), GRID, 4)
    assert (found["verdict"], found["faults"]) == ("undecided", [])
    assert not Path("corrected.csv").exists()
    np.testing.assert_allclose(read_model("model.retino")["positions"], GRID)


def test_a_spike_and_a_corrupt_row_make_no_fault():
    table = seen_at(GRID, 2000)
    table[100, 7], table[200, [30, 50]], table[300] = 1e5, 1e4, 3e4
    assert check(table, GRID, 0)["verdict"] == "right"


@pytest.mark.parametrize("seed", range(6))
def test_dead_and_bridged_channels_move_no_others(seed):
    """The map is only roughly where the sensors are, as on a cap, so wrong orders gain a little."""
    random = np.random.default_rng(seed)
    places = GRID + random.normal(0, 0.06, GRID.shape)
    table = seen_at((GRID + random.uniform(-0.3, 0.3, GRID.shape)) / 2, 300, seed)
    a, b, dead, c, d = random.permutation(64)[:5].tolist()
    table[:, [a, b]], table[:, dead] = table[:, [b, a]], 0
    table[:, [c, d]] = table[:, [c, d]].mean(1, keepdims=True)
    named = {(fault["kind"], *fault["columns"]) for fault in check(table, places, 3)["faults"]}
    assert named == {("swapped", *sorted([a, b])), ("dead", dead), ("bridged", *sorted([c, d]))}
