"""Hexagons, outlines, colour, known sites, anchors and free positions."""

import csv
import json

import numpy as np
import pytest
from helpers import (
    apply,
    exact_columns,
    fit,
    hexagons,
    read_model,
    refused,
    retino,
    save_places,
    seen_at,
    shuffled,
    smooth_fields,
)
from PIL import Image
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist


def score(places):
    save_places("truth.csv", places, column=range(len(places)))
    return json.loads(retino("score", "model.retino", "--truth", "truth.csv", "--json").stdout)


def disc(radius=6.1):
    places = hexagons(17, 17)
    places = places[np.hypot(*(places - places.mean(0) - 0.2).T) < radius]
    return np.random.default_rng(0).permutation(places)


@pytest.mark.parametrize("options", [(), ("--shape", "9x12")])
def test_a_hexagonal_rectangle_keeps_every_distance(options):
    places = np.random.default_rng(0).permutation(hexagons(9, 12))
    model = fit(seen_at(places), "--hex", *options)
    assert (model["structure"], model["lattice"], model["shape"]) == ("grid", "hexagonal", [9, 12])
    assert model["symmetries"].startswith("12:")
    np.testing.assert_allclose(pdist(model["positions"]), pdist(places), atol=1e-9)
    row, col = model["cells"].T
    np.testing.assert_allclose(model["positions"].T, [row * 0.75**0.5, col + row % 2 / 2])
    assert score(places)["exact"] == 1
    assert score(places[[1, 0, *range(2, 108)]])["exact"] == pytest.approx(106 / 108)


def test_a_dead_fibre_gets_the_hole_that_it_left():
    places = disc()
    table, dead = seen_at(places), np.hypot(*(places - places.mean(0)).T).argmin()
    table[:, dead] = 0
    row, col = fit(table, "--hex")["cells"].T
    drawn = np.column_stack([row * 0.75**0.5, col + row % 2 / 2])
    np.testing.assert_allclose(pdist(drawn), pdist(places), atol=1e-9)
    np.testing.assert_array_equal(apply(apply(table), "--inverse"), table)


def test_an_outline_with_an_island_needs_no_shape():
    row, col = np.mgrid[:16, :16]
    is_sea = (np.hypot(row - 7.5, col - 7.5) < 8) & (np.hypot(row - 6, col - 9) > 2.5)
    model = fit(smooth_fields(600, 16, 16)[:, is_sea.ravel()])
    assert (model["shape"], model["structure"]) == ([16, 16], "grid")
    assert exact_columns(model["cells"], np.argwhere(is_sea)).all()


def colour_images(rows=800):
    light = smooth_fields(rows, 8, 10)[..., None]
    tints = np.stack([smooth_fields(rows, 8, 10, seed=seed, sigma=2) for seed in (1, 2)], -1)
    noise = np.random.default_rng(3).normal(0, 0.002, (rows, 80, 3))
    return (light + tints @ [[0.6, 0, -0.6], [0, 0.2, 0]] + noise + [3, 2, 1]).reshape(rows, -1)


@pytest.mark.parametrize("dead", [[], [5, 77]])
def test_colours_are_grouped_ordered_and_drawn(dead):
    table, truth = shuffled(colour_images(), (8, 10, 3))
    table[:, dead] = 0
    model = fit(table, "--channels", 3, "--positions", "positions.csv")
    live = np.setdiff1d(range(240), dead)
    assert exact_columns(model["cells"][live], truth[live, :2]).all()
    np.testing.assert_array_equal(model["channel"][live], truth[live, 2])
    with open("positions.csv") as file:
        assert [int(line["channel"]) for line in csv.DictReader(file)] == model["channel"].tolist()
    images = apply(table)
    np.testing.assert_array_equal(images[:, *model["cells"].T, model["channel"]], table)
    np.testing.assert_array_equal(apply(images, "--inverse"), table)
    np.testing.assert_allclose(apply(table, "--render", "smooth", "--radius", 0.5), images)


def test_colour_pictures_keep_their_bytes():
    table = (colour_images() * 40 + 30).clip(0, 255).astype(np.uint8)
    fit(table, "--channels", 3, "--shape", "8x10")
    images = apply(table[:2])
    retino("apply", "model.retino", "rows.npy", "-o", "pictures/")
    np.testing.assert_array_equal(Image.open("pictures/000001.png"), images[1])


def turned(places, degrees):
    angle = np.radians(degrees)
    return places @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]


def cap(count=50):
    height, angle = np.linspace(0.1, 0.98, count), 2.39996 * np.arange(count)
    ring = np.sqrt(1 - height**2)
    return 3 * np.column_stack([height, ring * np.cos(angle), ring * np.sin(angle)])


RANDOM = np.random.default_rng(1)
SITES = {
    "turned hexagons": (turned(disc(), 17), "grid"),
    "roughly measured": (disc() + RANDOM.normal(0, 0.03, disc().shape), "grid"),
    "oblong cells": (np.argwhere(np.ones((6, 9))) * [1, 1.4], "grid"),
    "a line in a plane": (np.column_stack([np.arange(30.0), np.zeros(30)]), "grid"),
    "a volume": (np.argwhere(np.ones((3, 4, 5))) * 1.1, "grid"),
    "scattered": (np.argwhere(np.ones((7, 8))) + RANDOM.uniform(-0.4, 0.4, (56, 2)), "manifold"),
    "many scattered": (
        np.argwhere(np.ones((15, 16))) + RANDOM.uniform(-0.42, 0.42, (240, 2)),
        None,
    ),
    "staggered": (
        np.column_stack([np.repeat(range(60), 2), np.tile([0, 1.6, 0.8, 2.4], 30)]),
        "grid",
    ),
    "a cap": (cap(), None),
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.heavy] * ("many" in name)) for name in SITES]
)
def test_columns_find_their_sites(name):
    sites, structure = SITES[name]
    order = np.random.default_rng(0).permutation(len(sites))
    save_places("sites.csv", 20 * sites)
    save_places("anchors.csv", 20 * sites[order[:4]], column=range(4))
    table = seen_at(sites[order], 2000)
    model = fit(table, "--sites", "sites.csv", "--anchors", "anchors.csv")
    np.testing.assert_array_equal(model["site"], order)
    np.testing.assert_allclose(model["positions"], 20 * sites[order])
    assert model["symmetries"] == "none"
    assert structure in (None, model["structure"])
    np.testing.assert_array_equal(apply(apply(table), "--inverse"), table)
    fit(table, "--sites", "sites.csv")
    assert score(sites[order])["exact"] == 1


@pytest.mark.parametrize(
    ("sites", "ways"),
    [
        (np.argwhere(np.ones((5, 5))), "8:"),
        (np.argwhere(np.ones((4, 6))), "4:"),
        (np.argwhere(np.tri(6)), "2:"),
        (np.argwhere(np.ones((4, 6)))[2:], "none"),
        (SITES["a line in a plane"][0], "2:"),
    ],
)
def test_the_symmetries_of_the_sites_are_counted(sites, ways):
    save_places("sites.csv", sites)
    assert fit(seen_at(sites), "--sites", "sites.csv")["symmetries"].startswith(ways)


@pytest.mark.parametrize("vacant", [[0, 22, 53], [3, 4, 13, 30, 31]])
def test_sites_may_be_spare_and_anchors_may_name_them(vacant):
    sites = SITES["oblong cells"][0]
    order = np.random.default_rng(0).permutation(np.setdiff1d(range(54), vacant))
    save_places("sites.csv", sites, label=[f"E{site}" for site in range(54)])
    with open("anchors.csv", "w") as file:
        file.write("Column;Site\n" + "".join(f"{at};e{order[at]}\n" for at in range(4)))
    model = fit(seen_at(sites[order], 2000), "--sites", "sites.csv", "--anchors", "anchors.csv")
    np.testing.assert_array_equal(model["site"], order)


def test_the_sites_labels_and_the_columns_order_steer_nothing():
    sites = SITES["scattered"][0]
    table, order = seen_at(sites, 60), np.random.default_rng(0).permutation(56)
    save_places("sites.csv", sites, column=range(56))
    first = fit(table, "--sites", "sites.csv", "--threads", 1)["site"]
    np.testing.assert_array_equal(
        fit(table[:, order], "--sites", "sites.csv")["site"], first[order]
    )


@pytest.mark.parametrize("options", [(), ("--shape", "9x6")])
@pytest.mark.parametrize("fields", [("row", "col"), ("y", "x")])
def test_anchors_fix_the_mirror_and_the_turn(options, fields):
    table, truth = shuffled(smooth_fields(500, 9, 6), (9, 6))
    known = truth[:3] if fields[0] == "row" else truth[:3] * 0.01 - 5
    lines = np.column_stack([range(3), known])
    np.savetxt("anchors.csv", lines, "%g", ",", header=",".join(("column", *fields)), comments="")
    model = fit(table, "--anchors", "anchors.csv", *options)
    np.testing.assert_array_equal(model["cells"], truth)
    assert model["symmetries"] == "none"


def test_too_few_anchors_and_wrong_ones_are_reported():
    table = smooth_fields(500, 6, 6)
    with open("anchors.csv", "w") as file:
        file.write("column,row,col\n0,0,0\n")
    assert fit(table, "--anchors", "anchors.csv")["symmetries"].startswith("2:")
    with open("anchors.csv", "a") as file:
        file.write("1,3,3\n")
    assert "no mirror or turn puts" in fit(table, "--anchors", "anchors.csv")["stderr"]


def test_anchors_turn_hexagons_and_colours():
    places = np.random.default_rng(0).permutation(hexagons(9, 12))
    save_places("anchors.csv", places[:4], column=range(4))
    model = fit(seen_at(places), "--hex", "--anchors", "anchors.csv")
    np.testing.assert_allclose(model["positions"], places, atol=1e-9)
    table, truth = shuffled(colour_images(), (8, 10, 3))
    save_places("anchors.csv", truth[:6, :2], column=range(6))
    model = fit(table, "--channels", 3, "--anchors", "anchors.csv")
    np.testing.assert_array_equal(model["cells"], truth[:, :2])


@pytest.mark.parametrize("options", [("--shape", "free"), ("--method", "isomap")])
def test_anchors_give_positions_their_units(options):
    table, truth = shuffled(smooth_fields(1000, 10, 10, sigma=1.5), (10, 10))
    corners = np.flatnonzero(np.isin(truth, (0, 9)).all(1))
    save_places("anchors.csv", 100 + 5 * truth[corners], column=corners)
    model = fit(table, "--anchors", "anchors.csv", *options)
    assert np.abs(model["positions"] - 100 - 5 * truth).mean() < 2.5
    assert np.abs(model["cells"] - truth).mean() < 1


@pytest.mark.parametrize(("dims", "count"), [(1, 60), (2, 150), (2, 700), (3, 300)])
def test_a_free_layout_finds_the_dimension_and_the_positions(dims, count):
    places = np.random.default_rng(0).random((count, dims)) * count ** (1 / dims) * 0.6
    table = seen_at(places, 1500)
    model = fit(table, "--shape", "free", "--neighbors", 5, "--edges", "edges.csv")
    assert (model["structure"], model["positions"].shape) == ("manifold", (count, dims))
    assert procrustes(places, model["positions"])[2] ** 0.5 < 0.25
    distances = cdist(model["positions"], model["positions"])
    nearest = [np.repeat(range(count), 5), distances.argsort(1)[:, 1:6].ravel()]
    np.testing.assert_array_equal(model["edge_index"], nearest)
    lines = np.loadtxt("edges.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(lines.T, [*nearest, distances[*nearest]])
    assert np.isfinite(apply(table[:2])).all()


def test_a_free_layout_takes_its_dimensions_and_sets_noise_aside():
    table = smooth_fields(400, 5, 5)
    table[:, 3] = np.random.default_rng(0).normal(size=400)
    options = ("--shape", "FREE", "--dims", 5, "--edges", "edges.npy", "--positions", "at.csv")
    model = fit(table, *options)
    assert np.isnan(model["positions"]).all(1).tolist() == [column == 3 for column in range(25)]
    np.testing.assert_array_equal(np.load("edges.npy"), model["edge_index"])
    assert 3 not in model["edge_index"]
    with open("at.csv") as file:
        assert float(next(csv.DictReader(file))["x5"]) == model["positions"][0, 0]


def test_removing_the_common_signal_and_the_drift_saves_a_swamped_recording():
    table, truth = shuffled(smooth_fields(3000, 8, 8), (8, 8))
    random = np.random.default_rng(0)
    time = np.linspace(0, 1, 3000)[:, None]
    drift = 30 * np.sin(random.uniform(1, 9, 64) * time + random.uniform(0, 6, 64))
    table = table + drift + random.normal(size=(3000, 1)) * random.uniform(10, 40, 64) + 1e6
    table[:, 7] *= 1e5
    plain = ("--shape", "8x8", "--views", "off")
    assert not exact_columns(fit(table, *plain)["cells"], truth).all()
    model = fit(table, *plain, "--remove-common", "--remove-drift", "--scale", "standard")
    assert exact_columns(model["cells"], truth).all()
    images = apply(table)
    np.testing.assert_allclose([images.mean(0), images.std(0) - 1], 0, atol=1e-6)


def test_cleaning_keeps_gaps_constants_and_errors():
    table = smooth_fields(9000, 5, 5)
    table[::7, 1], table[:, 2], table[:, 3] = np.nan, 0.1, np.nan
    options = ("--remove-common", "--remove-drift")
    assert fit(table, *options)["status"][:5].tolist() == [0, 0, 1, 5, 0]
    table[8500, 4] = np.inf
    np.save("table.npy", table)
    plain = refused("fit", "table.npy", "-o", "model.retino")
    assert refused("fit", "table.npy", "-o", "model.retino", *options) == plain


def test_one_loud_column_makes_no_other_quiet():
    table = smooth_fields(300, 6, 6)
    table[:, 0] *= 1000
    assert not fit(table, "--method", "isomap")["status"].any()


@pytest.mark.parametrize(
    ("sites", "options", "status", "message"),
    [
        ("x,y\n0,0\n1,0\n", (), 1, "more than the 2 sites of sites.csv"),
        ("x,y\n0,0\n1,0\n2,0\n1,0\n", (), 1, "line 5: the place is that of line 3 too"),
        ("x,y\n0,0\n1,\n2,0\n3,0\n", (), 1, "line 3: a coordinate is missing"),
        ("x,y\n0,0\n,\n2,0\n3,0\n", (), 1, "the 3 sites"),
        ("x,y\n0,0\n1,far\n2,0\n3,0\n", (), 1, "line 3: y 'far' is not a number"),
        ("a,b\n0,0\n", (), 1, "needs a header"),
        ('{"probes": [', (), 1, "sites.csv, line 1"),
        ('{"probes": [{"contact_positions": [[0, "a"]]}]}', (), 1, "contact 0"),
        ("x\n0\n1\n2\n3\n", ("--shape", "2x2"), 2, "take no --shape"),
        ("x\n0\n1\n2\n3\n", ("--method", "lle"), 2, "go with --method grid"),
        ("x\n0\n1\n2\n3\n", ("--channels", 3), 1, "no multiple of --channels 3"),
        ("x\n0\n1\n2\n3\n", ("--dims", 3), 2, "--dims goes with --shape free"),
        ("x\n0\n1\n2\n3\n", ("--edges", "e.csv"), 2, "--edges goes with --shape free"),
        ("column,x\n0,0\n1,1\n2,2\n4,3\n", ("--anchors", "sites.csv"), 1, "line 5: column '4'"),
    ],
)
def test_bad_sites_and_options_are_refused(sites, options, status, message):
    np.save("table.npy", smooth_fields(200, 4))
    with open("sites.csv", "w") as file:
        file.write(sites)
    command = ("fit", "table.npy", "-o", "model.retino", "--sites", "sites.csv", *options)
    assert message in refused(*command, status=status)


@pytest.mark.parametrize("seed", range(25))
def test_any_small_problem_gives_a_sound_model(seed):
    random = np.random.default_rng(seed)
    count, axes = int(random.integers(2, 14)), int(random.integers(1, 4))
    cells = random.permutation(np.argwhere(np.ones((16, 4, 3)[:axes])))[: count + seed % 3]
    sites = cells + random.normal(0, 0.3 * (seed % 2), cells.shape)
    table = seen_at(sites[:count] / 5, int(random.integers(30, 200)))
    table[:, 2:3] *= seed % 4 > 0
    save_places("sites.csv", sites)
    assert len(set(fit(table, "--sites", "sites.csv")["site"])) == count
    fit(table, "--hex")
    retino("info", "model.retino")
    fit(table[:, [0, 0, 1, 1]], "--channels", 2)
    assert apply(table[:, [0, 0, 1, 1]]).shape[-1] == 2
    fit(np.repeat(table, 2, 1), "--shape", "free", "--dims", axes)
    assert np.isfinite(read_model("model.retino")["positions"][:4]).all()
