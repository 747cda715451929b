"""Self-organising maps, against NumPy."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import apply, fashion, peak_kib, read_model, refused, retino
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

TABLE = np.random.default_rng(0).normal(size=(700, 5)) * [3, 2, 1, 1, 1] + 1000
LATTICES = [
    ["--shape", "6x9"],
    ["--shape", "6x9", "--torus"],
    ["--shape", "11x7", "--hex"],
    ["--shape", "6x7", "--hex", "--torus"],
    ["--shape", "13"],
    ["--shape", "13", "--torus"],
]


def som(table, *options):
    np.save("table.npy", table)
    done = retino("som", "table.npy", "-o", "model.retino", *options)
    model = read_model("model.retino")
    assert np.isfinite(model["codebook"]).all() and np.isfinite(model["u_matrix"]).all()
    return model | {"units": model["codebook"].reshape(-1, table.shape[1]), "stderr": done.stderr}


def map_distances(model):
    """A torus is measured as the nearest of nine copies of the flat map."""
    height, width = model["shape"]
    rows, cols = np.divmod(np.arange(height * width), width)
    is_hex = model["lattice"] == "hexagonal"
    step = np.sqrt(0.75) if is_hex else 1
    places = np.column_stack([cols + is_hex * (rows % 2) / 2, rows * step])
    turns = [-1, 0, 1] if model["torus"] else [0]
    shifts = [(x * width, y * height * step) for x in turns for y in turns]
    return np.min([cdist(places, places + shift) for shift in shifts], axis=0)


def row_distances(table, units):
    return np.sqrt(table.shape[1] * np.nanmean((table[:, None] - units) ** 2, axis=2))


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize("neighborhood", ["gaussian", "bubble"])
def test_an_epoch_and_the_measures_equal_numpys(lattice, neighborhood):
    table = np.where(np.random.default_rng(1).random(TABLE.shape) < 0.1, np.nan, TABLE)
    options = [*lattice, "--neighborhood", neighborhood, "--init", "samples", "--final-radius", 2]
    start = som(table, *options, "--epochs", 0)
    model = som(table, *options, "--epochs", 1)
    apart = map_distances(model)
    pull = np.exp(-(apart**2) / 8) if neighborhood == "gaussian" else 1.0 * (apart < 2.001)
    pull = pull[:, row_distances(table, start["units"]).argmin(1)]
    assert_allclose(model["units"], pull @ np.nan_to_num(table) / (pull @ ~np.isnan(table)))

    distances = row_distances(table, model["units"])
    best, second = distances.argsort(1, kind="stable")[:, :2].T
    found = apply(table)
    assert_array_equal(found[:, 0] * model["shape"][1] + found[:, 1], best)
    assert_allclose(found[:, 2], distances.min(1))
    assert_array_equal(model["hits"].ravel(), np.bincount(best, minlength=len(apart)))
    assert_allclose(model["quantization_error"], distances.min(1).mean())
    assert_allclose(model["topographic_error"], (apart[best, second] > 1.5).mean())
    sides = np.isclose(apart, 1)
    heights = (cdist(model["units"], model["units"]) * sides).sum(1) / sides.sum(1)
    assert_allclose(model["u_matrix"].ravel(), heights)


def test_an_inner_hexagon_has_two_neighbours_in_each_of_three_rows():
    """With one row to learn, a bubble of radius 1 moves the winner and its neighbours alone."""
    options = ["--shape", "11x7", "--hex", "--neighborhood", "bubble", "--final-radius", 1]
    table = np.array([[3.0, 0], [-3, 0], [0, 2], [0, -2], [0.01, 0.01]])
    start = som(table, *options, "--epochs", 0)
    row, col, _ = apply(table)[-1].astype(int)
    moved = np.isclose(som(table, *options, "--epochs", 1)["codebook"], table[-1]).all(2)
    assert list(moved.sum(1)[row - 1 : row + 2]) == [2, 3, 2] and moved.sum() == 7
    assert_allclose(np.sort(map_distances(start)[row * 7 + col][moved.ravel()]), [0] + [1] * 6)


def test_the_start_lies_about_the_mean_at_the_datas_scale():
    units = som(TABLE * 1e6, "--shape", "8x12", "--epochs", 0)["units"] / 1e6
    assert_allclose(units.mean(0), TABLE.mean(0))
    assert_allclose(units.std(0)[:2], [3, 2], rtol=0.15)


@pytest.mark.parametrize("options", [[], ["--online", "--epochs", 1], ["--init", "samples"]])
def test_the_same_bytes_on_one_and_two_threads(options):
    files = []
    for threads in [1, 2]:
        som(fashion(3000), "--shape", "9x9", "--threads", threads, *options)
        files.append(Path("model.retino").read_bytes())
    assert files[0] == files[1]


@pytest.mark.parametrize("options", [[], ["--online"], ["--neighborhood", "bubble"], ["--hex"]])
def test_a_map_of_a_square_is_ordered(options):
    table = np.random.default_rng(0).random((3000, 2))
    model = som(table, "--shape", "10x10", "--init", "samples", *options)
    assert model["quantization_error"] < 0.055 and model["topographic_error"] < 0.06
    colors = model["colors"].reshape(-1, 3).astype(float)
    likeness = cdist(colors, colors).ravel(), cdist(model["units"], model["units"]).ravel()
    assert np.corrcoef(*likeness)[0, 1] > 0.8


@pytest.mark.parametrize("options", [[], ["--online"], ["--neighborhood", "bubble"]])
@pytest.mark.parametrize("rows", [1, 3])
def test_few_rows_and_empty_ones_leave_no_nan(options, rows):
    table = np.vstack([TABLE[:rows], np.full(5, np.nan)])
    table[:, 4] = np.nan
    model = som(table, "--shape", "30x30", *options)
    assert model["hits"].sum() == rows
    assert list(np.isnan(apply(table)).any(1)) == [False] * rows + [True]


@pytest.mark.parametrize("scale", ["standard", "minmax"])
def test_scaling_is_kept_and_swamping_is_warned_of(scale):
    table = np.tile(TABLE, (4, 1)) * [1, 1e5, 1, 1, 1]
    assert "column 1 has 100.0%" in som(table)["stderr"]
    model = som(table, "--scale", scale)
    spread = table.std(0) if scale == "standard" else np.ptp(table, axis=0)
    assert not model["stderr"] and 200 < model["hits"].size < 330
    assert_allclose(apply(table)[:, 2], cdist(table / spread, model["units"] / spread).min(1))


def test_pipes_names_colours_and_the_codebook():
    frame = pd.DataFrame(TABLE, [f"r{i}" for i in range(700)], list("abcde"))
    options = ["--shape", "4x6", "--codebook", "units.npy"]
    retino("som", "-", "-o", "model.retino", *options, input=frame.to_csv())
    model = read_model("model.retino")
    assert_array_equal(np.load("units.npy"), model["codebook"])
    frame[list("edcba")].to_csv("rows.csv")
    retino("apply", "model.retino", "rows.csv", "-o", "units.csv", "--colors")
    found = pd.read_csv("units.csv", index_col=0)
    assert list(found.index) == list(frame.index)
    assert_allclose(found[["row", "col", "distance"]], model["row_units"])
    assert_array_equal(found[["red", "green", "blue"]], model["colors"][found.row, found.col])


def test_text_beyond_the_budget_is_read_again():
    np.savetxt("a.csv", fashion(3000)[:, 400:460], "%d", ",")
    for name, memory in [("kept", 100), ("streamed", 1)]:
        retino("som", "a.csv", "-o", name, "--shape", "3x3", "--memory", memory)
    assert_allclose(read_model("kept")["codebook"], read_model("streamed")["codebook"], atol=1e-6)


def test_refusals():
    som(TABLE)
    for options, cause in [(["3x3x3"], "line or a plane"), (["5x4", "--hex", "--torus"], "even")]:
        assert cause in refused("som", "table.npy", "-o", "m", "--shape", *options, status=2)
    np.save("bad.npy", [[1, 2, np.inf, 4, 5]])
    assert "row 0, column 2" in refused("apply", "model.retino", "bad.npy", "-o", "out.npy")
    assert "row 0, column 2" in refused("som", "bad.npy", "-o", "m")


@pytest.mark.heavy
def test_memory_does_not_grow_with_the_rows():
    peaks = []
    for rows in [10000, 100000]:
        np.save("table.npy", np.resize(fashion(), (rows, 784)))
        peaks.append(peak_kib("som", "table.npy", "-o", "m", "--shape", "4x4", "--epochs", 1))
    assert peaks[1] < 1.15 * peaks[0]
