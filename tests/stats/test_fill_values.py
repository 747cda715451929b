"""A fit decides once what stands for a gap, and its model keeps that decision."""

import numpy as np
import pytest
import scipy.sparse
from helpers import apply, embed, fit, read_model, refused, retino, smooth_fields
from numpy.testing import assert_allclose, assert_array_equal

GAPS = np.where(np.random.default_rng(1).random((400, 12)) < 0.05, np.nan, smooth_fields(400, 3, 4))
COMMANDS = {
    "fit": ("-o", "model.retino"),
    "som": ("-o", "model.retino", "--shape", "3x3"),
    "embed": ("-o", "points.npy", "--model", "model.retino", "--impute"),
}


def fit_and_apply(command, table, rows, *options):
    np.save("table.npy", table)
    retino(command, "table.npy", *COMMANDS[command], *options)
    return apply(rows)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("code", "options"), [(-9999, ()), (0.5, ("--missing", 0.5))])
def test_apply_reads_a_gap_as_the_fit_did(command, code, options):
    """One row would never show that its value is a code."""
    row = GAPS[np.isnan(GAPS).any(1)][:1]
    expected = fit_and_apply(command, GAPS, row)
    assert read_model("model.retino")["format_version"] == 1
    coded = [np.nan_to_num(values, nan=code) for values in (GAPS, row)]
    assert_allclose(fit_and_apply(command, *coded, *options), expected, rtol=1e-5)
    assert read_model("model.retino")["format_version"] == 3


def test_a_price_of_999_is_never_replaced():
    table = smooth_fields(300, 2, 2) * 50
    table[:, 1] = np.random.default_rng(0).choice([19, 29, 49, 99, 999], 300, p=[0.24] * 4 + [0.04])
    np.save("prices.npy", table)
    message = refused("embed", "prices.npy", "-o", "points.npy")
    assert "--missing none" in message and "--missing 999" in message
    assert_array_equal(embed(table, "--missing", "none")["training"], table)


def test_a_late_gap_in_a_sparse_table_is_no_zero():
    table = scipy.sparse.random_array((1500, 2100), density=0.02, rng=0).toarray()
    table[1000:, 7] = np.nan
    model = fit(table, "--effort", "quick")
    assert_allclose(model["mean"][7], np.nanmean(table[:, 7]))
