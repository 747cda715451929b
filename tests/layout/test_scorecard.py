"""The quick part of bench/scorecard.py, on made-up instruments: what is sure is right."""

import numpy as np
import pytest
from helpers import exact_columns, fit, save_places, seen_at, shuffled, smooth_fields
from scipy.ndimage import gaussian_filter, gaussian_filter1d

SCATTERED = np.argwhere(np.ones((7, 8))) + np.random.default_rng(0).uniform(-0.3, 0.3, (56, 2))
LINE = np.column_stack([np.zeros(40), np.arange(40)])
SHANK = np.argwhere(np.ones((32, 2))) * [0.5, 1]


def delayed_waves(places, rows=6000):
    """Each sensor hears its surroundings late by a delay of its own, which undoes correlations."""
    table = seen_at(places, rows)
    table = gaussian_filter1d(table, 0.7, axis=0) - gaussian_filter1d(table, 2, axis=0)
    delays = np.random.default_rng(1).integers(8, size=len(places))
    return np.column_stack([np.roll(own, by) for own, by in zip(table.T, delays, strict=True)])


def speckle(places, rows=6000):
    """Neighbours share their loudness, and nothing of their waves."""
    loudness = gaussian_filter1d(seen_at(places, rows), 6, axis=0)
    phases = np.random.default_rng(1).normal(0, 0.6, (rows, len(places))).cumsum(0)
    return np.exp(loudness / loudness.std()) * np.cos(1.2 * np.arange(rows)[:, None] + phases)


def gauges(places, rows=1500):
    """Skewed values on slow trends of their own, with two in five missing."""
    random = np.random.default_rng(1)
    trends = gaussian_filter1d(random.normal(size=(rows, len(places))), 40, axis=0)
    table = np.exp(seen_at(places, rows) + 2 * trends / trends.std())
    return np.where(random.random(table.shape) < 0.4, np.nan, table)


def with_bursts(places, rows=3000):
    table, random = seen_at(places, rows), np.random.default_rng(1)
    table = gaussian_filter1d(table, 1, axis=0)
    for start in range(0, rows, 100):
        table[start : start + 4] += 3 * random.normal(size=(4, len(places)))
    return table


def noisy(places):
    return seen_at(places, 150) + np.random.default_rng(1).normal(0, 0.8, (150, len(places)))


def fit_anchored(table, places, seed):
    """Gives which live columns are right, and their confidence. The anchors are not among them."""
    order = np.random.default_rng(seed).permutation(len(places))
    table = table[:, order]
    live = np.flatnonzero(np.nanstd(table, axis=0) > 0)
    save_places("sites.csv", places)
    save_places("anchors.csv", places[order[live[:3]]], column=live[:3])
    model = fit(table, "--sites", "sites.csv", "--anchors", "anchors.csv", "--seed", seed)
    return (model["site"] == order)[live[3:]], model["confidence"][live[3:]], model["view"]


@pytest.mark.parametrize(
    ("record", "places", "view"),
    [
        (delayed_waves, SCATTERED, "coherence"),
        (speckle, LINE, "envelopes"),
        (gauges, SCATTERED, "logarithms, changes"),
        (with_bursts, SCATTERED, "rows made equally loud|changes"),
    ],
    ids=["waves", "speckle", "gauges", "bursts"],
)
def test_each_kind_of_evidence_serves_its_instrument(record, places, view):
    is_right, confidence, found = fit_anchored(record(places), places, 0)
    assert is_right.all() and (confidence >= 0.9).mean() > 0.5
    assert any(words in found for words in view.split("|"))


def test_a_shape_gets_the_same_proposers_as_sites():
    table, truth = shuffled(speckle(LINE), (40,))
    assert exact_columns(fit(table, "--shape", 40)["cells"], truth).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_line_with_dead_sensors_is_not_sure_of_having_closed_up(seed):
    table = noisy(LINE)
    table[:, np.random.default_rng(seed).choice(np.arange(5, 35), 3, replace=False)] = 0
    table, truth = shuffled(table, (40,))
    model = fit(table, "--shape", 40)
    is_sure = model["confidence"] >= 0.9
    cells, truth = model["cells"][is_sure], np.reshape(truth, (40, -1))[is_sure]
    assert (cells == truth).all() or (39 - cells == truth).all()


@pytest.mark.heavy
def test_confidence_is_a_probability():
    fits = []
    for seed in range(4):
        for places in (SCATTERED, LINE, SHANK):
            table = noisy(places) if seed % 2 else seen_at(places, 1000, seed)
            table[:, np.random.default_rng(seed).choice(len(places), 3, replace=False)] = 0
            fits.append(fit_anchored(table, places, seed)[:2])
    for is_right, confidence in fits:
        assert is_right[confidence >= 0.9].all()
    is_right, confidence = map(np.concatenate, zip(*fits, strict=True))
    assert 0.2 < (confidence >= 0.9).mean() < 0.9
    assert abs(is_right[confidence < 0.9].mean() - confidence[confidence < 0.9].mean()) < 0.15


@pytest.mark.parametrize("seed", range(4))
def test_noise_on_many_sites_is_sure_of_nothing(seed):
    random = np.random.default_rng(seed)
    save_places("sites.csv", random.random((1500, 2)))
    model = fit(random.normal(size=(200, 1500)), "--sites", "sites.csv")
    assert model["structure"] == "none" and model["confidence"].max() < 0.5


def test_a_shape_that_cuts_the_sheet_in_two_is_sure_of_nothing():
    model = fit(smooth_fields(1000, 20, 20, sigma=1.2), "--shape", "10x40")
    assert "try --shape 20x20" in model["stderr"] and model["confidence"].max() < 0.9


@pytest.mark.parametrize("seed", range(3))
def test_a_diagonal_blur_gives_the_rectangle_and_its_doubt(seed):
    field = gaussian_filter(np.random.default_rng(seed).normal(size=(1000, 26, 30)), (0, 1, 1))
    smeared = sum(np.roll(field, (step, step), (1, 2)) for step in (-1, 0, 1))
    table, truth = shuffled(smeared[:, 5:-5, 5:-5].reshape(1000, -1), (16, 20))
    model = fit(table)
    # The two corners off the diagonal have few close partners, and may stray.
    assert exact_columns(model["cells"], truth).mean() > 0.98
    assert model["topology"] == "sheared" and model["confidence"].max() < 0.9
