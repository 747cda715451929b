"""Exact and approximate neighbours, against brute force."""

import numpy as np
import pytest
import retino
from helpers import fashion
from scipy.spatial.distance import cdist

METRICS = "euclidean cosine correlation cityblock chebyshev braycurtis jaccard hamming".split()


@pytest.mark.parametrize("columns", [6, 21])
@pytest.mark.parametrize("metric", METRICS)
def test_the_nearest_are_scipys(metric, columns):
    table = np.random.default_rng(0).poisson(1.2, (600, columns)) * 1000.0
    table = table[table.std(1) > 0]
    expected = cdist(*[table > 0 if metric == "jaccard" else table] * 2, metric)
    np.fill_diagonal(expected, np.inf)
    distances, indices = retino.nearest_neighbors(table, 70, metric=metric)
    np.testing.assert_allclose(distances, np.sort(expected)[:, :70], atol=1e-12)
    np.testing.assert_allclose(distances, np.take_along_axis(expected, indices, 1), atol=1e-12)


def test_approximate_neighbours_are_nearly_all_true():
    exact, _ = retino.nearest_neighbors(fashion(6000))
    found, _ = retino.nearest_neighbors(fashion(6000), approximate=True)
    assert 0.99 < np.mean(found <= exact[:, -1:]) < 1


def test_rows_that_few_others_list_find_their_neighbours_too():
    table = fashion(10000)
    exact, indices = retino.nearest_neighbors(table)
    found, _ = retino.nearest_neighbors(table, approximate=True)
    is_unlisted = np.bincount(indices.ravel(), minlength=len(table)) == 0
    assert np.mean((found <= exact[:, -1:])[is_unlisted]) > 0.985


@pytest.mark.parametrize("count", [1, 56])
def test_the_shortest_and_longest_approximate_lists(count):
    exact, _ = retino.nearest_neighbors(fashion(6000), count)
    found, _ = retino.nearest_neighbors(fashion(6000), count, approximate=True)
    assert np.mean(found <= exact[:, -1:]) > 0.99


def sheet(random, rows):
    return random.random((rows, 2)) @ random.normal(size=(2, 20))


TABLES = {
    "noise": lambda random: random.normal(size=(5000, 60)),
    "noise too wide to project": lambda random: random.normal(size=(5000, 300)).astype("f4"),
    "a sheet": lambda random: sheet(random, 8000),
    "far from the origin": lambda random: sheet(random, 6000) + 1e9,
    "an outlier": lambda random: np.vstack([np.full(20, 30), sheet(random, 6000)]),
    "many copies": lambda random: random.integers(2, size=(6000, 11)).astype("u1"),
    "all alike": lambda random: np.ones((5000, 12)),
}


@pytest.mark.parametrize("kind", TABLES)
def test_the_recall_holds_on_any_kind_of_table(kind):
    table = TABLES[kind](np.random.default_rng(0))
    found, indices = retino.nearest_neighbors(table, approximate=True)
    distances = cdist(table[:1000], table)
    assert np.mean(found[:1000] <= np.partition(distances, 10)[:, 10:11] * (1 + 1e-9)) > 0.985
    np.testing.assert_allclose(found[:1000], np.take_along_axis(distances, indices[:1000], 1))
    assert (indices != np.arange(len(table))[:, None]).all()
    assert (np.diff(np.sort(indices)) > 0).all()


def test_rows_that_rounding_cannot_tell_apart_get_the_exact_search():
    random = np.random.default_rng(0)
    table = random.normal(size=(5000, 12))
    table += 1e10 * (np.arange(5000) % 3 == 0)[:, None]
    with pytest.warns(retino.RetinoWarning, match="the exact one was used"):
        found = retino.nearest_neighbors(table, approximate=True, n_jobs=2)
    np.testing.assert_array_equal(found, retino.nearest_neighbors(table))


@pytest.mark.parametrize("dtype", ["u1", "f4", "i2"])
def test_every_type_gives_the_distances_of_doubles(dtype):
    table = fashion(300)[:, :-1]
    np.testing.assert_array_equal(
        retino.nearest_neighbors(table.astype(dtype)), retino.nearest_neighbors(table.astype(float))
    )
