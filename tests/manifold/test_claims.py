"""What an embedding says of its table is true."""

import numpy as np
import pytest
from helpers import apply, assert_same_axes, embed
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler, StandardScaler

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=(500, 40))


@pytest.mark.parametrize("method", ["isomap", "mds"])
@pytest.mark.parametrize("spreads", [1, np.arange(1, 41) ** -0.5], ids=["flat", "falling"])
def test_a_spectrum_without_a_break_claims_no_dimension(method, spreads):
    model = embed(NOISE * spreads, "--method", method)
    assert "dimension" not in model and "likely dimension" not in model["stdout"]


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_a_clear_break_gives_the_dimension(dims):
    table = RANDOM.uniform(size=(500, dims)) @ np.linalg.qr(NOISE[:40, :dims])[0].T
    assert embed(table + NOISE / 1000, "--method", "mds")["dimension"] == dims


@pytest.mark.parametrize(
    ("scale", "scaler"), [("standard", StandardScaler), ("minmax", MinMaxScaler)]
)
def test_a_scale_is_scikit_learn_s_and_serves_new_rows(scale, scaler):
    table = NOISE[:, :5].cumsum(1) * [1, 1e4, 1, 0.01, 1]
    assert "column 1 " in embed(table, "--method", "mds")["stderr"]
    model = embed(table, "--method", "mds", "--scale", scale)
    assert "swamps" not in model["stderr"]
    assert_same_axes(model["points"], PCA(2).fit_transform(scaler().fit_transform(table)))
    assert_allclose(apply(table[:3]), model["points"][:3], atol=1e-6)
