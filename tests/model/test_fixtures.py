"""Models saved by released versions must keep opening and giving the same output.

Never regenerate these files; add new ones for a new kind or format version."""

import numpy as np
import pytest
from helpers import FIXTURES, retino


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.retino")), ids=lambda path: path.stem)
def test_a_released_model_still_works(path):
    assert "method" in retino("info", path).stdout
    # This fixture's stored images are smooth ones.
    options = ("--render", "smooth") if path.stem == "v1-layout-check" else ()
    retino("apply", path, FIXTURES / "rows.csv", "-o", "output.npy", *options)
    np.testing.assert_allclose(np.load("output.npy"), np.load(path.with_suffix(".npy")), atol=1e-6)
