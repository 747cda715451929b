"""Corrupt rows, spikes and fill values are named and withstood, and honest tails are let be."""

import numpy as np
import pytest
from helpers import (
    embed,
    exact_columns,
    fashion,
    fit,
    read_model,
    refused,
    retino,
    save_places,
    shuffled,
    smooth_fields,
)
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import procrustes

SHAPE = (6, 8)
NETCDF_FILL = 9.97e36


def recording(rows, dtype="f8", offset=0):
    table, truth = shuffled(smooth_fields(rows, *SHAPE) * 1000 + offset, SHAPE)
    return table.astype(dtype), truth


def scattered(table, share):
    return np.random.default_rng(1).random(table.shape) < share


def run(command, table, *options):
    np.save("table.npy", table)
    return retino(command, "table.npy", *options).stderr


def assert_fits_like_gaps(table, is_spoilt, truth, words, *options):
    expected = fit(np.where(is_spoilt, np.nan, table), "--shape", "6x8", *options)
    model = fit(table, "--shape", "6x8", *options)
    assert words in model["stderr"]
    assert "look" not in expected["stderr"]
    assert exact_columns(model["cells"], truth).all()
    assert (model["black"], model["white"]) == (expected["black"], expected["white"])
    assert_allclose(model["mean"], expected["mean"], atol=1e-6)


@pytest.mark.parametrize("rows", [300, 9000])
@pytest.mark.parametrize("options", [(), ("--remove-drift",)])
@pytest.mark.parametrize(
    ("bad", "value", "words"),
    [
        ([0], NETCDF_FILL, "48 values look like fill values: row 0,"),
        ([123], np.random.default_rng(0).uniform(-1e5, 1e5, 48), "row 123, counting"),
        ([7, 8, 250], -2e4, "rows 7, 8, 250, counting from 0, look corrupt"),
    ],
)
def test_a_fit_leaves_out_corrupt_rows(rows, options, bad, value, words):
    table, truth = recording(rows)
    table[bad] = value
    assert_fits_like_gaps(table, np.isin(np.arange(rows), bad)[:, None], truth, words, *options)


@pytest.mark.parametrize(("rows", "share"), [(400, 0.001), (9000, 0.001), (3000, 0.3)])
@pytest.mark.parametrize(
    ("dtype", "offset", "value"),
    [("f4", 0, -9999), ("f4", 0, NETCDF_FILL), ("i2", 0, -32768), ("u2", 5000, 65535)],
)
def test_a_fit_leaves_out_fill_values(rows, share, dtype, offset, value):
    table, truth = recording(rows, dtype, offset)
    is_spoilt = scattered(table, share)
    table[is_spoilt] = value
    assert_fits_like_gaps(table, is_spoilt, truth, f"holds {value:g}")


def test_a_row_does_not_hide_a_spike():
    table, truth = recording(9000)
    table[10], table[4000, 5] = 1e9, 3e4
    assert_fits_like_gaps(table, table >= 3e4, truth, "row 4000, column 5, counting from 0")


def test_the_wide_route_leaves_them_out():
    table, truth = shuffled(smooth_fields(150, 46, 46, sigma=1.2), (46, 46))
    table[40] = 1e4
    model = fit(table, "--shape", "46x46")
    assert "row 40," in model["stderr"]
    assert exact_columns(model["cells"], truth).all()


@pytest.mark.parametrize(("rows", "words"), [(500, "row 77,"), (9000, "a sample of 2000")])
def test_a_pipe_is_fitted_from_its_sample(rows, words):
    table, truth = recording(rows)
    table[77] = 1e7
    text = "\n".join(",".join(f"{value:.0f}" for value in row) for row in table)
    done = retino("fit", "-", "-o", "model.retino", "--shape", "6x8", input=text)
    assert words in done.stderr and "1e+07" in done.stderr
    assert exact_columns(read_model("model.retino")["cells"], truth).all()


@pytest.mark.parametrize("place", [np.s_[900], np.s_[900, 20], np.s_[900, 20:22]])
def test_a_check_finds_no_fault(place):
    table, truth = recording(3000)
    table[place] = 1e6
    save_places("map.csv", truth, column=range(48))
    assert "row 900," in run("check", table, "--map", "map.csv")


def test_correlate_warns_and_stays_plain():
    table, _ = recording(5000)
    table[4321] = 1e5
    assert "row 4321," in run("correlate", table, "-o", "matrix.npy")
    assert_allclose(np.load("matrix.npy"), np.corrcoef(table.T), atol=1e-9)


def sheet(rows=400):
    random = np.random.default_rng(0)
    places = random.uniform(size=(rows, 2)) * [2, 1]
    return places @ np.linalg.qr(random.normal(size=(10, 2)))[0].T, places


@pytest.mark.parametrize("method", ["mds", "isomap", "lle"])
@pytest.mark.parametrize("place", [np.s_[0], np.s_[0, 3]])
def test_embed_keeps_the_other_rows_apart(method, place):
    table, _ = sheet()
    expected = embed(table[1:], "--method", method)["points"]
    table[place] = NETCDF_FILL
    np.save("filled.npy", table)
    assert "--impute" in refused("embed", "filled.npy", "-o", "points.npy", "--method", method)
    model = embed(table, "--method", method, "--impute")
    assert "row 0," in model["stderr"]
    assert procrustes(expected, model["points"][1:])[2] < 0.02


def test_embed_shows_an_outlier_where_it_lies():
    table, _ = sheet()
    table[9] *= 100
    model = embed(table, "--method", "mds")
    assert "row 9," in model["stderr"] and "kept" in model["stderr"]
    assert np.abs(model["points"][:, 0]).argmax() == 9


@pytest.mark.parametrize("rows", [300, 5000])
def test_a_map_leaves_them_out(rows):
    table, _ = recording(rows)
    is_spoilt = scattered(table, 0.01)
    is_spoilt[33] = True
    options = ("-o", "map.retino", "--shape", "3x3")
    run("som", np.where(is_spoilt, np.nan, table), *options)
    expected = read_model("map.retino")["codebook"]
    assert "row 33," in run("som", np.where(is_spoilt, -9999, table), *options)
    assert_array_equal(read_model("map.retino")["codebook"], expected)


HONEST = {
    "cauchy": lambda random, size: random.standard_cauchy(size),
    "log-normal": lambda random, size: random.lognormal(0, 2, size),
    "loud rows": lambda random, size: random.normal(size=size) * random.standard_t(2, (size[0], 1)),
    "sparse counts": lambda random, size: random.poisson(random.lognormal(-3, 2, size)),
    "mixed units": lambda random, size: random.normal(size=size) * np.logspace(-9, 9, size[1]),
    "clipped": lambda random, size: (random.standard_t(3, size) * 3000).clip(-32768, 32767),
    "rare pixels": lambda random, size: fashion(size[0])[:, : size[1]].astype("f4"),
}


@pytest.mark.parametrize("kind", HONEST)
@pytest.mark.parametrize("size", [(40, 100), (500, 3), (6000, 60)])
def test_honest_tails_raise_no_alarm(kind, size):
    table = HONEST[kind](np.random.default_rng(0), size)
    assert run("correlate", table, "-o", "matrix.npy", "--quiet") == ""


@pytest.mark.parametrize("command", ["fit", "correlate", "embed", "som"])
def test_places_are_those_of_the_input(command):
    table, _ = recording(400)
    table[300, 40] = 1e9
    output = "out.retino" if command in ("fit", "som") else "out.npy"
    np.save("table.npy", table)
    options = ("-o", output, "--rows", "100:400", "--columns", "24:48")
    done = retino(command, "table.npy", *options, status=command in ("embed", "som"))
    assert "row 300, column 40," in done.stderr


@pytest.mark.heavy
def test_a_long_recording_is_screened_in_its_stretches():
    table, truth = recording(20000, "i2")
    table = np.tile(table, (60, 1))
    table[scattered(table[:, :1], 0.001)[:, 0], 7] = -32768
    model = fit(table, "--shape", "6x8")
    assert "holds -32768" in model["stderr"] and model["black"] > -5000
    assert exact_columns(model["cells"], truth).all()
