"""This build against the first release, on the same tables: the best of several runs, in turns."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import datasets
import harness
import numpy as np
from geometry import FIT, crops, save_places, shuffle
from harness import Array, retino
from scipy.ndimage import map_coordinates
from scipy.stats.qmc import PoissonDisk

RELEASE = "31cf41b"
ROOT = Path(__file__).resolve().parents[1]


def build_release() -> Path:
    source = ROOT / "build-released"
    source.mkdir(exist_ok=True)
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
    subprocess.run([source / "run", "build"], capture_output=True, check=True)
    return source / "build"


def scattered(count: int) -> tuple[Array, Array]:
    """Sites that lie at random in a square, about two pixels apart, and what they see."""
    places = PoissonDisk(2, radius=0.7 / np.sqrt(count), rng=0).fill_space()
    places = places[np.argsort(np.abs(places - 0.5).max(1))[:count]]
    side = int(2.2 * np.sqrt(count))
    pixels = (places - places.min(0)) / np.ptp(places, axis=0) * (side - 1)
    return np.array(
        [map_coordinates(p, pixels.T, order=1) for p in crops(1000, side, side)]
    ), places


def cases(folder: Path) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """Writes each table and its truth, and gives its options and the runs of the release."""
    harness.save_shuffled(datasets.fashion())
    yield "Fashion-MNIST, 10,000", ("--shape", "28x28"), 9
    harness.save_shuffled(datasets.grey_cifar(folder)[:1000])
    yield "CIFAR grey, 1,000", ("--shape", "32x32"), 25
    for count, runs in (400, 3), (4000, 0):
        table, places = scattered(count)
        save_places("sites.csv", places)
        save_places("truth.csv", places[shuffle(table, 0)], np.arange(count))
        yield f"{count:,} scattered sites", ("--sites", "sites.csv"), runs


def describe(runs: list[harness.Measured]) -> str:
    best = min(runs, key=lambda run: run.seconds)
    return f"{best.seconds:.2f} s, {best.mebibytes:.0f} MiB, {best.result:.1%}"


def main() -> None:
    folder, released = datasets.folder_argument(__doc__), build_release()
    with harness.start():
        harness.print_header("Data", "Now: time, memory, exact", "First release", "Ratio of times")
        for name, options, count in cases(folder):
            runs: dict[Path, list[harness.Measured]] = {harness.BUILD: [], released: []}
            for build in [harness.BUILD, released] * count or [harness.BUILD] * 3:
                runs[build].append(retino(*FIT, *options, build=build))
                runs[build][-1].result = harness.score()["exact"]
            now, then = (min((r.seconds for r in own), default=0) for own in runs.values())
            against = [describe(runs[released]), f"{now / then:.2f}"] if count else ["Not run", "-"]
            harness.print_row([name, describe(runs[harness.BUILD]), *against])


if __name__ == "__main__":
    main()
