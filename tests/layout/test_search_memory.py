"""The search and the cleaning keep to --memory."""

import numpy as np
import pytest
from helpers import exact_columns, fit, peak_kib, read_model, refused, shuffled, smooth_fields

pytestmark = pytest.mark.heavy
ALLOWED_KIB = (64 + 36) * 1024  # the manual allows 36 MiB for the program and its buffers
FIT = "fit", "table.npy", "-o", "model.retino"


def test_a_canvas_of_four_axes():
    table, truth = shuffled(smooth_fields(300, 3, 4, 4, 4), (3, 4, 4, 4))
    np.save("table.npy", table)
    options = "--shape", "16x16x16x16", "--effort", "thorough", "--memory"
    assert peak_kib(*FIT, *options, 64) < ALLOWED_KIB
    assert exact_columns(read_model("model.retino")["cells"], truth).all()
    assert "the search needs about" in refused(*FIT, *options, 10)


def test_a_strip_keeps_its_length_when_its_canvas_must_shrink():
    table, truth = shuffled(smooth_fields(400, 4, 200), (4, 200))
    assert exact_columns(fit(table, "--shape", "4x200", "--memory", 32)["cells"], truth).all()


@pytest.mark.parametrize("cleaning", [(), ("--remove-common",)])
def test_a_check_of_a_wide_recording(cleaning):
    np.save("table.npy", np.tile(smooth_fields(1000, 64, 64).astype(np.float32), (4, 1)))
    lines = np.column_stack([range(4096), *np.mgrid[:64, :64].reshape(2, -1)])
    np.savetxt("map.csv", lines, "%d", ",", header="column,row,col", comments="")
    arguments = "check", "table.npy", "--map", "map.csv", "--memory", 64
    assert peak_kib(*arguments, *cleaning) < ALLOWED_KIB
