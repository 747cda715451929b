"""t-SNE and UMAP, and the trials that choose among the methods."""

import numpy as np
import pytest
from helpers import apply, embed, refused, retino
from scipy.optimize import curve_fit
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits, make_swiss_roll
from sklearn.manifold import trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence
from sklearn.neighbors import KNeighborsClassifier

DIGITS, LABELS = load_digits(return_X_y=True)


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize(("method", "least"), [("tsne", 0.992), ("umap", 0.983)])
def test_digits_keep_their_neighbours_and_new_ones_join_them(method, least, dims):
    points = embed(DIGITS[:800], "--method", method, "--dims", dims)["points"]
    assert trustworthiness(DIGITS[:800], points) > least
    classes = KNeighborsClassifier(5).fit(points, LABELS[:800])
    assert classes.score(apply(DIGITS[800:]), LABELS[800:]) > 0.92


def test_the_divergence_is_that_of_scikit_learn():
    table = DIGITS[:90]
    model = embed(table, "--method", "tsne")
    ties = _joint_probabilities(squareform(pdist(table, "sqeuclidean")), 30, 0)
    divergence, gradient = _kl_divergence(model["points"].ravel(), ties, 1, 90, 2)
    assert model["kl_divergence"] == pytest.approx(divergence, rel=1e-3)
    assert np.linalg.norm(gradient) < 1e-3


@pytest.mark.heavy
def test_the_tree_changes_little():
    exact, rough = (embed(DIGITS[:700], "--method", "tsne", "--angle", a) for a in (0, 0.5))
    assert rough["kl_divergence"] == pytest.approx(exact["kl_divergence"], rel=0.06)


@pytest.mark.parametrize(("gap", "spread"), [(0.1, 1), (0.5, 2), (0, 1)])
def test_the_curve_is_the_least_squares_one(gap, spread):
    x = np.linspace(0, 3 * spread, 300)
    wanted = np.exp(-np.maximum(x - gap, 0) / spread)
    expected = curve_fit(lambda x, a, b: 1 / (1 + a * x ** (2 * b)), x, wanted)[0]
    options = "--method", "umap", "--min-dist", gap, "--spread", spread, "--epochs", 1
    np.testing.assert_allclose(embed(DIGITS[:30], *options)["curve"], expected, rtol=5e-3)


@pytest.mark.parametrize("rows", [2, 3, 12])
@pytest.mark.parametrize("method", ["tsne", "umap"])
def test_a_few_rows_and_their_copies_get_finite_points(method, rows):
    assert np.isfinite(
        embed(np.tile(DIGITS[:rows], (1 + rows // 3, 1)), "--method", method)["points"]
    ).all()


def test_auto_avoids_the_neighbours_that_cut_across_a_roll():
    model = embed(make_swiss_roll(500, random_state=0)[0], "--neighbors", "auto")
    assert model["trials"][:, 1].tolist() == [5, 10, 20, 40]
    assert model["neighbors"] <= 10
    assert model["trustworthiness"] == pytest.approx(model["trials"][:, 2].max(), abs=1e-3)


def test_a_comparison_shows_every_trial_and_takes_the_best():
    np.save("table.npy", DIGITS[:120])
    done = retino("embed", "table.npy", "-o", "points.npy", "--compare", "--plot", "trials.svg")
    lines = [line.split() for line in done.stdout.split("\n\n")[0].splitlines()[1:]]
    assert {line[0] for line in lines} == {"isomap", "lle", "mds", "spectral", "tsne", "umap"}
    best = max(float(line[2]) for line in lines)
    assert trustworthiness(DIGITS[:120], np.load("points.npy")) > best - 0.01
    with open("trials.svg") as figure:
        assert figure.read().count("continuity") == len(lines)


@pytest.mark.parametrize(
    "options", ["--perplexity 5", "--method tsne --min-dist 1", "--method mds --neighbors auto"]
)
def test_an_option_of_another_method_is_refused(options):
    np.save("table.npy", DIGITS[:20])
    assert "method" in refused("embed", "table.npy", "-o", "points.npy", *options.split(), status=2)
