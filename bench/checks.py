"""Plants faults of random size and place in true maps, and has `check` find and repair them."""

import argparse
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import harness
import numpy as np
import pandas as pd
import scorecard_cases
from harness import Array
from numpy.random import Generator
from scorecard import coordinates
from scorecard_cases import Case

# Each changes `holds`, in which column i carries the signal of channel holds[i].
Plant = Callable[[Array, Generator], None]


def block(holds: Array, random: Generator, most: float = 1) -> Array:
    length = 2 * int(random.integers(len(holds) // 20 + 2, int(most * len(holds)) // 2 + 1))
    return holds[(start := int(random.integers(len(holds) - length + 1))) : start + length]


def reverse(holds: Array, random: Generator) -> None:
    part = block(holds, random, 0.5)
    part[:] = part[::-1].copy()


def shift(holds: Array, random: Generator) -> None:
    part = holds if random.random() < 0.4 else block(holds, random)
    part[:] = np.roll(part, random.choice([-1, 1, 1, 2, 8]))


def exchange(holds: Array, random: Generator) -> None:
    part = block(holds, random)
    length = int(random.integers(len(part) // 4 + 1, len(part) // 2 + 1))
    part[:length], part[-length:] = part[-length:].copy(), part[:length].copy()


def odd_for_even(holds: Array, random: Generator) -> None:
    part = block(holds, random)
    part[:] = part.reshape(-1, 2)[:, ::-1].flatten()


def scramble(holds: Array, random: Generator) -> None:
    random.shuffle(block(holds, random, 0.4))


def swap(holds: Array, random: Generator) -> None:
    pair = random.choice(len(holds), 2, replace=False)
    holds[pair] = holds[pair[::-1]]


PLANTS: dict[str, Plant] = {
    each.__name__: each for each in (swap, reverse, shift, exchange, odd_for_even, scramble)
}
KINDS = ("swap", "reverse", "shift", "invert", "late")


def recordings(folder: Path, only: str) -> Iterator[Case]:
    for case in scorecard_cases.arrays(folder):
        if case.options is None and re.search(only, case.name):
            yield case


def check(table: Array, sites: pd.DataFrame, *options: object) -> tuple[dict[str, Any], float]:
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/table.npy", table)
        sites.assign(column=range(len(sites))).to_csv(f"{folder}/map.csv", index=False)
        files = (f"{folder}/table.npy", "--map", f"{folder}/map.csv")
        command = [
            str(word) for word in (harness.BUILD / "retino", "check", *files, "--json", *options)
        ]
        started = time.perf_counter()
        done = subprocess.run(command, capture_output=True, check=False, timeout=300)
    return json.loads(done.stdout), time.perf_counter() - started


@dataclass
class Trial:
    kind: str
    before: int  # channels that are wrong
    after: int
    is_exact: bool
    found: dict[str, Any]
    seconds: float


def is_dated(found: dict[str, Any], moved: Array, onset: int, rows: int) -> bool:
    named = [
        column
        for fault in found["faults"]
        if fault["kind"] in ("swapped", "misplaced")
        and abs(fault.get("from_row", -rows) - onset) < 0.05 * rows
        for column in fault["columns"]
    ]
    return np.array_equal(sorted(named), moved)


def run_trial(case: Case, threads: int, task: tuple[str, int]) -> Trial:
    kind, seed = task
    rows, count = case.table.shape
    random, holds, signs = np.random.default_rng([seed, count]), np.arange(count), np.ones(count)
    if kind == "invert":
        signs[random.integers(count)] = -1
    elif kind != "none":
        PLANTS[("swap", "reverse")[seed % 2] if kind == "late" else kind](holds, random)
    onset = int(random.uniform(0.2, 0.8) * rows) if kind == "late" else 0
    table = case.table.astype(np.float32)
    middle = np.nanmean(table, axis=0)
    table[onset:] = ((table[onset:] - middle)[:, holds] * signs) + middle[holds]
    found, seconds = check(table, case.places, "--threads", threads)
    places, order, moved = (
        coordinates(case.places),
        np.array(found["order"]),
        np.flatnonzero(holds != np.arange(count)),
    )
    # The corrected map is that of the longer part.
    holds = holds if 2 * onset < rows else np.arange(count)
    before = (places[holds] != places).any(1) | (signs < 0)
    after = (places[holds[order]] != places).any(1) | (signs[order] != found["signs"])
    is_exact = is_dated(found, moved, onset, rows) if onset else not after.any()
    return Trial(kind, int(before.sum()), int(after.sum()), is_exact, found, seconds)


def summarise(name: str, trues: list[Trial], trials: list[Trial], kinds: list[str]) -> None:
    """A fault is gross if a tenth of the channels are wrong."""
    verdicts = [trial.found["verdict"] for trial in trues]
    decided = f"{len(trues) - verdicts.count('undecided')} of {len(trues)}"
    exact = [[trial.is_exact for trial in trials if trial.kind == kind] for kind in kinds]
    harness.print_row(
        [
            name,
            verdicts[0] if len(trues) == 1 else decided,
            sum(trial.after for trial in trues),
            *(f"{sum(each)} of {len(each)}" for each in exact),
            sum(trial.after > trial.before for trial in trials),
            sum(
                trial.found["verdict"] == "right" and 10 * trial.before >= len(trial.found["order"])
                for trial in trials
            ),
            f"{np.median([trial.seconds for trial in trues + trials]):.1f} s",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--only", default="", help="a regular expression for the arrays' names")
    parser.add_argument("--kinds", nargs="+", default=KINDS, choices=[*PLANTS, "invert", "late"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=1, help="checks at once, on a thread each")
    given = parser.parse_args()
    folder = given.data.resolve()
    tasks = [("none", 0), *((kind, seed) for kind in given.kinds for seed in range(given.seeds))]
    with harness.start(), ThreadPoolExecutor(given.jobs) as workers:
        harness.print_header(
            "Array",
            "True map",
            "Changed on it",
            *map(str.capitalize, given.kinds),
            "Made worse",
            "Gross, and passed",
            "Time",
        )
        results = []
        for case in recordings(folder, given.only):
            true, *trials = workers.map(partial(run_trial, case, int(given.jobs > 1)), tasks)
            summarise(case.name, [true], trials, given.kinds)
            results.append((true, trials))
        confirmed = [each for each in results if each[0].found["verdict"] != "undecided"]
        for name, some in (("The confirmed", confirmed), ("All", results)):
            summarise(
                name,
                [true for true, _ in some],
                [trial for _, trials in some for trial in trials],
                given.kinds,
            )


if __name__ == "__main__":
    main()
