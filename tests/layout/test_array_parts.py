"""Arrays as they are built: in parts, with several sites at a place, and over the globe."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import fit, retino, save_places, seen_at
from scipy.spatial.distance import pdist

SHANK = np.argwhere(np.ones((12, 2))) * [1, 1.3]


def fit_shuffled(table, sites, anchors=(), **fields):
    """Column i of the table lies on site i. The results are in that order too."""
    order = np.random.default_rng(0).permutation(table.shape[1])
    column = np.argsort(order)
    save_places("sites.csv", sites, **fields)
    options = ["--sites", "sites.csv"]
    if len(anchors):
        known = {name: np.asarray(values)[anchors] for name, values in fields.items()}
        save_places("anchors.csv", sites[anchors], column=column[anchors], **known)
        options += ["--anchors", "anchors.csv"]
    model = fit(table[:, order], *options)
    return model | {name: model[name][column] for name in ("site", "confidence")}


def unrelated(*parts):
    return np.hstack([seen_at(part, 2000, seed) for seed, part in enumerate(parts)])


def shanks(count, apart):
    return np.vstack([SHANK + np.array([0, apart * i]) for i in range(count)])


def corners(count):
    return (24 * np.arange(count)[:, None] + [0, 1, 22]).ravel()


@pytest.mark.parametrize(("apart", "is_named"), [(20, False), (2.6, True), (0, True)])
def test_anchors_say_which_shank_is_which(apart, is_named):
    fields = {"shank": np.arange(72) // 24} if is_named else {}
    model = fit_shuffled(unrelated(*[SHANK] * 3), shanks(3, apart), corners(3), **fields)
    np.testing.assert_array_equal(model["site"], np.arange(72))
    assert "warning" not in model["stderr"]
    assert re.search(r"open symmetries\W+none", model["stdout"])


def test_shanks_without_anchors_are_whole_but_in_doubt():
    sites = shanks(3, 20)
    model = fit_shuffled(unrelated(*[SHANK] * 3), sites, corners(1))
    for found in model["site"].reshape(3, 24):
        np.testing.assert_allclose(pdist(sites[found]), pdist(SHANK))
    assert model["confidence"][:24].min() > 0.8
    assert model["confidence"][24:].max() <= 1 / 8
    assert "3 parts, each laid out by itself; for 2 of them" in model["stderr"]
    assert "exchanges of parts" in model["stdout"]


def test_a_channel_that_only_echoes_another_displaces_none():
    table = unrelated(SHANK, SHANK)
    table[:, 9] = 0.2 * table[:, 40] + np.random.default_rng(99).normal(size=2000)
    model = fit_shuffled(table, shanks(2, 20), corners(2))
    np.testing.assert_array_equal(model["site"], np.arange(48))
    assert model["confidence"][9] == 0


def test_a_part_may_have_one_column_or_none():
    pair = SHANK[:2]
    sites = np.vstack([SHANK, pair + 40, pair + 80, pair + 120])
    found = fit_shuffled(unrelated(SHANK, pair, pair)[:, :27], sites, [*corners(1), 24])["site"]
    np.testing.assert_array_equal(found[:26], np.arange(26))


def test_an_anchor_on_the_wrong_shank_draws_a_warning():
    table = unrelated(SHANK, SHANK)
    table[:, [10, 34]] = table[:, [34, 10]]
    model = fit_shuffled(table, shanks(2, 20), [*corners(2), 10])
    assert model["site"][10] == 10
    assert "of the 7 anchors elsewhere" in model["stderr"]


def test_probes_of_different_sizes_are_told_apart():
    probes = [np.argwhere(np.ones(shape)) for shape in [(5, 6), (9, 2), (6, 1)]]
    sites = np.vstack([probe + 30 * i for i, probe in enumerate(probes)])
    found = fit_shuffled(unrelated(*probes), sites)["site"]
    for own in np.split(np.arange(54), [30, 48]):
        assert set(found[own]) == set(own)
        np.testing.assert_allclose(pdist(sites[found[own]]), pdist(sites[own]))


@pytest.mark.parametrize("common", [0, 1])
def test_tetrodes_stay_together(common):
    tetrode = np.argwhere(np.ones((2, 2))) * 0.5
    sites = np.vstack([tetrode + 8 * at for at in np.argwhere(np.ones((2, 4)))])
    table = unrelated(*[tetrode] * 8) + common * np.random.default_rng(99).normal(size=(2000, 1))
    found = fit_shuffled(table, sites, np.arange(0, 32, 4))["site"]
    np.testing.assert_array_equal(found // 4, np.arange(32) // 4)


@pytest.mark.heavy
@pytest.mark.parametrize("apart", [2.6, 4])
def test_shanks_that_share_signal_need_anchors_on_only_one(apart):
    sites = shanks(3, apart)
    model = fit_shuffled(seen_at(sites, 4000), sites, corners(1), shank=np.arange(72) // 24)
    np.testing.assert_array_equal(model["site"], np.arange(72))


@pytest.mark.heavy
@pytest.mark.parametrize("dead", [31, 64, 100])
def test_a_dead_channel_does_not_push_a_long_shank_along(dead):
    sites = np.argwhere(np.ones((70, 2))) * [0.5, 1]
    table = seen_at(sites, 1500) + np.random.default_rng(dead).normal(0, 0.5, (1500, 140))
    table[:, dead] = 0
    np.testing.assert_array_equal(fit_shuffled(table, sites, [0, 1, 138])["site"], np.arange(140))


@pytest.mark.heavy
def test_channels_that_see_nothing_local_make_no_wrong_column_sure():
    sites = np.argwhere(np.ones((40, 2))) * [0.5, 1]
    table, random = seen_at(sites, 1500), np.random.default_rng(0)
    outside = [6, 7, *range(50, 80)]
    table[:, outside] = random.normal(size=(1500, 1)) + random.normal(0, 0.5, (1500, 32))
    model = fit_shuffled(table, sites, [10, 11, 40])
    assert (model["site"] == np.arange(80))[model["confidence"] >= 0.9].all()


def test_each_kind_of_sensor_is_laid_out_on_the_places():
    places = np.argwhere(np.ones((6, 7))) + np.random.default_rng(0).uniform(-0.35, 0.35, (42, 2))
    sites = np.tile(places, (3, 1))
    model = fit_shuffled(unrelated(*[places] * 3), sites, [0, 50, 120])
    np.testing.assert_array_equal(sites[model["site"]], sites)
    assert len(set(model["site"])) == 126
    assert "up to 3 sites share a place" in model["stderr"]


def two_sides(thickness):
    sites = np.tile(SHANK, (2, 1))
    return sites, seen_at(np.column_stack([sites, np.arange(48) // 24 * thickness]), 4000)


@pytest.mark.heavy
@pytest.mark.parametrize("thickness", [0.1, 0.6, 1.2])
def test_a_probe_may_have_two_sides(thickness):
    sites, table = two_sides(thickness)
    np.testing.assert_array_equal(sites[fit_shuffled(table, sites, corners(1))["site"]], sites)


@pytest.mark.parametrize("share_signal", [True, False])
def test_a_map_with_two_sides_is_checked(share_signal):
    sites, table = two_sides(0.6 if share_signal else 100)
    probe = {
        "contact_positions": sites.tolist(),
        "contact_sides": ["front"] * 24 + ["back"] * 24,
        "device_channel_indices": list(range(48)),
    }
    Path("probe.json").write_text(json.dumps({"probes": [probe]}))
    np.save("table.npy", table)
    assert not json.loads(retino("check", "table.npy", "--map", "probe.json", "--json").stdout)[
        "faults"
    ]
    table[:, [4, 40]] = table[:, [40, 4]]
    np.save("table.npy", table)
    done = retino("check", "table.npy", "--map", "probe.json", "--json", status=3)
    assert [fault["columns"] for fault in json.loads(done.stdout)["faults"]] == [[4, 40]]


def save_degrees(path, columns, lon, lat):
    rows = np.column_stack([columns, lon[columns], lat[columns]])
    np.savetxt(path, rows, "%.10g", ",", header="column,lon,lat", comments="")


def stations(where):
    random = np.random.default_rng(0)
    if where == "date line":
        lat, lon = (np.argwhere(np.ones((8, 10))) + random.uniform(-0.35, 0.35, (80, 2))).T
        return 3 * lon + 166, 3 * lat + 10, 18
    if where == "grid":
        lat, lon = np.argwhere(np.ones((5, 12))).T
        return 30.0 * lon, 25.0 * lat - 50, 2
    lowest, radius = (0.9, 10) if where == "pole" else (-0.99, 2.5)
    lat = np.degrees(np.arcsin(np.linspace(lowest, 0.999, 80)))
    return (137.5 * np.arange(80) + random.uniform(-8, 8, 80)) % 360, lat, radius


@pytest.mark.parametrize("where", ["date line", "pole", "globe", "grid"])
def test_longitude_and_latitude_have_no_edge(where):
    lon, lat, radius = stations(where)
    east, north = np.radians([lon, lat])
    points = np.column_stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    )
    table, every = seen_at(radius * points, 4000), np.arange(len(lon))
    signed = (lon + 180) % 360 - 180
    save_degrees("sites.csv", every, signed, lat)
    save_degrees("truth.csv", every, lon, lat)
    save_degrees("anchors.csv", [1, 8, 55], lon, lat)
    model = fit(table, "--sites", "sites.csv", "--anchors", "anchors.csv")
    np.testing.assert_allclose(model["positions"], np.column_stack([lat, signed]), atol=1e-6)
    assert (
        json.loads(retino("score", "model.retino", "--truth", "truth.csv", "--json").stdout)[
            "exact"
        ]
        == 1
    )
    assert not json.loads(retino("check", "table.npy", "--map", "sites.csv", "--json").stdout)[
        "faults"
    ]


def test_a_latitude_beyond_a_pole_is_refused():
    np.save("table.npy", seen_at(SHANK[:2]))
    Path("sites.csv").write_text("lon,lat\n40,10\n41,-105\n")
    done = retino("fit", "table.npy", "-o", "model.retino", "--sites", "sites.csv", status=1)
    assert "sites.csv, line 3: lat -105 is not from -90 to 90" in done.stderr
