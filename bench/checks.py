"""Plants faults of random kind, size and place in true maps, and has `check` find them."""

import argparse
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import datasets
import harness
import numpy as np
import pandas as pd
from harness import Array, retino
from numpy.random import Generator
from scorecard import coordinates, exact_columns
from scorecard_cases import HELD_OUT_ARRAYS, TUNED_ARRAYS

SOLVED = "np2-shank utah96 meg-ctf273 meg-kit157 meg-neuromag102 meg-kit125 np2-two-shanks".split()
# Each changes `holds`, in which channel i is given the true site of channel holds[i].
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


def two_at_once(holds: Array, random: Generator) -> None:
    for index in random.choice(4, 2):
        (reverse, shift, exchange, swap)[index](holds, random)


PLANTS: list[Plant] = [reverse, shift, exchange, odd_for_even, scramble, two_at_once, swap, swap]
LATE_PLANTS: list[Plant] = [reverse, shift, exchange, swap, swap, swap]


def recordings(folder: Path, names: list[str]) -> Iterator[tuple[str, Array, pd.DataFrame]]:
    for name in names:
        if name == "EEG":
            retino("convert", folder / "sensors/eeg64.edf", "-o", "eeg.npy")
            sites = pd.read_csv(folder / "sensors/eeg64-sites.csv")[["x", "y", "z"]]
            yield name, np.load("eeg.npy"), sites
        elif name in ("CIFAR", "Bayer"):
            side = 16 if name == "CIFAR" else 32
            row, col = np.mgrid[:side, :side].reshape(2, -1)
            colour = np.load(folder / "images/cifar10-images.npy")[:1000]
            grey = datasets.grey_cifar(folder)[:1000]
            table = grey[:, row, col] if side == 16 else colour[:, row, col, row % 2 + col % 2]
            yield name, table, pd.DataFrame({"x": col, "y": row})
        else:
            sites = pd.read_csv(folder / f"arrays/{name}-sites.csv").drop(columns="column")
            yield name, np.load(folder / f"arrays/{name}.npy"), sites


@dataclass
class Trial:
    before: float  # the share of the channels that are right, mirrors aside
    after: float
    moved: int
    verdict: str
    is_swap: bool
    names_swap: bool
    seconds: float


def share_right(sites: pd.DataFrame, holds: Array) -> float:
    """Each shank may be mirrored by itself, and alike shanks may stand in for each other."""
    places, right = coordinates(sites), 0.0
    shanks = sites["shank"].to_numpy() if "shank" in sites else np.zeros(len(sites))
    for shank in np.unique(shanks):
        inside = shanks == shank
        right += exact_columns(places[holds[inside]], places[inside], False).sum()
    return right / len(sites)


def check(sites: pd.DataFrame, holds: Array) -> tuple[dict[str, Any], float]:
    sites.iloc[holds].assign(column=range(len(holds))).to_csv("map.csv", index=False)
    command = [str(harness.BUILD / "retino"), "check", "table.npy", "--map", "map.csv", "--json"]
    started = time.perf_counter()
    done = subprocess.run([*command, "--model", "model.retino"], capture_output=True, check=False)
    return json.loads(done.stdout), time.perf_counter() - started


def run_trial(sites: pd.DataFrame, holds: Array) -> Trial:
    found, seconds = check(sites, holds)
    corrected = holds[harness.read_model()["site"]]
    wrong = np.flatnonzero(holds != np.arange(len(holds)))
    swaps = [fault["columns"] for fault in found["faults"] if fault["kind"] == "swapped"]
    return Trial(
        share_right(sites, holds),
        share_right(sites, corrected),
        int((corrected != holds).sum()),
        found["verdict"],
        len(wrong) == 2,
        wrong.tolist() in swaps,
        seconds,
    )


def summarise(name: str, trials: list[Trial]) -> None:
    large = [trial for trial in trials if trial.before <= 0.9]
    swaps = [trial for trial in trials if trial.is_swap]
    harness.print_row(
        [
            name,
            len(trials),
            f"{sum(trial.verdict == 'right' for trial in large)} of {len(large)}",
            sum(trial.after >= 0.97 for trial in large),
            sum(trial.verdict == "undecided" for trial in large),
            sum(trial.after < trial.before for trial in trials),
            f"{sum(trial.names_swap for trial in swaps)} of {len(swaps)}",
        ]
    )


def measure_right_maps(folder: Path, names: list[str]) -> None:
    harness.print_header("True map", "Verdict", "Channels moved", "Agreement", "Not tested", "Time")
    for name, table, sites in recordings(folder, names):
        np.save("table.npy", table)
        trial, model = run_trial(sites, np.arange(len(sites))), harness.read_model()
        agreement, untested = model.get("map_agreement", np.nan), (model["tested"] == 0).sum()
        figures = [trial.verdict, trial.moved, f"{agreement:.2f}", untested]
        harness.print_row([name, *figures, f"{trial.seconds:.1f} s"])


def measure_faults(folder: Path, names: list[str], count: int) -> None:
    titles = ("Faults", "A tenth wrong, and passed", "Repaired to 97%", "Undecided", "Made worse")
    harness.print_header("Recording", *titles, "Swaps named")
    every: list[Trial] = []
    for name, table, sites in recordings(folder, names):
        np.save("table.npy", table)
        for seed in range(count):
            holds = np.arange(len(sites))
            PLANTS[seed % len(PLANTS)](holds, np.random.default_rng([seed, len(sites)]))
            every.append(run_trial(sites, holds))
        summarise(name, every[-count:])
    summarise("All", every)


def measure_late_faults(folder: Path, names: list[str]) -> None:
    """The wiring changes somewhere in the middle three fifths of the recording."""
    titles = ("Late faults", "Named and dated", "Passed as right", "Worst error of the date")
    harness.print_header("Recording", *titles)
    for name, table, sites in recordings(folder, names):
        errors, passed = [], 0
        for seed, plant in enumerate(LATE_PLANTS):
            random, holds = np.random.default_rng([seed, len(sites)]), np.arange(len(sites))
            plant(holds, random)
            onset = int(random.uniform(0.2, 0.8) * len(table))
            np.save("table.npy", np.vstack([table[:onset], table[onset:, holds]]))
            found, _ = check(sites, np.arange(len(sites)))
            passed += found["verdict"] == "right"
            rows = [
                fault["from_row"]
                for fault in found["faults"]
                if "from_row" in fault and (holds[fault["columns"]] != fault["columns"]).any()
            ]
            errors += [abs(row - onset) / len(table) for row in rows[:1]]
        worst = f"{max(errors):.1%}" if errors else "-"
        harness.print_row([name, len(LATE_PLANTS), len(errors), passed, worst])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--faults", type=int, default=24, help="for each recording")
    given = parser.parse_args()
    folder = given.data.resolve()
    with harness.start():
        measure_right_maps(
            folder,
            given.names
            or [*TUNED_ARRAYS, *HELD_OUT_ARRAYS, "pressure-mat", "EEG", "CIFAR", "Bayer"],
        )
        if given.faults:
            measure_faults(folder, given.names or [*SOLVED, "EEG", "CIFAR"], given.faults)
        measure_late_faults(folder, given.names or [*SOLVED, "EEG", "CIFAR"])


if __name__ == "__main__":
    main()
