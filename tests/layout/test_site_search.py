"""Easy problems on known sites are solved whatever the data's seed."""

import numpy as np
import pytest
from helpers import fit, save_places, seen_at
from scipy.spatial.distance import pdist

OBLONG = np.argwhere(np.ones((6, 9))) * [1, 1.4]


def fit_sites(sites, order, seed, anchors=(), rows=2000):
    """The columns lie on the sites `order`, and those in `anchors` are known to."""
    save_places("sites.csv", sites)
    options = ["--sites", "sites.csv"]
    if len(anchors):
        save_places("anchors.csv", sites[order[anchors]], column=anchors)
        options += ["--anchors", "anchors.csv"]
    return fit(seen_at(sites[order], rows, seed=seed), *options)


@pytest.mark.heavy
@pytest.mark.parametrize("seed", range(50))
def test_any_three_sites_may_be_vacant(seed):
    order = np.random.default_rng(seed).permutation(54)[:51]
    model = fit_sites(OBLONG, order, seed, np.arange(6))
    np.testing.assert_array_equal(model["site"], order)
    assert "warning" not in model["stderr"]


def spiral_cap(random):
    height, angle = np.linspace(0.1, 0.98, 50), 2.39996 * np.arange(50)
    ring = np.sqrt(1 - height**2)
    return 3 * np.column_stack([height, ring * np.cos(angle), ring * np.sin(angle)])


def random_disc(random):
    places = np.argwhere(np.ones((14, 14))) + random.uniform(-0.35, 0.35, (196, 2)) - 6.5
    return places[np.hypot(*places.T) < 6.5]


def ball(random):
    height, angle = np.linspace(-0.99, 0.99, 120), 2.39996 * np.arange(120)
    ring = np.sqrt(1 - height**2)
    places = 3 * np.column_stack([height, ring * np.cos(angle), ring * np.sin(angle)])
    return places + random.uniform(-0.25, 0.25, places.shape)


def rough_strip(random):
    return np.argwhere(np.ones((50, 2))) * [0.7, 1.4] + random.uniform(-0.22, 0.22, (100, 2))


@pytest.mark.heavy
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("make", [spiral_cap, random_disc, ball, rough_strip])
def test_sites_that_are_nearly_symmetric_need_no_anchors(make, seed):
    random = np.random.default_rng(seed)
    sites = make(random)
    order = random.permutation(len(sites))
    found = fit_sites(sites, order, seed)["site"]
    np.testing.assert_allclose(pdist(sites[found]), pdist(sites[order]))


def test_a_wrong_anchor_is_named_and_spoils_little():
    sites = random_disc(np.random.default_rng(0))
    order = np.argsort(sites[:, 0])
    known = np.array([0, 30, 60, 90, 120])
    save_places("sites.csv", sites)
    save_places("anchors.csv", sites[order[[0, 30, 60, 90, 10]]], column=known)
    model = fit(seen_at(sites[order], 2000), "--sites", "sites.csv", "--anchors", "anchors.csv")
    assert "puts 1 of the 5 anchors elsewhere" in model["stderr"]
    assert (model["site"] == order).mean() > 0.9


@pytest.mark.parametrize(("ratio", "dead"), [(3, []), (2, [20])])
@pytest.mark.heavy
def test_a_signal_that_spreads_far_along_one_axis_does_not_bend_a_lattice(ratio, dead):
    sites = np.argwhere(np.ones((13, 5)))
    table = seen_at(sites * [0.6 / ratio, 0.6], 3000)
    table[:, dead] = 0
    save_places("sites.csv", sites)
    found, varies = fit(table, "--sites", "sites.csv")["site"], table.any(0)
    np.testing.assert_allclose(pdist(sites[found[varies]]), pdist(sites[varies]))


@pytest.mark.heavy
def test_confidence_on_scattered_sites_tells_a_match_from_a_guess():
    random = np.random.default_rng(0)
    sites = random_disc(random)
    order = random.permutation(len(sites))
    model = fit_sites(sites, order, 0, np.arange(3))
    assert model["structure"] == "manifold"
    assert (model["confidence"] >= 0.9).mean() > 0.9
    other = fit(seen_at(random.random((len(sites), 6)) * 3), "--sites", "sites.csv")
    assert other["structure"] == "none"
    assert other["confidence"].max() < 0.5
    assert "does not tell which column" in other["stdout"]


def test_two_sensors_that_cannot_be_told_apart_are_not_sure():
    sites = random_disc(np.random.default_rng(0))
    pair = np.argsort(np.hypot(*sites.T))[:2]
    truly = sites.copy()
    truly[pair] = sites[pair].mean(0)
    save_places("sites.csv", sites)
    confidence = fit(seen_at(truly, 2000), "--sites", "sites.csv")["confidence"]
    assert confidence[pair].max() < 0.75
    assert np.median(confidence) >= 0.9
