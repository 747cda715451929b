"""An output appears whole or not at all, and a hopeless one is refused before the work."""

import io
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, refused, retino, save_places
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("exists", [False, True])
def test_a_killed_run_leaves_no_picture_under_the_folder_s_name(exists):
    if exists:
        Path("out").mkdir()
    raw = ["--raw", "uint8", "--raw-channels", str(1 << 20)]
    with subprocess.Popen([COMMAND, "convert", "-", *raw, "-o", "out/"], stdin=-1) as run:
        run.stdin.write(bytes(5 << 20))
        while not list(Path().glob("**/*.png")):
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
    assert Path("out").exists() == exists and not list(Path().glob("out/*.png"))
    np.save("a.npy", np.zeros((3, 2, 2), "u1"))
    retino("convert", "a.npy", "-o", "out/")
    assert len(list(Path().glob("out/*.png"))) == 3


def test_npy_into_a_pipe_counts_its_rows():
    table = np.random.default_rng(0).normal(size=(3000, 3))
    np.savetxt("a.csv", table, delimiter=",")
    os.mkfifo("pipe.npy")
    with subprocess.Popen([COMMAND, "convert", "a.csv", "-o", "pipe.npy"]):
        assert_array_equal(np.load(io.BytesIO(Path("pipe.npy").read_bytes())), table)


@pytest.mark.parametrize("path", ["folder", "new/", "none/m", "file/m", "x" * 300], ids=range(5))
@pytest.mark.parametrize("flag", ["-o", "--positions"])
def test_an_output_is_tried_before_the_input_is_opened(flag, path):
    Path("folder").mkdir()
    Path("file").touch()
    assert "cannot write" in refused("fit", "absent.npy", "-o", "m.retino", flag, path)
    assert sorted(os.listdir()) == ["file", "folder"]


def test_a_probe_that_cannot_hold_the_layout_is_refused_before_the_fit():
    np.save("a.npy", np.full((9, 8), np.inf))  # which reading would refuse
    save_places("map.csv", np.argwhere(np.ones((2, 2, 2))), column=range(8))
    fit, output = ("fit", "a.npy", "-o", "m.retino"), ("--kilosort", "k.json")
    for command in [
        (*fit, "--sites", "map.csv"),
        (*fit, "--shape", "2x2x2"),
        (*fit, "--channels", 2),
        ("check", "a.npy", "--map", "map.csv"),
    ]:
        assert "at most 2 axes" in refused(*command, *output, status=2)
