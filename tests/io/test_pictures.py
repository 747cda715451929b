"""Pictures, against Pillow and tifffile."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from helpers import convert, refused
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image


def frames(dtype, *shape):
    return np.random.default_rng(0).integers(0, np.iinfo(dtype).max, (12, *shape), dtype)


@pytest.mark.parametrize("extension", ["png", "TIF"])
@pytest.mark.parametrize("images", [frames("u1", 5, 7), frames("u2", 5, 7), frames("u1", 5, 7, 3)])
def test_a_folder_is_read_in_natural_order(extension, images):
    Path("film").mkdir()
    Path("film/notes.txt").write_text("not a picture")
    for number, image in enumerate(images):
        Image.fromarray(image).save(f"film/frame{number}.{extension}")
    read = convert("film")
    assert read.dtype == images.dtype
    assert_array_equal(read.reshape(images.shape), images)


def test_jpeg_equals_pillow():
    for number, image in enumerate(frames("u1", 16, 24, 3)[:2]):
        Image.fromarray(image).save(f"{number}.jpg")
    expected = np.array([Image.open(name) for name in ["1.jpg", "0.jpg"]])
    assert_allclose(convert("1.jpg", "0.jpg").reshape(expected.shape), expected, atol=2)


@pytest.mark.parametrize("mode", ["P", "RGBA"])
def test_palettes_are_resolved_and_transparency_is_dropped(mode):
    image = Image.fromarray(frames("u1", 5, 7, 3)[0]).convert(mode)
    image.save("a.png")
    assert_array_equal(convert("a.png").ravel(), np.ravel(image.convert("RGB")))


@pytest.mark.parametrize(
    "options",
    [{}, {"byteorder": ">"}, {"bigtiff": True}, {"compression": "zlib"}, {"tile": (16, 16)}],
)
def test_tiff_stack(options):
    images = frames("u2", 21, 35)
    tifffile.imwrite("stack.tif", images, **options)
    assert_array_equal(convert("stack.tif").reshape(images.shape), images)


def test_a_frame_of_another_size_is_named():
    Image.new("L", (4, 4)).save("a.png")
    Image.new("L", (4, 5)).save("b.png")
    assert "b.png has a frame of 5x4" in refused("convert", "a.png", "b.png", "-o", "out.npy")


@pytest.mark.parametrize("path", ["a.png", "a.jpg", "a.tif"])
def test_a_cut_off_picture_is_refused(path):
    Image.fromarray(frames("u1", 64, 64)[0]).save(path)
    Path(path).write_bytes(Path(path).read_bytes()[:1200])
    assert path in refused("convert", path, "-o", "out.npy")


@pytest.mark.parametrize(("kind", "axes"), [("imagej", "TCYX"), ("ome", "TCYX"), ("ome", "CTYX")])
def test_a_hyperstack_s_channels_make_one_frame(kind, axes):
    film = frames("u2", 2, 5, 7)
    stored = film if axes == "TCYX" else film.swapaxes(0, 1)
    tifffile.imwrite("a.tif", stored, metadata={"axes": axes}, **{kind: True})
    assert_array_equal(convert("a.tif"), film.transpose(0, 2, 3, 1))


def test_a_plain_stack_for_imagej_stays_a_film():
    tifffile.imwrite("a.tif", frames("u2", 5, 7), imagej=True)
    assert_array_equal(convert("a.tif"), frames("u2", 5, 7))


def test_a_film_is_never_read_as_its_first_frame():
    film = frames("u1", 16, 16)
    tifffile.imwrite("a.tif", film, truncate=True)
    tifffile.imwrite("b.tif", film, volumetric=True)
    first, *others = map(Image.fromarray, film)
    first.save("c.png", save_all=True, append_images=others)
    for path, cause in ("a.tif", "fewer pages"), ("b.tif", "volume"), ("c.png", "animation"):
        assert cause in refused("convert", path, "-o", "out.npy")


def test_inverted_samples_equal_pillow():
    tifffile.imwrite("a.tif", frames("u1", 5, 7)[0], photometric="miniswhite")
    Image.fromarray(frames("u1", 8, 8, 3)[0]).convert("CMYK").save("a.jpg")
    for path in "a.tif", "a.jpg":
        assert_allclose(convert(path)[0], np.asarray(Image.open(path), float), atol=2)
