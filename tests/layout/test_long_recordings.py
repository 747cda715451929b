"""A long recording is read in stretches."""

from pathlib import Path

import numpy as np
import pytest
from helpers import exact_columns, read_model, refused, retino, shuffled, smooth_fields
from numpy.testing import assert_allclose

ROWS = 2**20 + 12345
FIELDS, TRUTH = shuffled((smooth_fields(30011, 4, 4) * 300).astype("i2"), (4, 4))


def recording(rows=ROWS):
    return np.resize(FIELDS, (rows, 16))


def fit(*arguments):
    done = retino("fit", *arguments, "--shape", "4x4", "-o", "m.retino")
    return read_model("m.retino"), done.stderr


def test_reading_stops_once_the_correlations_settle_at_any_thread_count():
    table = recording()
    np.save("a.npy", table)
    model, notes = fit("a.npy", "--threads", 1)
    assert model["rows"] == 2**19
    assert f"read {2**19} of the {ROWS} rows" in notes
    assert "no longer changed" in notes
    assert exact_columns(model["cells"], TRUTH).all()
    first = Path("m.retino").read_bytes()
    np.save("head.npy", table[:400001])
    np.save("tail.npy", table[400001:])
    assert_allclose(fit("head.npy", "tail.npy")[0]["mean"], model["mean"], rtol=1e-12)
    fit("a.npy", "--threads", 3)
    assert Path("m.retino").read_bytes() == first


def test_the_stretches_cover_the_whole_length():
    table = recording(2 * ROWS)
    ramp = np.linspace(0, 100, len(table)).round().astype("i2")
    np.save("a.npy", table + ramp[:, None])
    model, _ = fit("a.npy")
    assert model["rows"] < len(table) / 2
    assert_allclose(model["mean"], table.mean(0) + 50, atol=2)


@pytest.mark.parametrize(
    ("options", "rows"),
    [(["--all-rows"], ROWS), (["--scale", "minmax"], ROWS), (["--rows", ":1000000"], 10**6)],
)
def test_what_is_read_whole(options, rows):
    np.save("a.npy", recording())
    model, notes = fit("a.npy", *options)
    assert model["rows"] == rows
    assert "stretches" not in notes


def test_a_weak_signal_is_read_to_the_end_and_each_row_once():
    table = recording() // 8 + np.random.default_rng(1).integers(-200, 200, (ROWS, 16), "i2")
    np.save("a.npy", table)
    model, notes = fit("a.npy")
    assert model["rows"] == ROWS
    assert "stretches" not in notes
    assert_allclose(model["mean"], table.mean(0), rtol=1e-9)


@pytest.mark.heavy
def test_drift_is_not_fitted_across_a_jump_in_time():
    rng = np.random.default_rng(2)
    drift = np.linspace(0, 1e6, ROWS, dtype="f4")[:, None] * rng.normal(size=16).astype("f4")
    np.save("a.npy", recording() + drift)
    model, _ = fit("a.npy", "--remove-drift")
    assert model["rows"] < ROWS
    assert exact_columns(model["cells"], TRUTH).all()


def test_a_bad_value_is_named_by_its_row_in_the_file():
    table = recording().astype("f2")
    rows = range(700003, 800000, 8192)
    table[rows, 5] = np.inf
    np.save("a.npy", table)
    message = refused("fit", "a.npy", "-o", "m.retino")
    assert any(f"row {row}, column 5" in message for row in rows)


def test_a_check_takes_stretches_too():
    np.save("a.npy", recording())
    lines = np.column_stack([np.arange(16), TRUTH])
    np.savetxt("map.csv", lines, "%d", ",", header="column,row,col", comments="")
    for options, rows in [([], 2**19), (["--all-rows"], ROWS)]:
        retino("check", "a.npy", "--map", "map.csv", "--model", "m.retino", *options)
        assert read_model("m.retino")["rows"] == rows
