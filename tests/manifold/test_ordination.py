"""Scaling as ecologists use it."""

import numpy as np
import pytest
from helpers import embed, retino
from scipy.optimize import isotonic_regression
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

NONMETRIC = "--method", "stress", "--stress", "nonmetric"


def plots(count, length, seed=0):
    """Which species live in each plot, and where the plots lie."""
    random = np.random.default_rng(seed)
    places, homes = (random.random((size, 2)) * [length, 1] for size in (count, 100 * length))
    return (np.linalg.norm(places[:, None] - homes, axis=2) < 0.4).astype(float), places


def test_tied_distances_may_differ():
    table, places = plots(60, 4)
    options = (*NONMETRIC, "--metric", "jaccard", "--starts", 3)
    free, kept = (embed(table, *options, "--ties", ties) for ties in ("free", "kept"))
    assert procrustes(places, free["points"])[2] < 0.1 < procrustes(places, kept["points"])[2]
    embedded = pdist(free["points"])
    embedded = embedded[np.lexsort([embedded, pdist(table, "jaccard").round(12)])]
    misfit = np.linalg.norm(embedded - isotonic_regression(embedded).x)
    assert free["kruskal_stress"] == pytest.approx(misfit / np.linalg.norm(embedded), rel=1e-3)


def test_more_starts_leave_local_minima():
    gains = []
    for seed in range(4):
        table = np.random.default_rng(seed).random((16, 6))
        one, many = (embed(table, *NONMETRIC, *more) for more in (("--starts", 1), ()))
        gains.append(one["kruskal_stress"] - many["kruskal_stress"])
    assert min(gains) >= 0 and max(gains) > 0.005


def test_two_ways_that_differ_a_little_get_their_mean():
    random = np.random.default_rng(0)
    roads = squareform(pdist(random.random((12, 2)))) * random.uniform(0.98, 1.02, (12, 12))
    mean = embed((roads + roads.T) / 2, "--distances", "--method", "mds")["points"]
    np.save("roads.npy", roads)
    done = retino("embed", "roads.npy", "-o", "points.npy", "--distances", "--method", "mds")
    assert "the mean of its two ways" in done.stderr
    np.testing.assert_allclose(np.load("points.npy"), mean, atol=1e-6)


def test_a_row_that_is_unrelated_to_all_is_no_short_cut():
    table, places = plots(200, 12)
    table = np.c_[table, np.zeros(200)]
    table[70] = np.arange(table.shape[1]) == table.shape[1] - 1
    np.save("table.npy", table)
    done = retino("embed", "table.npy", "-o", "points.npy", "--metric", "jaccard", "--neighbors", 8)
    assert "row 70 (from 0) is equally far" in done.stderr
    axes = np.delete([np.load("points.npy")[:, 0], places[:, 0]], 70, 1)
    assert abs(np.corrcoef(axes)[0, 1]) > 0.99


@pytest.mark.parametrize("metric", ["euclidean", "braycurtis"])
def test_each_axis_has_its_share_of_the_trace(metric):
    table = np.random.default_rng(0).random((30, 8))
    centring = np.eye(30) - 1 / 30
    values = np.linalg.eigvalsh(-centring @ squareform(pdist(table, metric)) ** 2 @ centring / 2)
    shares = embed(table, "--method", "mds", "--metric", metric)["axis_shares"]
    np.testing.assert_allclose(shares, values[:-3:-1] / values.sum(), rtol=1e-5)
