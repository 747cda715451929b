"""The model that a check writes is a layout like any other."""

import numpy as np
import pytest
from helpers import apply, hexagons, read_model, retino, seen_at, shuffled, smooth_fields


def check(table, columns, cells, *options, status=0):
    np.save("table.npy", table)
    lines = np.column_stack([columns, cells])
    np.savetxt("map.csv", lines, "%d", ",", header="column,row,col", comments="")
    arguments = "check", "table.npy", "--map", "map.csv", "--model", "model.retino"
    retino(*arguments, *options, status=status)
    return read_model("model.retino")


@pytest.fixture(scope="module")
def images():
    return smooth_fields(800, 8, 10, sigma=1.2)


def test_it_is_drawn_by_its_corrected_cells_and_inverted(images):
    table, cells = shuffled(images, (8, 10))
    cells[[3, 40]] = cells[[40, 3]]
    check(table, range(80), cells, status=3)
    np.testing.assert_array_equal(apply(table), images.reshape(-1, 8, 10))
    np.testing.assert_array_equal(apply(apply(table), "--inverse"), table)


def test_columns_off_the_map_are_not_drawn_and_come_back_empty(images):
    table, cells = shuffled(images, (8, 10))
    wider = np.column_stack([table, np.random.default_rng(0).normal(size=(800, 2))])
    check(wider, range(80), cells)
    drawn = apply(wider)
    np.testing.assert_array_equal(drawn, images.reshape(-1, 8, 10))
    np.save("drawn.npy", drawn)
    done = retino("apply", "model.retino", "drawn.npy", "-o", "back.npy", "--inverse", "--empty", 7)
    assert "2 of the columns have no cell" in done.stderr
    wider[:, 80:] = 7
    np.testing.assert_array_equal(np.load("back.npy"), wider)


def test_it_records_a_hexagonal_lattice():
    table, cells = seen_at(hexagons(8, 10)), np.mgrid[:8, :10].reshape(2, -1).T
    model = check(table, range(80), cells, "--hex")
    assert model["lattice"] == "hexagonal" and model["cells"].tolist() == cells.tolist()
    np.testing.assert_array_equal(apply(table), table.reshape(-1, 8, 10))
