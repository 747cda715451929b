"""A corrected map is never worse than the given one."""

import numpy as np
import pytest
from helpers import fit, read_model, retino, save_places, seen_at


def head(seed):
    """A cap's sites, which are each other's mirror images but for a little error."""
    random = np.random.default_rng(seed)
    half = np.mgrid[-3:4, 0.5:4].reshape(2, -1).T + random.uniform(-0.25, 0.25, (28, 2))
    half = half[np.hypot(half[:, 0], half[:, 1] * (1 + half[:, 0] / 12)) < 3.9]
    places = np.vstack([half, half * [1, -1]])
    return places[np.lexsort(places.round().T[::-1])] + random.normal(0, 0.08, places.shape)


def corrected_sites(table, places, holds, status):
    np.save("table.npy", table)
    save_places("map.csv", places[holds], column=range(len(holds)))
    retino("check", "table.npy", "--map", "map.csv", "--model", "model.retino", status=status)
    return holds[read_model("model.retino")["site"]]


@pytest.mark.parametrize("seed", range(3))
def test_of_a_repair_and_its_mirror_image_the_smaller_is_taken(seed):
    places = head(seed)
    # The errors of measurement favour the mirror image.
    mirror = np.linalg.norm(places[:, None] * [1, -1] - places, axis=2).argmin(1)
    holds = np.arange(len(places))
    holds[10:22] = holds[10:22][::-1].copy()
    found = corrected_sites(seen_at(places[mirror], 3000), places, holds, status=3)
    assert found.tolist() == list(range(len(places)))


def test_a_near_symmetry_is_an_open_one():
    places = head(0) @ [[0.8, 0.6], [-0.6, 0.8]]
    save_places("sites.csv", places)
    assert fit(seen_at(places), "--sites", "sites.csv")["symmetries"].startswith("2:")


@pytest.mark.parametrize("seed", range(3))
def test_far_sources_do_not_make_a_right_map_wrong(seed):
    """Waves from afar make distant channels alike, in an order that is not that of their places."""
    random = np.random.default_rng(seed)
    places = np.column_stack([np.zeros(32), np.arange(32)])
    waves = np.cos(places[:, 1:] * random.uniform(0.8, 2.5, 3) + random.uniform(0, 6, 3))
    table = random.normal(size=(2000, 3)) @ waves.T + 0.3 * random.normal(size=(2000, 32))
    holds = np.arange(32)
    assert corrected_sites(table, places, holds, status=4).tolist() == holds.tolist()
