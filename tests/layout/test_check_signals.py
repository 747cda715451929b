"""Faults of a channel's own signal, for the whole recording or a part of it."""

import json

import numpy as np
import pytest
from helpers import read_model, refused, retino, save_places, seen_at

GRID = np.argwhere(np.ones((8, 8)))
ROWS = 3200
SPANS = {"whole": (0, ROWS), "start": (0, 1100), "end": (1700, ROWS), "middle": (1200, 2000)}


def check(table, status=3, *options):
    np.save("table.npy", table)
    given = ("--shape", "8x8", "--json", "--model", "model.retino", *options)
    return json.loads(retino("check", "table.npy", *given, status=status).stdout)


def plant(kind, part):
    """Changes the rows, and gives the columns that are at fault."""
    noise, size = np.random.default_rng(1).normal(size=part.shape), part[:, 27].std()
    if kind == "inverted":
        part[:, 27] *= -1
    elif kind == "flat":
        part[:, 27] = 0.5
    elif kind == "dead":
        part[:, 27] = size * noise[:, 0]
    elif kind == "noisy":
        part[:, 27] += 4 * size * noise[:, 0]
    elif kind == "clipped":
        part[:, 27] = part[:, 27].clip(-size, size)
    elif kind == "copy":
        part[:, 27] = part[:, 62]
        return [27, 62]
    else:
        bridged = [18, 19, 20, 26, 27, 28]
        part[:, bridged] = part[:, bridged].mean(1, keepdims=True) + 0.01 * size * noise[:, :6]
        return bridged
    return [27]


@pytest.mark.parametrize("span", SPANS)
@pytest.mark.parametrize(
    "kind", ["inverted", "flat", "dead", "noisy", "clipped", "copy", "bridged"]
)
def test_each_fault_is_named_and_dated_and_no_neighbour_is_blamed(kind, span):
    table, (first, end) = seen_at(GRID, ROWS), SPANS[span]
    columns = plant(kind, table[first:end])
    found = check(table)
    (fault,) = found["faults"]
    assert fault["kind"] == {"flat": "dead", "copy": "bridged"}.get(kind, kind)
    assert fault["columns"] == columns
    assert abs(fault.get("from_row", 0) - first) <= 100
    assert abs(fault.get("until_row", ROWS) - end) <= 100
    assert found["order"] == list(range(64))
    verdicts = np.array([channel["verdict"] for channel in found["channels"]])
    assert np.flatnonzero(verdicts == "faulty").tolist() == columns
    assert (verdicts == "confirmed").sum() >= 50


def test_a_whole_connector_may_be_inverted_and_needs_a_new_reader():
    table = seen_at(GRID, 1000)
    table[:, 48:] *= -1
    assert check(table)["signs"] == [1] * 48 + [-1] * 16
    assert read_model("model.retino")["format_version"] == 3


def test_an_inverted_copy_is_called_so():
    table = seen_at(GRID, 1000)
    table[:, 5] = -table[:, 40]
    (fault,) = check(table)["faults"]
    assert fault["columns"] == [5, 40] and "at -1.0000" in fault["evidence"]


def test_a_bridge_may_be_larger_than_any_list_of_partners():
    places = np.argwhere(np.ones((12, 12)))
    table = seen_at(places, 1000)
    table[:, :40] = table[:, :40].mean(1, keepdims=True)
    np.save("table.npy", table)
    done = retino("check", "table.npy", "--shape", "12x12", "--json", status=3)
    assert [fault["columns"] for fault in json.loads(done.stdout)["faults"]] == [list(range(40))]


@pytest.mark.heavy
def test_a_duplicated_block_and_one_signal_on_all_are_said_in_words():
    table = seen_at(GRID, 1000)
    table[:, 32:] = table[:, :32]
    (fault,) = check(table, 4)["faults"]
    assert fault["description"] == "channels 32–63 duplicate 0–31"  # noqa: RUF001
    table = table[:, :1] + 1e-3 * np.random.default_rng(0).normal(size=table.shape) * table.std()
    assert "all channels carry one signal" in check(table, 4)["doubt"]


def test_noisy_copies_of_far_channels_are_named_and_move_nothing():
    shank = np.argwhere(np.ones((40, 2))) * [0.5, 1]
    table, copies = seen_at(shank, 3000), [7, 30, 61]
    noise = np.random.default_rng(1).normal(0, 0.4 * table.std(), (3000, 3))
    table[:, copies] = table[:, [47, 70, 21]] + noise
    np.save("table.npy", table)
    save_places("map.csv", shank, column=range(80))
    found = json.loads(retino("check", "table.npy", "--map", "map.csv", "--json", status=3).stdout)
    assert sorted(fault["columns"] for fault in found["faults"]) == [[7, 47], [21, 61], [30, 70]]
    assert found["order"] == list(range(80))


@pytest.mark.parametrize(("given", "offsets"), [(35, 0), (37, 0), (35, 1), (40, 1)])
def test_a_raw_file_read_with_the_wrong_count_is_not_passed(given, offsets):
    places = np.argwhere(np.ones((6, 6)))
    table = seen_at(places, 5180) + np.random.default_rng(1).normal(0, offsets, 36)
    (300 * table / table.std()).astype("<i2").tofile("recording.bin")
    raw = ("check", "recording.bin", "--raw", "int16", "--raw-channels")
    assert "try --raw-channels 36" in refused(*raw, given, "--shape", given, status=4)
    retino(*raw, 36, "--shape", "6x6")


def test_few_levels_and_dark_pixels_are_neither_clipped_nor_flat():
    table = seen_at(GRID, ROWS)
    table /= table.std()
    table[:, 27] = table[:, 27].round()
    assert check(table, 0)["faults"] == []
    assert check(np.maximum(table - 1, 0), 0)["faults"] == []
