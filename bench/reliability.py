"""How often a column on a lattice is right, by its confidence."""

from collections.abc import Iterator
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
    later_options: tuple[str, ...] = ()  # for each seed but the first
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


def wrong_shapes(folder: Path) -> Iterator[Case]:
    for shape in ("16x64", "30x35"):
        yield Case(f"CIFAR, `--shape {shape}`", cifar(folder), ("--shape", shape))


def rolled(images: Array, *axes: int) -> Array:
    random = np.random.default_rng(0)
    return np.array([np.roll(each, random.integers(32, size=len(axes)), axes) for each in images])


def moved(images: Array, pixels: int) -> Array:
    """Each image a moment later, up to so many pixels away in any direction."""
    random = np.random.default_rng(0)
    wide = np.pad(images, [(0, 0), (pixels, pixels), (pixels, pixels)], "reflect")
    corners = random.integers(2 * pixels + 1, size=(len(images), 2))
    return np.array(
        [each[y : y + 32, x : x + 32] for each, (y, x) in zip(wide, corners, strict=True)]
    )


def interlaced(even: Array, odd: Array) -> Array:
    return np.where(np.arange(32)[:, None] % 2, odd, even)


def topologies(folder: Path) -> Iterator[Case]:
    first, second = np.split(datasets.grey_cifar(folder)[:2000], 2)
    tables = {
        "a cylinder": rolled(first, 1),
        "a torus": rolled(first, 0, 1),
        "two images interlaced": interlaced(first, second),
        "interlaced, moved by up to 1": interlaced(first, moved(first, 1)),
        "interlaced, moved by up to 6": interlaced(first, moved(first, 6)),
        "a mirror ghost of 30%": first + 0.3 * first[:, :, ::-1],
        "a mirror ghost of 50%": first + 0.5 * first[:, :, ::-1],
        "a mirror ghost of 100%": first + first[:, :, ::-1],
        "two sensors of 32x16": np.dstack([first[:, :, :16], second[:, :, :16]]),
        "sensors of 32x24 and 32x8": np.dstack([first[:, :, :24], second[:, :, :8]]),
    }
    for name, images in tables.items():
        yield Case(f"CIFAR, {name}", images, later_options=own_shape(images))


CASES = [data_sets, dead_pixels, wrong_shapes, topologies]


def measure(case: Case) -> tuple[Array, Array]:
    """Prints the case's row. Returns each column's confidence and whether it is right."""
    counted = np.ptp(case.images, axis=0) > 0 if case.counted is None else case.counted
    confidences, rights, verdicts = [], [], set()
    for seed in range(case.seeds):
        order, truth = harness.save_shuffled(case.images, seed)
        retino(*accuracy.FIT, "--seed", seed, *case.options, *(case.later_options if seed else ()))
        model, kept = harness.read_model(), counted.ravel()[order]
        confidences.append(model["confidence"][kept])
        rights.append(accuracy.exact_columns(model["cells"][kept], truth[kept]))
        verdicts.add(model.get("topology", model["structure"]))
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
        harness.print_header("Data", "Verdict or topology", "Exact", "Sure", "Right of those")
        measured = [measure(case) for cases in CASES for case in cases(folder)]
        harness.print_reliability(*map(np.concatenate, zip(*measured, strict=True)))


if __name__ == "__main__":
    main()
