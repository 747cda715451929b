from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import apply, fit, refused, retino, smooth_fields
from PIL import Image


@pytest.fixture
def cells():
    return tuple(fit(smooth_fields(300, 4, 5), "--shape", "5x6")["cells"].T)


@pytest.mark.parametrize("code", ["u1", "i1", "u2", "i4", "u8", "f2", "f4", "f8", "g"])
def test_rendering_and_its_inverse_keep_every_bit(cells, code):
    bits = np.random.default_rng(0).bytes(7 * 20 * np.dtype(code).itemsize)
    table = np.frombuffer(bits, code).reshape(7, 20)
    images = apply(table)
    assert images.shape == (7, 5, 6) and images.dtype == table.dtype
    back = apply(images, "--inverse")
    assert back.dtype == table.dtype and back.tobytes() == bits


def test_values_go_to_their_cells_and_the_rest_is_empty(cells):
    table = np.arange(40, dtype=np.int16).reshape(2, 20)
    expected = np.full((2, 5, 6), -3)
    expected[:, *cells] = table
    np.testing.assert_array_equal(apply(table, "--empty", -3), expected)
    assert "int16" in refused(
        "apply", "model.retino", "rows.npy", "-o", "x.npy", "--empty", 0.5, status=2
    )


@pytest.mark.parametrize("code", ["u1", "u2"])
def test_pngs_hold_the_values(cells, code):
    table = np.random.default_rng(0).integers(np.iinfo(code).max, size=(3, 20), dtype=code)
    images = apply(table)
    retino("apply", "model.retino", "rows.npy", "-o", "pictures/")
    paths = sorted(Path("pictures").iterdir())
    assert [path.name for path in paths] == ["000000.png", "000001.png", "000002.png"]
    np.testing.assert_array_equal([np.array(Image.open(path)) for path in paths], images)


def test_pngs_of_floats_span_the_range_seen_at_the_fit(cells):
    table = np.load("table.npy")
    retino("apply", "model.retino", "table.npy", "-o", "pictures/")
    expected = np.round((table[4] - table.min()) / np.ptp(table) * 255)
    np.testing.assert_array_equal(np.array(Image.open("pictures/000004.png"))[cells], expected)


@pytest.mark.usefixtures("cells")
def test_a_folder_with_the_users_files_is_left_alone():
    Path("mine").mkdir()
    Path("mine/000000.png").write_text("precious")
    assert "already holds files" in refused("apply", "model.retino", "table.npy", "-o", "mine/")
    assert [path.read_text() for path in Path("mine").iterdir()] == ["precious"]


@pytest.mark.usefixtures("cells")
def test_the_wrong_width_is_refused():
    np.save("narrow.npy", np.zeros((3, 19)))
    np.save("turned.npy", np.zeros((3, 6, 5)))
    message = refused("apply", "model.retino", "narrow.npy", "-o", "x.npy")
    assert "narrow.npy has 19 columns, but the model has 20" in message
    assert "6x5" in refused("apply", "model.retino", "turned.npy", "-o", "x.npy", "--inverse")


def test_smooth_images_have_no_inverse():
    fit(smooth_fields(50, 3, 3), "--method", "isomap")
    message = refused("apply", "model.retino", "table.npy", "-o", "x.npy", "--inverse", status=2)
    assert "--method grid" in message


def test_named_columns_are_matched_by_name():
    frame = pd.DataFrame(smooth_fields(200, 2, 3), columns=list("abcdef"))
    frame.to_csv("table.csv", index=False)
    retino("fit", "table.csv", "-o", "model.retino")
    frame[list("fbdcea")].assign(extra=1.5).to_csv("mixed.csv", index=False)
    retino("apply", "model.retino", "mixed.csv", "-o", "mixed.npy")
    np.testing.assert_array_equal(np.load("mixed.npy"), apply(frame.to_numpy()))

    frame[list("abdf")].to_csv("short.csv", index=False)
    assert "'c', 'e'" in refused("apply", "model.retino", "short.csv", "-o", "x.npy")
    frame[list("abcdeff")].to_csv("twice.csv", index=False)
    assert "'f' stands for several" in refused("apply", "model.retino", "twice.csv", "-o", "x.npy")


def test_pictures_are_not_clipped_in_silence():
    table = smooth_fields(200, 4, 4)
    fit(table)
    np.save("bright.npy", 10 * table)
    line = "apply model.retino bright.npy -o pictures/".split()
    assert "--clip" in refused(*line) and not Path("pictures").exists()
    retino(*line, "--clip")
    assert len(list(Path("pictures").glob("*.png"))) == 200
