"""Runs our command and its peers under the same conditions, and prints tables."""

import json
import multiprocessing
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
BUILD = Path(os.environ.get("RETINO_BUILD", Path(__file__).resolve().parents[1] / "build"))
CONFIDENCE_LEVELS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99)


@dataclass
class Measured:
    seconds: float
    mebibytes: float
    result: Any = None


def start() -> tempfile.TemporaryDirectory[str]:
    """Lets OpenBLAS pick its best kernel in every process started later, and enters a scratch
    folder, which lasts as long as the result."""
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS"):
        os.environ.pop(name, None)
    scratch = tempfile.TemporaryDirectory()
    os.chdir(scratch.name)
    return scratch


def retino(*arguments: object, repeats: int = 1, build: Path = BUILD) -> Measured:
    """The whole command, start-up and files included; the best of some runs."""
    command = ["/usr/bin/time", "-f", "%M", str(build / "retino"), *map(str, arguments), "--quiet"]
    runs = []
    for _ in range(repeats):
        started = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        seconds = time.perf_counter() - started
        runs.append(Measured(seconds, int(done.stderr.split()[-1]) / 1024, done.stdout))
    return min(runs, key=lambda run: run.seconds)


def _time_work(prepare: Callable[..., Callable[[], Any]], arguments: Any, repeats: int) -> Measured:
    work = prepare(*arguments)
    seconds, result = [], None
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return Measured(min(seconds), int(peak) / 1024, result)


def peer(prepare: Callable[..., Callable[[], Any]], *arguments: Any, repeats: int = 1) -> Measured:
    """Calls `prepare` in a fresh process, and times only the function that it returns."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_time_work, prepare, arguments, repeats).result()


def read_model(path: str | Path = "model.retino") -> dict[str, Any]:
    with np.load(path) as file:
        facts: dict[str, Any] = json.loads(file["model.json"])
        return facts | {name: file[name] for name in facts["arrays"]}


def save_shuffled(images: Array, seed: int = 0) -> tuple[Array, Array]:
    """Writes table.npy and truth.csv. Returns each column's pixel number and true cell."""
    order = np.random.default_rng(seed).permutation(images[0].size)
    cells = np.column_stack(np.unravel_index(order, images.shape[1:]))
    np.save("table.npy", np.ascontiguousarray(images.reshape(len(images), -1)[:, order]))
    lines = np.column_stack([np.arange(len(order)), cells])
    np.savetxt("truth.csv", lines, "%d", ",", header="column,row,col", comments="")
    return order, cells


def score() -> dict[str, float]:
    output = retino("score", "model.retino", "--truth", "truth.csv", "--json").result
    figures: dict[str, float] = json.loads(output)
    return figures


def print_header(*titles: str) -> None:
    print()
    print_row(titles)
    print("|" + "---|" * len(titles))


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_reliability(confidence: Array, is_right: Array) -> None:
    """The share of the columns that are right, at each level of confidence."""
    print_header("Confidence", "Columns", "Right")
    levels = np.digitize(confidence, CONFIDENCE_LEVELS) - 1
    for level, low in reversed(list(enumerate(CONFIDENCE_LEVELS))):
        high = CONFIDENCE_LEVELS[level + 1 : level + 2]
        right = np.asarray(is_right)[levels == level]
        name = f"{low:g} to under {high[0]:g}" if high else f"{low:g} or more"
        print_row([name, f"{len(right):,}", f"{right.mean():.2%}" if len(right) else "-"])
