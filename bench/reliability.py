"""How often a column on a lattice is right, by its confidence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import accuracy
import datasets
import harness
import numpy as np
from harness import Array, retino

SURE = 0.9


@dataclass
class Case:
    name: str
    images: Array
    options: tuple[str, ...] = ()
    counted: Array | None = None  # the pixels that are scored; by default those that vary
    # Which columns are right, from their cells and their true cells.
    judge: Callable[[Array, Array], Array] = accuracy.exact_columns
    seeds: int = 2


def own_shape(images: Array) -> tuple[str, str]:
    return "--shape", "{}x{}".format(*images.shape[1:])


def cifar(folder: Path) -> Array:
    return datasets.grey_cifar(folder)[:1000]


def data_sets(folder: Path) -> Iterator[Case]:
    for name, images, counted in accuracy.grids(folder):
        is_slow = name.startswith(("ERA5", "Isomap"))
        yield Case(name, images, own_shape(images), counted, seeds=1 if is_slow else 2)


def dead_pixels(folder: Path) -> Iterator[Case]:
    images, random = cifar(folder), np.random.default_rng(0)
    noise = random.normal(images.mean(), images.std(), images.shape)
    row, col = np.indices((32, 32))
    cases: list[tuple[str, Array, Array | float]] = [
        ("a constant row", row == 12, 0),
        ("a missing column", col == 20, np.nan),
        ("a cross of noise", (row == 12) | (col == 20), noise),
        ("two constant rows side by side", (row == 15) | (row == 16), 0),
        ("a constant cross near the rim", (row == 1) | (col == 29), 0),
        ("10% of pixels constant", random.permutation(1024).reshape(32, 32) < 102, 0),
    ]
    for name, is_dead, fill in cases:
        yield Case(f"CIFAR, {name}", np.where(is_dead, fill, images), counted=~is_dead)


CASES = [data_sets, dead_pixels]


def measure(case: Case) -> tuple[Array, Array]:
    """Prints the case's row. Returns each column's confidence and whether it is right."""
    counted = np.ptp(case.images, axis=0) > 0 if case.counted is None else case.counted
    confidences, rights, verdicts = [], [], set()
    for seed in range(case.seeds):
        order, truth = harness.save_shuffled(case.images, seed)
        retino(*accuracy.FIT, "--seed", seed, *case.options)
        model, kept = harness.read_model(), counted.ravel()[order]
        confidences.append(model["confidence"][kept])
        rights.append(case.judge(model["cells"][kept], truth[kept]))
        verdicts.add(model["structure"])
    confidence, is_right = np.concatenate(confidences), np.concatenate(rights)
    is_sure = confidence >= SURE
    harness.print_row(
        [
            case.name,
            ", ".join(sorted(verdicts)),
            f"{is_right.mean():.1%}",
            f"{is_sure.mean():.0%}",
            f"{is_right[is_sure].mean():.1%}" if is_sure.any() else "-",
        ]
    )
    return confidence, is_right


def main() -> None:
    folder = datasets.folder_argument(__doc__)
    with harness.start():
        harness.print_header("Data", "Verdict", "Exact", "Sure", "Right of those")
        measured = [measure(case) for cases in CASES for case in cases(folder)]
        harness.print_reliability(*map(np.concatenate, zip(*measured, strict=True)))


if __name__ == "__main__":
    main()
