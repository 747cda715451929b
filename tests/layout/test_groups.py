"""--channels and --share lay out groups of columns, and must do so as a plain fit does columns."""

from pathlib import Path

import numpy as np
import pytest
from helpers import apply, exact_columns, fit, refused, save_places, shuffled, smooth_fields

ROWS = 30000
CELLS = np.mgrid[:8, :8].reshape(2, -1).T


def faint_pairs(gaps):
    """Two columns for each cell of an 8x8 field, which is too faint to show in 2,000 rows."""
    random = np.random.default_rng(1)
    field = smooth_fields(ROWS, 8, 8)
    sensors = field / field.std() + 2.5 * random.normal(size=field.shape)
    table = np.repeat(sensors, 2, 1) + random.normal(size=(ROWS, 128))
    table[random.random(table.shape) < gaps] = np.nan
    table, truth = shuffled(table.astype(np.float32), (8, 8, 2))
    return table, truth[:, :2]


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("grouping", [("--channels", 2), ("--share",)])
def test_groups_are_laid_out_from_all_the_rows(grouping, gaps):
    table, truth = faint_pairs(gaps)
    model = fit(table, "--shape", "8x8", *grouping)
    assert model["rows"] == ROWS and exact_columns(model["cells"], truth).all()


@pytest.fixture(scope="module")
def pairs():
    field = np.repeat(smooth_fields(1000, 8, 8), 2, 1)
    return field + 0.03 * np.random.default_rng(0).normal(size=field.shape)


def test_channels_keep_the_settings_of_their_method(pairs):
    model = fit(pairs, "--channels", 2, "--method", "isomap", "--neighbors", 7, "--delta", 0.25)
    assert (model["neighbors"], model["delta"]) == (7, 0.25)
    assert fit(pairs, "--channels", 2, "--shape", "free", "--neighbors", 5)["neighbors"] == 5


@pytest.mark.parametrize(
    "geometry", [("--sites", "sites.csv"), ("--shape", "free", "--anchors", "anchors.csv")]
)
def test_channels_keep_positions_in_degrees(pairs, geometry):
    lat, lon = (CELLS / 10 + [50, 10]).T
    save_places("sites.csv", [], lat=lat, lon=lon)
    corners = np.array([0, 7, 56, 63])
    save_places("anchors.csv", [], column=2 * corners, lat=lat[corners], lon=lon[corners])
    model = fit(pairs, "--channels", 2, *geometry)
    assert model["in_degrees"] == 1
    np.testing.assert_allclose(model["positions"].mean(0), [50.35, 10.35], atol=0.05)


def test_channels_need_an_axis_of_their_own(pairs):
    np.save("table.npy", pairs)
    options = "--channels", 2, "--shape", "free", "--dims"
    assert "--dims leaves none" in refused("fit", "table.npy", "-o", "m", *options, 8, status=2)
    assert not Path("m").exists()
    shape = fit(pairs, *options, 7)["shape"]
    assert len(shape) == 7 and apply(pairs[:1]).size == 2 * np.prod(shape)
