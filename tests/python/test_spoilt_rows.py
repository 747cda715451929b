"""Spoilt values reach Python as warnings, also where only moments are at hand."""

import dask.array as da
import numpy as np
import pytest
import retino
import retino.dask
from helpers import exact_columns, shuffled, smooth_fields


def in_batches(table):
    layout = retino.GridLayout(shape=(6, 8))
    for batch in np.array_split(table, 4):
        layout.partial_fit(batch)
    return layout


def with_dask(table):
    return retino.dask.GridLayout(shape=(6, 8)).fit(da.from_array(table, (len(table) // 3, -1)))


@pytest.mark.parametrize(
    ("fitter", "rows", "words"),
    [
        (retino.GridLayout(shape=(6, 8)).fit, 9000, "row 200,"),
        (in_batches, 600, "row 200,"),
        (in_batches, 9000, "only a sample of 2000"),
        (with_dask, 600, "row 200,"),
        (with_dask, 9000, "only a sample of 2000"),
    ],
)
def test_a_layout_withstands_a_row_of_garbage(fitter, rows, words):
    table, truth = shuffled(smooth_fields(rows, 6, 8), (6, 8))
    table[200] = np.random.default_rng(0).uniform(-500, 500, 48)
    with pytest.warns(retino.RetinoWarning, match=words):
        cells = fitter(table).cells_
    assert exact_columns(cells, truth).all()


def test_a_map_on_dask_takes_fill_values_for_gaps():
    table = smooth_fields(600, 6, 8)
    table[200:230, 3] = np.nan
    expected = retino.dask.SOM(shape=(2, 2)).fit(da.from_array(table, (200, -1)))
    filled = np.nan_to_num(table, nan=-9999)
    with pytest.warns(retino.RetinoWarning, match="row 200,.*count as missing"):
        som = retino.dask.SOM(shape=(2, 2)).fit(da.from_array(filled, (200, -1)))
    np.testing.assert_allclose(som.codebook_, expected.codebook_)
    np.testing.assert_array_equal(som.predict(filled), expected.predict(table))
