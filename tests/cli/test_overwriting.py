"""An output never replaces an input, another output, or a file of another kind."""

import os
from pathlib import Path

import numpy as np
import pytest
from helpers import refused, retino, save_places, smooth_fields
from instrument_files import save_spikeglx


@pytest.fixture(autouse=True)
def _tables():
    for name in ("run1.npy", "run2.npy"):
        np.save(name, smooth_fields(200, 3, 4))
    np.savetxt("run.csv", smooth_fields(200, 3, 4), delimiter=",")
    save_places("map.csv", np.mgrid[:3, :4].reshape(2, -1).T, column=range(12))
    Path("run.png").write_bytes(Path("run1.npy").read_bytes())
    retino("fit", "run1.npy", "-o", "model.retino", "--positions", "places.csv")
    os.symlink("run1.npy", "soft.npy")
    os.link("run1.npy", "hard.npy")


def assert_nothing_is_lost(*arguments):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    message = refused(*arguments)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    return message


@pytest.mark.parametrize(
    "line",
    [
        "convert run1.npy -o ./run1.npy",
        "convert run1.npy -o soft.npy",
        "convert soft.npy -o hard.npy",
        "convert run2.npy run1.npy -o run1.npy",
        "check run1.npy --map places.csv -o places.csv",
        "fit run1.npy --sites places.csv -o m.retino --positions places.csv",
        "som run1.npy -o m.retino --targets run2.npy --codebook run2.npy",
    ],
)
def test_an_input_is_known_however_it_is_spelt(line):
    assert "which is also read" in assert_nothing_is_lost(*line.split())


@pytest.mark.parametrize(
    "line",
    [
        "fit -o run1.npy run2.npy",
        "som -o run.csv run2.npy",
        "fit run1.npy -o m.retino --positions run.csv",
        "report model.retino -o run.png",
    ],
)
def test_a_file_of_another_kind_stays(line):
    assert "which holds" in assert_nothing_is_lost(*line.split())


def test_two_outputs_are_not_one_file():
    assert "e.csv" in assert_nothing_is_lost(
        "embed", "run1.npy", "-o", "e.csv", "--model", "./e.csv"
    )


def test_a_companion_file_is_an_input():
    save_spikeglx()
    (meta,), (samples,) = Path().glob("*.meta"), Path().glob("*.bin")
    assert_nothing_is_lost("fit", meta, "-o", samples)
    assert_nothing_is_lost("fit", samples, "-o", meta)


@pytest.mark.parametrize(
    "line",
    [
        "fit run1.npy -o out.retino --positions out.csv --plot out.png",
        "check run1.npy --map map.csv -o out.csv --probe out.json --kilosort out.mat",
        "embed run1.npy -o out.csv --model out.retino --plot out.svg",
        "correlate run1.npy -o out.npy",
    ],
)
def test_a_run_can_be_repeated_and_may_fill_an_empty_file(line):
    for word in line.split():
        if word.startswith("out."):
            Path(word).touch()
    for _ in range(2):
        retino(*line.split())
    assert all(path.stat().st_size for path in Path().glob("out.*"))
