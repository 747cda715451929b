"""Faults that hold for only a part of the recording."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import read_model, retino, save_places, seen_at

GRID = np.argwhere(np.ones((6, 7)))
ALL = np.arange(42)


def check(table, status, *options):
    np.save("table.npy", table)
    save_places("map.csv", GRID, column=ALL)
    given = ("--map", "map.csv", "--json", "--model", "model.retino", *options)
    return json.loads(retino("check", "table.npy", *given, status=status).stdout)


def swapped(table, rows, a=9, b=31):
    table[rows, [a, b]] = table[rows, [b, a]]
    return table


@pytest.mark.parametrize("onset", [400, 1000, 1700])
@pytest.mark.parametrize("pair", [(9, 31), (16, 17)])
def test_a_late_swap_is_dated_and_the_map_is_that_of_the_longer_part(onset, pair):
    (fault,) = check(swapped(seen_at(GRID, 2100), slice(onset, None), *pair), 3)["faults"]
    assert (fault["kind"], fault["columns"]) == ("swapped", list(pair))
    assert abs(fault["from_row"] - onset) < 50 and "until_row" not in fault
    moved = np.flatnonzero(read_model("model.retino")["site"] != ALL)
    assert moved.tolist() == (list(pair) if onset < 1050 else [])


def test_a_fault_that_ends_is_told_from_one_that_lasts():
    table = swapped(swapped(seen_at(GRID, 2000), slice(500)), slice(None), 2, 40)
    faults = {tuple(fault["columns"]): fault for fault in check(table, 3)["faults"]}
    assert abs(faults.pop((9, 31))["until_row"] - 500) < 50
    assert not {"from_row", "until_row"} & set(faults.pop((2, 40)))
    assert not faults


@pytest.mark.parametrize("noise", [0, 1])
def test_a_channel_that_dies_is_dated(noise):
    table = seen_at(GRID, 2000)
    table[1400:, 17] = np.random.default_rng(1).normal(0, noise, 600)
    (fault,) = check(table, 3)["faults"]
    assert (fault["kind"], fault["columns"]) == ("dead", [17])
    assert abs(fault["from_row"] - 1400) < 100


def test_a_change_of_gain_is_no_fault():
    table = seen_at(GRID, 2000)
    table[1200:, [9, 31]] *= 3
    assert check(table, 0)["verdict"] == "right"


def test_rows_are_those_of_the_input_and_every_output_names_them():
    table = swapped(seen_at(GRID, 6000), slice(4000, None))
    (fault,) = check(table, 3, "--rows", "1000:6000:2")["faults"]
    assert abs(fault["from_row"] - 4000) < 100
    retino("report", "model.retino", "-o", "page.html")
    assert f"from about row {fault['from_row']}" in Path("page.html").read_text()
    assert "from about row" in retino("check", "table.npy", "--map", "map.csv", status=3).stdout


@pytest.mark.heavy
def test_a_long_recording_is_sampled_over_its_whole_length():
    table = np.resize((seen_at(GRID, 30011) * 20).astype("i1"), (2**20 + 5000, 42))
    for onset in (250000, 800000):
        (fault,) = check(swapped(table.copy(), slice(onset, None)), 3)["faults"]
        assert abs(fault["from_row"] - onset) < len(table) / 8
