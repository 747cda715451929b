"""The estimators against scikit-learn's rules and its own results."""

import inspect
import pickle

import numpy as np
import pytest
import retino
from helpers import assert_same_axes, smooth_fields
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn import manifold
from sklearn.base import clone
from sklearn.datasets import make_swiss_roll
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import kneighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

pytestmark = pytest.mark.filterwarnings("ignore::retino.RetinoWarning", "ignore::FutureWarning")
ROLL = make_swiss_roll(400, random_state=0)[0]
TWINS = ["Isomap", "LocallyLinearEmbedding", "MDS", "ClassicalMDS", "SpectralEmbedding"]


def twins(name, **parameters):
    return getattr(retino, name)(**parameters), getattr(manifold, name)(**parameters)


@pytest.mark.parametrize(
    "name", [*TWINS, "TSNE", "UMAP", "MVU", "SOM", "SOMClassifier", "SOMRegressor", "GridLayout"]
)
def test_passes_the_checks_of_scikit_learn(name):
    parameters = {"perplexity": 2, "max_iter": 250} if name == "TSNE" else {}
    results = check_estimator(getattr(retino, name)(**parameters), on_fail=None, on_skip=None)
    assert len(results) > 30
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("name", TWINS)
def test_has_the_same_parameters_and_fitted_attributes(name):
    ours, theirs = twins(name)
    # The start that scikit-learn has announced as its default.
    theirs.set_params(**{"init": "classical_mds"} if name == "MDS" else {})
    assert ours.get_params().items() >= theirs.get_params().items()
    first = [next(iter(inspect.signature(type(e)).parameters.values())) for e in (ours, theirs)]
    assert (first[0].name, first[0].kind) == (first[1].name, first[1].kind)
    ours.fit(ROLL[:60])
    for attribute, value in vars(theirs.fit(ROLL[:60])).items():
        if attribute.endswith("_") and not attribute.startswith("_"):
            assert np.shape(getattr(ours, attribute)) == np.shape(value), attribute


@pytest.mark.parametrize(
    "parameters",
    [{"n_neighbors": 8}, {"n_neighbors": None, "radius": 6.0}, {"n_neighbors": 8, "p": 1}],
)
def test_isomap_equals_scikit_learn(parameters):
    ours, theirs = twins("Isomap", **parameters)
    np.testing.assert_allclose(ours.fit_transform(ROLL), theirs.fit_transform(ROLL), atol=1e-3)
    np.testing.assert_allclose(ours.dist_matrix_, theirs.dist_matrix_, rtol=1e-5)
    assert ours.reconstruction_error() == pytest.approx(theirs.reconstruction_error(), rel=1e-3)
    new = ROLL[:50] + 0.1
    np.testing.assert_allclose(ours.transform(new), theirs.transform(new), atol=1e-3)
    assert ours.fit(ROLL[:99]).dist_matrix_.shape == (99, 99)


@pytest.mark.parametrize("method", ["standard", "modified", "ltsa", "hessian"])
def test_lle_equals_scikit_learn(method):
    ours, theirs = twins("LocallyLinearEmbedding", n_neighbors=10, method=method, random_state=0)
    assert_same_axes(ours.fit_transform(ROLL), theirs.fit_transform(ROLL), 1e-2)
    assert ours.reconstruction_error_ == pytest.approx(theirs.reconstruction_error_, rel=1e-2)


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"n_init": 3},
        {"init": "classical_mds"},
        {"normalized_stress": True},
        {"metric_mds": False},
    ],
)
def test_mds_equals_scikit_learn(parameters):
    ours, theirs = twins("MDS", random_state=0, **{"init": "random"} | parameters)
    points, expected = ours.fit_transform(ROLL[:150]), theirs.fit_transform(ROLL[:150])
    assert ours.stress_ == pytest.approx(theirs.stress_, rel=0.01)
    assert np.corrcoef(pdist(points), pdist(expected))[0, 1] > 0.99
    np.testing.assert_allclose(ours.dissimilarity_matrix_, theirs.dissimilarity_matrix_)


@pytest.mark.parametrize(
    "parameters", [{"metric": "precomputed"}, {"dissimilarity": "precomputed"}]
)
def test_mds_takes_distances_in_either_spelling(parameters):
    distances = squareform(pdist(ROLL[:80]))
    ours, theirs = twins("MDS", random_state=0, init="random", **parameters)
    np.testing.assert_allclose(
        ours.fit_transform(distances), theirs.fit_transform(distances), atol=0.05
    )
    np.testing.assert_array_equal(ours.dissimilarity_matrix_, distances)


def test_classical_mds_equals_scikit_learn():
    ours, theirs = twins("ClassicalMDS")
    np.testing.assert_allclose(ours.fit_transform(ROLL), theirs.fit_transform(ROLL), atol=1e-6)
    np.testing.assert_allclose(ours.eigenvalues_, theirs.eigenvalues_)


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (retino.LocallyLinearEmbedding(method="hessian"), "needs n_neighbors 6 or more"),
        (retino.Isomap(metric="nearness"), "nearness"),
        (retino.SpectralEmbedding(affinity="cosine"), "affinity='cosine'"),
        (retino.SOM(supervision=0.5), "supervision needs"),
        (retino.Isomap(radius=2), "one of n_neighbors and radius"),
        (retino.Isomap(n_neighbors=0), "n_neighbors must be"),
        (retino.MDS(init="pca"), "init='pca'"),
        (retino.GridLayout(effort="most"), "effort must be one of auto"),
        (retino.GridLayout((1, 2)), "3 columns"),
        (retino.SOM(epochs=2.5), "epochs must be a whole number"),
    ],
)
def test_a_parameter_that_cannot_be_honoured_is_an_error(estimator, words):
    with pytest.raises(ValueError, match=words):
        estimator.fit(ROLL)


def test_a_sparse_graph_is_not_read_as_zeros():
    graph = kneighbors_graph(ROLL, 12, mode="distance")
    ours, plain = retino.Isomap(n_neighbors=9, metric="precomputed"), retino.Isomap(n_neighbors=9)
    np.testing.assert_allclose(ours.fit_transform(graph), plain.fit_transform(ROLL), atol=1e-9)
    with pytest.raises(RuntimeError, match="no known distance joins"):
        ours.fit(sparse.block_diag([graph, graph]))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("Isomap", {"p": 3, "n_neighbors": 9}),
        ("Isomap", {"metric": lambda a, b: np.abs(a - b).sum() ** 0.5, "n_neighbors": 9}),
        ("Isomap", {"metric": "chebyshev", "n_neighbors": 9}),
        ("ClassicalMDS", {"metric": "canberra"}),
    ],
)
def test_any_metric_gives_scikit_learns_result_in_double_precision(name, parameters):
    ours, theirs = twins(name, **parameters)
    assert_same_axes(ours.fit_transform(ROLL[:150]), theirs.fit_transform(ROLL[:150]), 1e-10)
    assert ours.n_features_in_ == 3
    if name == "Isomap":
        assert_same_axes(ours.transform(ROLL[150:170]), theirs.transform(ROLL[150:170]), 1e-10)


def test_nonmetric_scaling_has_scikit_learns_scale_and_repeats():
    ours, theirs = twins("MDS", metric_mds=False, init="random", random_state=1)
    assert_same_axes(ours.fit_transform(ROLL[:80]), theirs.fit_transform(ROLL[:80]), 1e-2)
    assert ours.stress_ == pytest.approx(theirs.stress_, rel=1e-3)
    np.testing.assert_array_equal(*(retino.MDS().fit_transform(ROLL[:40]) for _ in range(2)))


@pytest.mark.parametrize("affinity", ["nearest_neighbors", "rbf"])
def test_a_spectral_embedding_equals_scikit_learn(affinity):
    ours, theirs = twins("SpectralEmbedding", affinity=affinity, gamma=0.05, n_components=3)
    assert_same_axes(ours.fit_transform(ROLL), theirs.fit_transform(ROLL), 1e-7)
    assert abs(ours.affinity_matrix_ - theirs.affinity_matrix_).max() < 1e-12
    ours.save("model.retino")
    new = ROLL[:9] + 0.1
    np.testing.assert_array_equal(retino.load("model.retino").transform(new), ours.transform(new))


@pytest.mark.parametrize(
    ("step", "grid"),
    [
        (retino.GridLayout(data_format="flat"), {"gridlayout__scale": [None, "standard"]}),
        (retino.Isomap(n_components=8), {"isomap__n_neighbors": [10, 30]}),
    ],
)
def test_works_in_a_pipeline_under_grid_search(step, grid):
    table = smooth_fields(300, 3, 4)
    labels = table.sum(1) > 0
    search = GridSearchCV(make_pipeline(step, LogisticRegression()), grid, cv=2).fit(table, labels)
    assert search.best_score_ > 0.85
    again = pickle.loads(pickle.dumps(search))
    np.testing.assert_array_equal(again.predict(table), search.predict(table))
    assert not hasattr(clone(search.best_estimator_)[0], "n_features_in_")


def test_a_map_gives_the_nearest_unit():
    som = retino.SOM((4, 5)).fit(ROLL)
    distances = np.linalg.norm(ROLL[:, None] - som.codebook_.reshape(20, 3), axis=2)
    np.testing.assert_array_equal(som.predict(ROLL), distances.argmin(1))
    np.testing.assert_array_equal(som.transform(ROLL) @ [5, 1], distances.argmin(1))
    assert som.score(ROLL) == pytest.approx(-distances.min(1).mean(), rel=1e-5)
    assert som.transform([[np.nan] * 3]).tolist() == [[-1, -1]]
