"""Without a shape, nothing but the bonds holds the rim in place. Easy tables must come out exact
whatever their noise happens to be."""

import numpy as np
import pytest
from helpers import fit, hexagons, seen_at
from scipy.spatial.distance import pdist


def disc(places, radius):
    return places[np.hypot(*(places - places.mean(0) - 0.2).T) < radius]


def squares(rows, cols):
    return np.mgrid[:rows, :cols].reshape(2, -1).T


OUTLINES = {
    "hexagons 9x12": (hexagons(9, 12), ["--hex"], 50),
    "hexagons 12x7": (hexagons(12, 7), ["--hex"], 10),
    "hexagons 4x15": (hexagons(4, 15), ["--hex"], 10),
    "disc of hexagons": (disc(hexagons(17, 17), 6.1), ["--hex"], 50),
    "squares 9x12": (squares(9, 12), [], 10),
    "disc of squares": (disc(squares(15, 15), 5.6), [], 10),
}


@pytest.mark.heavy
@pytest.mark.parametrize("outline", OUTLINES)
def test_every_distance_is_kept_whatever_the_seed_of_the_data(outline):
    places, options, seeds = OUTLINES[outline]
    places = np.random.default_rng(0).permutation(places)

    def is_exact(seed):
        model = fit(seen_at(places, seed=seed), *options)
        return np.allclose(pdist(model["positions"]), pdist(places))

    assert [seed for seed in range(seeds) if not is_exact(seed)] == []
