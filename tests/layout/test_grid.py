from pathlib import Path

import numpy as np
import pytest
from helpers import exact_columns, fashion, fit, peak_kib, refused, shuffled, smooth_fields

CONSTANT, NOISE, DUPLICATE = 1, 2, 3


def assert_own_cells(model):
    cells = model["cells"]
    assert (cells >= 0).all() and (cells < model["shape"]).all()
    assert len(np.unique(cells, axis=0)) == len(cells)


@pytest.mark.parametrize(
    ("shape", "frame"),
    [
        ((4, 9), "4x9"),
        ((9, 4), "9x4"),
        ((4, 9), "9x4"),
        ((12, 12), "12x12"),
        ((7, 10), "12x15"),
        ((2, 40), "2x40"),
        ((1, 30), "1x30"),
        ((30,), "30"),
        ((3, 4, 5), "3x4x5"),
    ],
)
def test_any_rectangle_is_recovered(shape, frame):
    table, truth = shuffled(smooth_fields(600, *shape), shape)
    model = fit(table, "--shape", frame)
    assert "x".join(map(str, model["shape"])) == frame
    assert_own_cells(model)
    assert exact_columns(model["cells"], truth).all()


@pytest.mark.heavy
def test_fashion_mnist_is_recovered():
    table, truth = shuffled(fashion(), (28, 28))
    assert exact_columns(fit(table, "--shape", "28x28")["cells"], truth).mean() >= 0.96


@pytest.mark.parametrize("method", ["grid", "isomap"])
@pytest.mark.heavy
def test_the_order_of_the_columns_steers_nothing(method):
    table = fashion(150)[:, 200:560]
    order = np.random.default_rng(0).permutation(table.shape[1])
    varies = table.std(0)[order] > 0
    first = fit(table, "--method", method)["cells"][order]
    second = fit(table[:, order], "--method", method)["cells"]
    np.testing.assert_array_equal(first[varies], second[varies])


@pytest.mark.parametrize("method", ["grid", "isomap"])
def test_the_thread_count_changes_no_byte(method):
    files = []
    for threads in (1, 2, 5):
        fit(smooth_fields(60, 17, 17), "--threads", threads, "--method", method)
        files.append(Path("model.retino").read_bytes())
    assert files[0] == files[1] == files[2]


@pytest.mark.parametrize("method", ["grid", "isomap"])
@pytest.mark.parametrize("rows", [2, 3, 200])
@pytest.mark.parametrize("columns", [1, 2, 3, 4, 5])
def test_tiny_tables_get_a_layout(columns, rows, method):
    model = fit(smooth_fields(rows, columns), "--method", method, "--delta", 0)
    assert np.isfinite(model["places"]).all()
    if method == "grid":
        assert_own_cells(model)


def test_constant_and_noise_columns_take_the_cells_left_over():
    table, truth = shuffled(smooth_fields(600, 10, 10), (10, 10))
    table[:, 3] = 7
    table[:, 50] = np.random.default_rng(1).normal(size=600)
    model = fit(table, "--shape", "10x10")
    assert_own_cells(model)
    assert model["status"][[3, 50]].tolist() == [CONSTANT, NOISE]
    assert np.isnan(model["positions"][[3, 50]]).all()
    good = model["status"] == 0
    assert good.sum() == 98
    assert exact_columns(model["cells"][good], truth[good]).all()


@pytest.mark.parametrize("dead", [9, 11, 27, 46, 51])
def test_a_dead_sensor_near_the_edge_keeps_its_hole(dead):
    table = smooth_fields(600, 8, 8)
    table[:, dead] = 0
    assert exact_columns(fit(table)["cells"], np.argwhere(np.ones((8, 8)))).all()


def test_identical_columns_are_marked_and_harm_no_other():
    table, truth = shuffled(smooth_fields(600, 8, 8), (8, 8))
    table[:, 10] = table[:, 20]
    model = fit(table, "--shape", "8x8")
    assert_own_cells(model)
    assert np.flatnonzero(model["status"] == DUPLICATE).tolist() == [10, 20]
    good = model["status"] == 0
    assert exact_columns(model["cells"][good], truth[good]).all()


@pytest.mark.parametrize("seed", range(4))
def test_independent_blocks_each_stay_whole(seed):
    blocks = [shuffled(smooth_fields(800, 8, 8, seed=seed + 9 * i), (8, 8)) for i in range(2)]
    model = fit(np.hstack([table for table, _ in blocks]), "--shape", "8x16")
    assert_own_cells(model)
    for cells, (_, truth) in zip(np.split(model["cells"], 2), blocks, strict=True):
        assert exact_columns(cells, truth).all()


@pytest.mark.parametrize("method", ["grid", "isomap"])
def test_correlations_of_exactly_zero(method):
    signs = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], np.int8)
    model = fit(np.tile(signs, (25, 1)), "--method", method)
    assert np.isfinite(model["places"]).all()
    assert len(np.unique(model["places"], axis=0)) == 3


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (np.zeros((0, 4)), "0 rows"),
        (np.arange(4.0)[None], "1 row;"),
        (np.zeros((4, 0)), "no columns"),
        (np.ones((9, 4)), "every column is constant"),
        (np.array([[1, 2], [3, -np.inf], [0, 1]]), "row 1, column 1, counting from 0"),
        (np.array([[np.inf, 2], [3, 4], [0, 1]], np.float16), "infinite"),
        (np.array([[1, 2], [3, 1e200], [0, 1]]), "too large"),
    ],
)
def test_hopeless_tables_are_refused(table, cause):
    np.save("bad.npy", table)
    message = refused("fit", "bad.npy", "-o", "model.retino")
    assert "bad.npy" in message and cause in message
    assert not Path("model.retino").exists()


def test_more_columns_than_cells_names_the_way_out():
    np.save("table.npy", smooth_fields(20, 30))
    message = refused("fit", "table.npy", "-o", "model.retino", "--shape", "5x5")
    assert "30 columns" in message and "25 cells" in message and "5x6" in message


@pytest.mark.heavy
def test_memory_does_not_grow_with_the_rows():
    peaks = []
    for rows in (6000, 60000):
        np.save("table.npy", np.resize(fashion(), (rows, 784)))
        peaks.append(peak_kib("fit", "table.npy", "-o", "model.retino", "--shape", "28x28"))
    assert peaks[1] < 1.3 * peaks[0]
