"""--memory, and the limit on address space that batch systems set."""

import resource
import subprocess

import h5py
import numpy as np
import pytest
from helpers import (
    COMMAND,
    exact_columns,
    fit,
    peak_kib,
    refused,
    retino,
    save_places,
    shuffled,
    smooth_fields,
)
from scipy.io import wavfile

BUFFERS_MIB = 16  # what docs/input.md allows beside the budget and the program


def assert_within(mebibytes, *arguments):
    peak = peak_kib(*arguments, "--memory", mebibytes) - peak_kib("--version")
    assert peak < (mebibytes + BUFFERS_MIB) * 1024


@pytest.mark.heavy
@pytest.mark.parametrize("first_gap", [0, 3500])
def test_a_fit_with_gaps_stays_within_the_budget(first_gap):
    table, truth = shuffled(smooth_fields(4000, 36, 36).astype(np.float32), (36, 36))
    table[first_gap::7, ::5] = np.nan
    np.save("table.npy", table)
    assert_within(40, "fit", "table.npy", "-o", "model.retino", "--effort", "quick")
    assert exact_columns(np.load("model.retino")["cells"], truth).all()


@pytest.mark.heavy
def test_correlate_uses_every_row_within_the_budget():
    table = smooth_fields(3000, 45, 45).astype(np.float32)
    np.save("table.npy", table)
    assert_within(48, "correlate", "table.npy", "-o", "matrix.npy")
    np.testing.assert_allclose(np.load("matrix.npy"), np.corrcoef(table.T), atol=1e-9)


@pytest.mark.heavy
@pytest.mark.parametrize("options", [(), ("--scale", "standard"), ("--online",)])
def test_a_map_stays_within_the_budget(options):
    np.save("table.npy", smooth_fields(3000, 45, 45).astype(np.float32))
    assert_within(32, "som", "table.npy", "-o", "m", "--shape", "4x4", "--epochs", 1, *options)


@pytest.mark.heavy
def test_an_embedding_that_is_let_through_stays_within_the_budget():
    np.save("table.npy", np.random.default_rng(0).random((3000, 3)))
    assert_within(40, "embed", "table.npy", "-o", "points.npy")


@pytest.mark.parametrize(
    ("shape", "arguments", "way_out"),
    [
        ((4000, 3), ("embed",), "--landmarks"),
        ((2000, 800), ("embed", "--method", "mds"), "embed a sample"),
        ((5, 2000), ("correlate",), "fewer columns"),
        ((900, 900), ("correlate",), "with gaps"),
        ((50, 500), ("som", "--shape", "40x40"), "smaller --shape"),
    ],
)
def test_work_beyond_the_budget_is_refused_with_a_way_out(shape, arguments, way_out):
    table = np.random.default_rng(0).random(shape, np.float32)
    table[0, 0] = np.nan if way_out == "with gaps" else 0
    np.save("table.npy", table)
    message = refused(*arguments, "table.npy", "-o", "out.npy", "--memory", 8)
    assert "needs about" in message and "--memory allows 8 MiB" in message and way_out in message


WORK = [
    "--version",
    "fit table.npy -o out.retino",
    "check table.npy --map map.csv",
    "embed table.npy -o out.npy",
    "som table.npy -o out.retino --epochs 2",
    "correlate table.npy -o out.npy",
    "apply model.retino table.npy -o out.npy",
    "apply lle.retino table.npy -o out.npy",
    "apply map.retino table.npy -o out.npy",
    "score model.retino --truth map.csv",
    "report model.retino -o out.html --truth map.csv",
    "info model.retino",
    "convert table.npy -o out.csv",
    "spectrogram sound.wav -o out.npy",
]


def run_limited(mebibytes, work, kind):
    return subprocess.run(
        [COMMAND, *work.split()],
        preexec_fn=lambda: resource.setrlimit(kind, (mebibytes << 20,) * 2),
        capture_output=True,
        text=True,
        timeout=60,
    )


def assert_runs_or_says_so(mebibytes, work, kind):
    done = run_limited(mebibytes, work, kind)
    says_so = done.returncode == 1 and "out of memory" in done.stderr
    assert done.returncode == 0 or says_so, (work, mebibytes, done.returncode, done.stderr)


@pytest.mark.heavy
@pytest.mark.parametrize("work", ["convert table.h5 -o out.csv", "report model.retino -o out.html"])
def test_other_libraries_run_out_of_memory_cleanly(work):
    table = smooth_fields(300, 5, 6)
    fit(table)
    with h5py.File("table.h5", "w") as file:
        file["x"] = table
    kind = resource.RLIMIT_AS
    least = next(at for at in range(30, 400) if run_limited(at, "--version", kind).returncode == 0)
    for mebibytes in range(least, least + 12):
        assert_runs_or_says_so(mebibytes, work, kind)


@pytest.mark.heavy
@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_under_ulimit_a_command_runs_or_says_out_of_memory(kind):
    fit(smooth_fields(600, 5, 6))
    save_places("map.csv", np.mgrid[:5, :6].reshape(2, -1).T, column=range(30))
    retino("embed", "table.npy", "-o", "out.npy", "--method", "lle", "--model", "lle.retino")
    retino("som", "table.npy", "-o", "map.retino", "--epochs", 1)
    wavfile.write("sound.wav", 22050, np.random.default_rng(0).integers(-99, 99, 20000, np.int16))
    for work in WORK:
        for mebibytes in (120, 160, 200, 240, 300):
            assert_runs_or_says_so(mebibytes, work, kind)
        for mebibytes in (400, 1100):
            assert run_limited(mebibytes, work, kind).returncode == 0, (work, mebibytes)


@pytest.mark.parametrize(
    "line",
    [
        "apply model.retino table.npy -o images.npy --image-size 2000x2000",
        "report model.retino -o figure.png --size 4000x4000",
    ],
)
def test_huge_pictures_are_refused_first(line):
    fit(smooth_fields(100, 4, 4))
    assert "--memory allows 16 MiB" in refused(*line.split(), "--memory", 16)


def test_a_report_of_huge_frames_is_refused_first():
    fit(smooth_fields(100, 4, 4), "--shape", "500x500")
    line = "report model.retino -o page.html --data table.npy --memory 16"
    assert "--memory allows 16 MiB" in refused(*line.split())
