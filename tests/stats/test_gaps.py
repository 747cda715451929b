"""Missing values, against pandas."""

import numpy as np
import pandas as pd
import pytest
from helpers import apply, embed, exact_columns, fit, refused, retino, shuffled, smooth_fields
from numpy.testing import assert_allclose, assert_array_equal


def with_gaps(table, share, seed=0):
    return np.where(np.random.default_rng(seed).random(table.shape) < share, np.nan, table)


def correlate(table, *options):
    np.save("table.npy", table)
    retino("correlate", "table.npy", "-o", "matrix.npy", *options)
    return np.load("matrix.npy")


@pytest.mark.parametrize(("rows", "share"), [(60, 0.1), (5000, 0.6), (70000, 0.02)])
@pytest.mark.parametrize("offset", [0, 1e8])
def test_correlations_equal_pandas(rows, share, offset):
    table = smooth_fields(rows, 5, 4) if rows > 100 else smooth_fields(rows, 12, 12)
    table[rows // 3 :] = with_gaps(table[rows // 3 :], share)
    table[:-20, 3] = np.nan
    table = table + offset
    expected = pd.DataFrame(table - offset).corr(min_periods=25).fillna(0).to_numpy(copy=True)
    np.fill_diagonal(expected, 1)
    assert_allclose(correlate(table, "--min-shared", 25), expected, atol=1e-5)


@pytest.mark.parametrize("dtype", ["i2", "u2"])
def test_sixteen_bits_are_exact(dtype):
    limits = np.iinfo(dtype)
    table = np.random.default_rng(0).integers(limits.min, limits.max, (9001, 53), dtype, True)
    table[1:, :2] = [limits.max, limits.min]
    assert_allclose(correlate(table), np.corrcoef(table.T), atol=1e-11)
    assert_array_equal(correlate(table, "--threads", 1), correlate(table, "--threads", 2))


@pytest.mark.parametrize("rows", [300, 3000])
def test_a_grid_is_recovered_through_gaps(rows):
    table, truth = shuffled(with_gaps(smooth_fields(rows, 16, 20), 0.3), (16, 20))
    table[:, 5] = np.nan
    model = fit(table, "--shape", "16x20")
    assert "1 missing" in model["stdout"]
    assert exact_columns(model["cells"], truth).all()


def test_rendering_keeps_or_fills_gaps():
    table = with_gaps(smooth_fields(400, 5, 6), 0.1)
    rows, cols = fit(table, "--shape", "5x6")["cells"].T
    assert_array_equal(apply(table)[:, rows, cols], table)
    assert_array_equal(apply(table, "--fill", "zero")[:, rows, cols], np.nan_to_num(table))
    means = np.where(np.isnan(table), np.nanmean(table, 0), table)
    assert_allclose(apply(table, "--fill", "mean")[:, rows, cols], means)


def test_embed_names_the_gap_or_imputes():
    table = smooth_fields(80, 6)
    table[7, 2] = np.nan
    np.save("gap.npy", table)
    message = refused("embed", "gap.npy", "-o", "out.npy")
    assert "row 7, column 2" in message and "--impute" in message
    filled = embed(np.where(np.isnan(table), np.nanmean(table, 0), table), "--method", "mds")
    imputed = embed(table, "--method", "mds", "--impute")
    assert_allclose(imputed["points"], filled["points"], atol=1e-9)
    assert_allclose(apply(table), filled["points"], atol=1e-6)


@pytest.mark.heavy
def test_sparse_columns_do_not_disturb_the_others():
    table, truth = shuffled(smooth_fields(600, 16, 16, sigma=1.5), (16, 16))
    is_sparse = truth[:, 0] < 2
    table = np.where(is_sparse, with_gaps(table, 0.8), table)
    cells = fit(table, "--shape", "16x16")["cells"]
    assert exact_columns(cells[~is_sparse], truth[~is_sparse]).all()
    assert len(np.unique(cells, axis=0)) == len(cells)
