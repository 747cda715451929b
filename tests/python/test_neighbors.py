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


def test_a_poor_approximation_gives_way_to_the_exact_search():
    table = np.random.default_rng(0).normal(size=(5000, 200))
    with pytest.warns(retino.RetinoWarning, match="the exact one was used"):
        found = retino.nearest_neighbors(table, approximate=True)
    np.testing.assert_array_equal(found, retino.nearest_neighbors(table))
