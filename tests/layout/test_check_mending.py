"""From a check to the mended recording, and to tables for BIDS and for a whole study."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import refused, retino, save_places, seen_at

GRID = np.argwhere(np.ones((6, 7)))
NAMES = [f"E{number}" for number in range(42)]


def miswired(table):
    wrong = table.copy()
    wrong[:, [3, 20, 33]] = table[:, [20, 33, 3]]
    wrong[:, 10] *= -1
    return wrong


def save_named(path, table):
    pd.DataFrame(table, columns=NAMES).to_csv(path, index=False)


@pytest.mark.parametrize("kind", ["f4", "i2"])
def test_the_order_and_signs_mend_the_recording_and_so_does_apply(kind):
    table = (1000 * seen_at(GRID)).astype(kind)
    np.save("wrong.npy", wrong := miswired(table))
    done = retino("check", "wrong.npy", "--shape", "6x7", "--json", "--model", "m.retino", status=3)
    found = json.loads(done.stdout)
    np.testing.assert_array_equal(wrong[:, found["order"]] * found["signs"], table)
    retino("apply", "m.retino", "wrong.npy", "--mend", "-o", "mended.npy")
    np.testing.assert_array_equal(np.load("mended.npy"), table, strict=True)
    retino("check", "mended.npy", "--shape", "6x7")
    refused("apply", "m.retino", "wrong.npy", "--mend", "-o", "wrong.npy")
    np.testing.assert_array_equal(np.load("wrong.npy"), wrong)


def test_named_columns_are_mended_in_any_order():
    table = seen_at(GRID).round(4)
    save_named("wrong.csv", miswired(table))
    retino("check", "wrong.csv", "--shape", "6x7", "--model", "m.retino", status=3)
    pd.read_csv("wrong.csv")[NAMES[::-1]].to_csv("other.csv", index=False)
    retino("apply", "m.retino", "other.csv", "--mend", "-o", "mended.csv")
    np.testing.assert_allclose(pd.read_csv("mended.csv")[NAMES], table)


def test_nothing_is_mended_by_a_fit_an_undecided_check_or_wiring_that_changes():
    mend = ("apply", "m.retino", "table.npy", "--mend", "-o", "mended.npy")
    np.save("table.npy", table := seen_at(GRID, 2000))
    retino("fit", "table.npy", "-o", "m.retino")
    assert "only the model of a check" in refused(*mend, status=2)
    table[1200:] = miswired(table[1200:])
    np.save("table.npy", table)
    retino("check", "table.npy", "--shape", "6x7", "--model", "m.retino", status=3)
    assert "with --rows" in refused(*mend)
    np.save("table.npy", np.random.default_rng(0).normal(size=table.shape))
    retino("check", "table.npy", "--shape", "6x7", "--model", "m.retino", status=4)
    assert "undecided" in refused(*mend)


@pytest.mark.parametrize("by", [1, -1, 250])
@pytest.mark.heavy
def test_a_shift_along_a_line_is_repaired_in_full(by):
    table = seen_at(np.column_stack([np.zeros(500), np.arange(500)]), 600)
    np.save("table.npy", np.roll(table, by, 1))
    found = json.loads(retino("check", "table.npy", "--shape", 500, "--json", status=3).stdout)
    assert found["order"] == np.roll(np.arange(500), -by).tolist()


@pytest.mark.parametrize("span", [(1500, 3000), (1200, 1800)])
def test_a_block_that_is_reversed_for_a_while_is_dated(span):
    table = seen_at(np.argwhere(np.ones((10, 10))), 3000)
    table[slice(*span), 30:62] = table[slice(*span), 61:29:-1].copy()
    np.save("table.npy", table)
    done = retino("check", "table.npy", "--shape", "10x10", "--json", status=3)
    dated = json.loads(done.stdout)["faults"]
    assert {column for fault in dated for column in fault["columns"]} == set(range(30, 62))
    for fault in dated:
        assert abs(fault["from_row"] - span[0]) < 100
        assert abs(fault.get("until_row", 3000) - span[1]) < 100


def test_a_shape_must_suit_the_columns_and_come_alone():
    np.save("table.npy", seen_at(GRID))
    save_places("map.csv", GRID, column=range(42))
    assert "each of the 42 columns" in refused("check", "table.npy", "--shape", "6x6", status=2)
    assert "not both" in refused(
        "check", "table.npy", "--shape", "6x7", "--map", "map.csv", status=2
    )


def test_channels_tsv_keeps_the_fields_of_the_one_beside_the_recording():
    table = seen_at(GRID)
    table[:, 5] = 0
    save_named("sub-1_task-a_eeg.csv", table)
    check = ("check", "sub-1_task-a_eeg.csv", "--shape", "6x7", "--channels")
    retino(*check, "fresh.tsv", status=3)
    fresh = pd.read_csv("fresh.tsv", sep="\t")
    assert list(fresh) == ["name", "type", "units", "status", "status_description"]
    assert fresh["name"][fresh["status"] == "bad"].tolist() == ["E5"]
    given = pd.DataFrame({"name": [*NAMES, "ECG"], "type": "EEG", "status": "good", "units": "uV"})
    given.loc[9, "status"] = "bad"
    given.to_csv("sub-1_task-a_channels.tsv", sep="\t", index=False)
    retino(*check, "fresh.tsv", status=3)
    merged = pd.read_csv("fresh.tsv", sep="\t")
    assert merged[["name", "type", "units"]].equals(given[["name", "type", "units"]])
    assert merged["name"][merged["status"] == "bad"].tolist() == ["E5", "E9"]
    assert "sub-1_task-a_channels.tsv" in refused(*check, "sub-1_task-a_channels.tsv")
    assert pd.read_csv("sub-1_task-a_channels.tsv", sep="\t").equals(given)


def test_each_recording_gets_a_row_and_a_bad_file_stops_no_other():
    table = seen_at(GRID)
    np.save("right.npy", table)
    np.save("=wrong.npy", miswired(table))
    Path("cut.npy").write_bytes(Path("right.npy").read_bytes()[:999])
    files = ("right.npy", "cut.npy", "absent.npy", "=wrong.npy")
    done = retino("check", "--each", *files, "--shape", "6x7", "-o", "checks.csv", status=1)
    assert "1 right, 1 with faults, 0 undecided, 2 failed" in done.stdout
    rows = pd.read_csv("checks.csv")
    assert rows["recording"].tolist() == [*files[:3], "'=wrong.npy"]
    assert rows["verdict"].tolist() == ["right", "failed", "failed", "faults"]
    assert "absent.npy" in rows["message"][2]
    assert rows["faults"][3] == "misplaced 3 20 33; inverted 10" and rows["faulty"][3] == 4
    assert retino("check", "--each", "right.npy", "--shape", "6x7").stdout.count("\n") == 2


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_an_array_of_shots_names_its_channel_axis(axis):
    shots = np.random.default_rng(0).integers(100, size=(5, 30, 4)).astype("i2")
    np.save("shots.npy", np.moveaxis(shots, 2, axis))
    retino("convert", "shots.npy", "shots.npy", "--channel-axis", axis, "-o", "table.npy")
    np.testing.assert_array_equal(np.load("table.npy"), np.tile(shots.reshape(-1, 4), (2, 1)))
    assert "3 axes" in refused("convert", "table.npy", "--channel-axis", 1, "-o", "t.npy", status=2)
