import contextlib
import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, fit, refused, retino, smooth_fields
from PIL import Image


def commands():
    listing = retino("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def test_every_command_has_help_with_examples():
    assert {"fit", "apply", "info", "score", "demo"} <= set(commands())
    for command in commands():
        assert f"Examples:\n  retino {command}" in retino(command, "--help").stdout
        assert retino(command, "--version").stdout.startswith("retino ")


def test_the_help_of_fit_fits_a_screen_and_the_rest_has_one_default_each():
    lines = retino("fit", "--help").stdout.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    for command in commands():
        entries = retino(command, "--help-all").stdout.split("\n  -")
        assert max(entry.count("(default") for entry in entries) == 1
    assert "--rate HZ" in retino("fit", "--help-all").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Usage"),
        ("fly", "no command 'fly'"),
        ("fit", "needs more files"),
        ("fit a.npy", "needs --output"),
        ("fit a.npy -o", "needs a value"),
        ("fit a.npy -o m --shap 3x3", "no option --shap"),
        ("fit a.npy -o m --shape 3x0", "such as 28x28"),
        ("fit a.npy -o m --shape 99999999999x99999999999", "such as 28x28"),
        ("fit a.npy -o m --method best", "one of grid, isomap"),
        ("fit a.npy -o m --neighbors 2.5", "whole number from 1"),
        ("fit a.npy -o m --threads many", "--threads"),
        ("fit a.npy -o m --quiet=1", "takes no value"),
        ("info a b", "no use for 'b'"),
    ],
)
def test_wrong_usage_has_status_2(line, cause):
    assert cause in refused(*line.split(), status=2)


def test_paths_that_cannot_work_are_named():
    np.save("a.npy", smooth_fields(9, 4))
    before = Path("a.npy").read_bytes()
    assert "cannot read b.npy: No such file" in refused("fit", "b.npy", "-o", "m")
    assert "cannot write no/m: No such file" in refused("fit", "a.npy", "-o", "no/m")
    assert "would overwrite ./a.npy" in refused("fit", "a.npy", "-o", "./a.npy")
    assert Path("a.npy").read_bytes() == before


def test_quiet_is_quiet():
    model = fit(smooth_fields(50, 3), "--quiet", "--method", "isomap")
    assert model["stdout"] == model["stderr"] == ""


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    "line",
    [
        "fit table.npy -o model.retino --seed 1",
        "fit table.npy -o model.retino --positions old.csv",
        "apply model.retino table.npy -o old.npy",
        "apply model.retino table.npy -o old.csv",
        "apply model.retino table.npy -o pictures/",
    ],
)
def test_a_write_that_runs_out_of_room_loses_nothing(line):
    fit(smooth_fields(100, 9, 9))
    np.save("old.npy", np.eye(3))
    if line.endswith("old.csv"):
        retino(*line.split())
    before = snapshot()
    message = refused(
        *line.split(), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))
    )
    assert "cannot write" in message
    assert snapshot() == before


def test_a_full_disk_is_reported():
    fit(smooth_fields(100, 3, 3))
    assert "No space left" in refused("fit", "table.npy", "-o", "/dev/full")
    with open("/dev/full", "w") as full:
        assert subprocess.run([COMMAND, "info", "model.retino"], stdout=full).returncode == 1


def test_a_replaced_file_keeps_its_link_and_permissions():
    Path("real").touch(0o600)
    Path("model.retino").symlink_to("real")
    fit(smooth_fields(100, 3, 3))
    assert Path("model.retino").is_symlink()
    assert Path("real").stat().st_mode & 0o777 == 0o600


def test_a_terminal_gets_a_bar_and_ctrl_c_loses_nothing():
    np.save("old.npy", np.eye(3))
    before = snapshot()
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    arguments = [COMMAND, "convert", "-", "-o", "old.npy"]
    # A shell's background jobs inherit a SIGINT that is ignored.
    arguments = ["env", "--default-signal=INT", *arguments]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stderr=theirs, bufsize=0) as process:
        shown = b""
        for _ in range(2000):
            process.stdin.write(b"3.25,1.5,4.125\n" * 20000)
            with contextlib.suppress(BlockingIOError):
                shown += os.read(ours, 4096)
            if b"#" in shown:
                break
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
    assert b"writing" in shown
    assert process.returncode == -signal.SIGINT
    assert snapshot() == before


@pytest.mark.heavy
def test_the_demo_draws_and_reports():
    lines = retino("demo").stdout.splitlines()
    published, ours = (float(line.split("%")[0].split()[-1]) for line in lines[1:3])
    assert published < 20 and ours >= 96
    assert np.array(Image.open("retino-demo.png")).std() > 50
    assert "A grid was recovered" in Path(lines[-1].removeprefix("Report: ")).read_text()


@pytest.mark.heavy
def test_the_demo_rebuilds_a_large_sensor():
    lines = retino("demo", "--sensor", 200, "-o", "sensor.png").stdout.splitlines()
    assert "40000 pixels" in lines[0] and float(lines[1].split("%")[0].split()[-1]) >= 99.9
    picture = np.array(Image.open("sensor.png").convert("L"), int)[:, 216:]
    original, shuffled, rebuilt = (picture[16 + 206 * strip :][:200] for strip in range(3))
    assert np.mean(original == rebuilt) > 0.99 and np.mean(original == shuffled) < 0.6
    assert "from 64 to 2048" in refused("demo", "--sensor", 5000, status=2)
