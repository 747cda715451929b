"""Each kind of parallel work gives the same bytes on any number of threads. CI also runs these
under ThreadSanitizer, so the tables are just large enough to be cut into several tasks."""

from pathlib import Path

import numpy as np
import pytest
from helpers import hexagons, retino, save_places, seen_at, smooth_fields
from PIL import Image


@pytest.fixture(autouse=True)
def inputs(in_empty_folder):
    table = smooth_fields(400, 7, 9)
    np.save("reals.npy", table)
    np.save("bytes.npy", (100 * table).clip(-128, 127).astype("i1"))
    np.save("shorts.npy", (1000 * table).astype("i2"))
    np.save("gaps.npy", np.where(np.arange(table.size).reshape(400, -1) % 17, table, np.nan))
    np.save("wide.npy", smooth_fields(60, 17, 17))
    np.save("points.npy", smooth_fields(300, 4))
    places = hexagons(3, 4) + np.random.default_rng(0).uniform(-0.2, 0.2, (12, 2))
    np.save("sensors.npy", seen_at(places))
    save_places("sites.csv", places)
    save_places("map.csv", places, column=range(12))


def assert_threads_change_nothing(command, output):
    results = []
    for threads in [1, 3]:
        retino(*command.split(), "-o", output, "--threads", threads)
        results.append(Path(output).read_bytes())
    assert results[0] == results[1]


@pytest.mark.parametrize(
    "command",
    [
        "fit reals.npy --remove-common",
        "fit gaps.npy --shape free",
        "fit wide.npy --shape 17x17 --effort quick --memory 1",
        "fit sensors.npy --sites sites.csv --effort quick",
        "check sensors.npy --map map.csv",
        "som reals.npy --shape 6x6 --epochs 2",
        "som points.npy --shape 17x17 --epochs 1 --clusters 3",
    ],
)
def test_a_model(command):
    assert_threads_change_nothing(command, "model.retino")


def test_a_graph_whose_edges_are_entered_in_several_batches():
    np.save("many.npy", np.random.default_rng(0).random((4500, 2)))
    command = "embed many.npy --method isomap --neighbors 16 --landmarks 8"
    assert_threads_change_nothing(command, "points.npy")


def test_approximate_neighbours_and_the_iterative_solver():
    np.save("many.npy", np.random.default_rng(0).random((5000, 11)))
    assert_threads_change_nothing("embed many.npy --method spectral --approximate", "points.npy")


@pytest.mark.parametrize(
    "command",
    [
        "correlate bytes.npy",
        "correlate shorts.npy",
        "embed points.npy --method isomap",
        "embed points.npy --method lle",
        "embed points.npy --method mvu --neighbors 4 --iterations 1",
        "embed points.npy --method stress --iterations 3",
        "embed points.npy --method stress --stress nonmetric --iterations 3",
        "embed points.npy --method spectral --affinity rbf",
        "embed reals.npy --precise",
    ],
)
def test_an_array(command):
    assert_threads_change_nothing(command, "output.npy")


@pytest.mark.parametrize(
    "command",
    [
        "fit reals.npy --method isomap -o model.retino",
        "embed reals.npy -o points.npy --model model.retino",
    ],
)
def test_applying(command):
    retino(*command.split())
    assert_threads_change_nothing("apply model.retino reals.npy", "output.csv")


def test_reading():
    np.savetxt("table.csv", smooth_fields(5000, 4, 5), "%.4f", ",")
    assert_threads_change_nothing("convert table.csv", "output.npy")
    Path("film").mkdir()
    for number, picture in enumerate(np.load("bytes.npy")[:20].view("u1")):
        Image.fromarray(picture.reshape(7, 9)).save(f"film/{number}.png")
    assert_threads_change_nothing("convert film", "output.npy")


@pytest.mark.parametrize("method", ["tsne", "umap"])
def test_points_that_move_under_forces(method):
    np.save("many.npy", np.random.default_rng(0).random((1100, 3)))
    assert_threads_change_nothing(f"embed many.npy --method {method} --epochs 15", "points.npy")
