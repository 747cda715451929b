"""Shapes, verdicts and confidence, none of which needs a truth."""

import numpy as np
import pytest
from helpers import exact_columns, fashion, fit, peak_kib, shuffled, smooth_fields


@pytest.mark.parametrize("shape", [(4, 9), (7, 7), (6, 24), (13, 17)])
def test_the_shape_is_inferred(shape):
    table, truth = shuffled(smooth_fields(800, *shape), shape)
    model = fit(table)
    assert (model["shape"], model["structure"], model["dimension"]) == (list(shape), "grid", 2)
    assert exact_columns(model["cells"], truth).all()
    values = np.array(model["eigenvalues"])
    np.testing.assert_allclose(model["eigenvalue_ratios"][:3], values[:3] / values[1:4])


NO_GRID = {
    "gaussian": lambda random, size: random.normal(size=size),
    "heavy": lambda random, size: random.standard_cauchy(size),
    "factors": lambda random, size: (
        random.normal(size=(size[0], 12)) @ random.normal(size=(12, size[1]))
        + random.normal(size=size)
    ),
}


@pytest.mark.parametrize("kind", NO_GRID)
@pytest.mark.parametrize(("columns", "shape"), [(16, [4, 4]), (26, [5, 6]), (200, [14, 15])])
def test_tables_without_a_grid_are_never_called_one(kind, columns, shape):
    for seed in range(3):
        model = fit(NO_GRID[kind](np.random.default_rng(seed), (600, columns)))
        assert model["structure"] != "grid" and model["shape"] == shape
        assert model["confidence"].max() < 0.9
        assert "not a recovered geometry" in model["stdout"]


@pytest.mark.heavy
def test_scattered_sensors_are_a_manifold():
    random = np.random.default_rng(0)
    sites = random.uniform(size=(300, 2))
    kernel = np.exp(-((sites[:, None] - sites) ** 2).sum(2) / 0.02)
    model = fit(random.normal(size=(2000, 300)) @ kernel + random.normal(0, 0.3, (2000, 300)))
    assert (model["structure"], model["dimension"]) == ("manifold", 2)


def test_few_rows_get_advice_and_enough_get_none():
    assert "more rows would" in fit(smooth_fields(12, 9, 9))["stdout"]
    assert "advice" not in fit(smooth_fields(800, 9, 9))


@pytest.mark.heavy
def test_confident_columns_are_right_and_more_effort_helps():
    table, truth = shuffled(fashion(700), (28, 28))
    quick = fit(table, "--effort", "quick", "--shape", "28x28")
    auto = fit(table, "--shape", "28x28")
    right = exact_columns(auto["cells"], truth)
    sure = auto["confidence"] >= 0.9
    assert right[sure].mean() >= 0.99 and sure.mean() >= 0.7
    assert right.mean() > exact_columns(quick["cells"], truth).mean()


def test_gain_offset_and_sign_do_not_matter():
    table, truth = shuffled(smooth_fields(500, 9, 11), (9, 11))
    random = np.random.default_rng(1)
    gains = random.lognormal(0, 4, 99) * random.choice([-1, 1], 99)
    assert exact_columns(fit(table * gains + random.normal(0, 99, 99))["cells"], truth).all()


@pytest.mark.parametrize("code", ["u1", "i2"])
def test_the_wide_and_the_tall_route_give_one_layout(code):
    table = fashion(100).astype(code)
    tall = fit(table, "--shape", "28x28", "--effort", "quick")
    wide = fit(table, "--shape", "28x28", "--effort", "quick", "--memory", 4)
    np.testing.assert_array_equal(wide["cells"], tall["cells"])


def test_rows_beyond_the_budget_are_sampled_with_a_note():
    table, truth = shuffled(smooth_fields(3000, 30, 30), (30, 30))
    model = fit(table, "--memory", 10)
    assert "of the 3000 rows" in model["stderr"]
    assert exact_columns(model["cells"], truth).all()


@pytest.mark.heavy
def test_a_wide_table_never_forms_the_full_matrix():
    table, truth = shuffled(smooth_fields(200, 128, 128), (128, 128))
    np.save("table.npy", table.astype(np.float32))
    assert peak_kib("fit", "table.npy", "-o", "model.retino") < 300_000  # it would take 1 GiB
    assert exact_columns(np.load("model.retino")["cells"], truth).mean() > 0.99


@pytest.mark.parametrize("seed", range(12))
def test_a_tenth_of_the_sensors_dead_makes_no_wrong_column_sure(seed):
    is_live = np.random.default_rng(seed).random(24 * 24) > 0.1
    table = smooth_fields(1000, 24, 24, seed=seed) * is_live
    model = fit(table, "--shape", "24x24", "--effort", "quick")
    is_right = exact_columns(model["cells"][is_live], np.argwhere(np.ones((24, 24)))[is_live])
    assert is_right[model["confidence"][is_live] >= 0.9].all()


@pytest.mark.heavy
def test_modules_gather_though_all_their_columns_have_the_same_partners():
    random = np.random.default_rng(0)
    module, loading = np.arange(1600) % 4, np.where(np.arange(1600) < 140, 1, 0.5)
    table = random.normal(size=(3000, 4))[:, module] * loading + random.normal(size=(3000, 1600))
    grid = np.zeros((40, 40))
    grid[tuple(fit(table, "--shape", "40x40")["cells"].T)] = module
    assert np.mean([grid[1:] == grid[:-1], grid.T[1:] == grid.T[:-1]]) > 0.87
