"""How many columns land exactly, with default options: medians over five shuffles and seeds."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import datasets
import harness
import numpy as np
from harness import Array, retino

SEEDS = range(5)
FIT = ("fit", "table.npy", "-o", "model.retino")


def exact_columns(cells: Array, truth: Array) -> Array:
    best = np.zeros(len(cells), bool)
    for order, signs in itertools.product([[0, 1], [1, 0]], itertools.product((1, -1), repeat=2)):
        shifts = cells[:, order] * signs - truth
        values, counts = np.unique(shifts, axis=0, return_counts=True)
        if counts.max() > best.sum():
            best = (shifts == values[counts.argmax()]).all(1)
    return best


def grids(folder: Path) -> Iterator[tuple[str, Array, Array | None]]:
    """Each set's name, images and undamaged pixels."""
    cifar = datasets.grey_cifar(folder)[:1000]
    yield "CIFAR grey, 100 images", cifar[:100], None
    yield "CIFAR grey, 50 images", cifar[:50], None
    yield "CIFAR grey, 20 images", cifar[:20], None
    yield "Fashion-MNIST, 10,000", datasets.fashion(), None
    yield "Fashion-MNIST, 100", datasets.fashion()[:100], None
    yield "MNIST, 10,000", datasets.mnist(folder), None
    yield "COIL-20", datasets.matlab(folder / "images/coil20.mat").reshape(-1, 32, 32), None
    yield "ERA5 temperature", np.load(folder / "sensors/era5-uk-temperature.npy"), None
    yield "Isomap faces", np.load(folder / "manifolds/isomap-faces.npy").reshape(-1, 32, 32), None
    yield "Frey faces", np.load(folder / "images/frey-faces.npy").reshape(-1, 28, 20), None

    random = np.random.default_rng(0)
    yield "CIFAR, 30% noise", cifar + random.normal(0, 0.3 * cifar.std(), cifar.shape), None
    gain = random.lognormal(0, 1, (32, 32)) * random.choice([-1, 1], (32, 32))
    yield (
        "CIFAR, random gain, offset and sign",
        cifar * gain + random.normal(0, 500, (32, 32)),
        None,
    )
    damaged = (random.permutation(1024) < 21).reshape(32, 32)
    yield "CIFAR, 2% dead", np.where(damaged, 0, cifar), ~damaged
    noise = random.normal(cifar.mean(), cifar.std(), cifar.shape)
    yield "CIFAR, 2% pure noise", np.where(damaged, noise, cifar), ~damaged
    corrupt = cifar.copy()
    corrupt[500] = random.uniform(-1e5, 1e5, (32, 32))
    yield "CIFAR, one corrupt row", corrupt, None
    is_filled = random.random(cifar.shape) < 0.001
    yield "CIFAR, 0.1% of cells at -9999", np.where(is_filled, -9999, cifar), None
    sparse = (random.permutation(1024) < 102).reshape(32, 32)
    is_gap = sparse & (random.random(cifar.shape) < 0.8)
    yield "CIFAR, beside 10% of columns 80% missing", np.where(is_gap, np.nan, cifar), ~sparse


def measure_grid(name: str, images: Array, counted: Array | None) -> None:
    counted = np.ptp(images, axis=0) > 0 if counted is None else counted
    figures, structures = [], set()
    for seed in SEEDS:
        order, truth = harness.save_shuffled(images, seed)
        run = retino(*FIT, "--shape", "{}x{}".format(*images.shape[1:]), "--seed", seed)
        model, kept = harness.read_model(), counted.ravel()[order]
        right = exact_columns(model["cells"][kept], truth[kept])
        sure = model["confidence"][kept] >= 0.9
        figures.append(
            [right.mean(), sure.mean(), right[sure].mean() if sure.any() else 1, run.seconds]
        )
        structures.add(model["structure"])
    exact, sure, _, seconds = np.median(figures, 0)
    low, high = np.min(figures, 0), np.max(figures, 0)
    harness.print_row(
        [
            name,
            f"{exact:.1%} ({low[0]:.1%} to {high[0]:.1%})",
            f"{sure:.0%}",
            f"{low[2]:.1%}" if high[1] else "-",
            ", ".join(sorted(structures)),
            f"{seconds:.2f} s",
        ]
    )


def measure_verdicts(folder: Path) -> None:
    harness.print_header("Data, no `--shape`", "Shapes", "Verdicts")
    random = np.random.default_rng(0)
    size = (1000, 900)
    tables: dict[str, Callable[[], Array]] = {
        "CIFAR cropped to 20x32": lambda: datasets.grey_cifar(folder)[:1000, :20],
        "Gaussian noise": lambda: random.normal(size=size),
        "Heavy-tailed noise": lambda: random.standard_t(1.5, size),
        "12 factors plus noise": lambda: (
            random.normal(size=(1000, 12)) @ random.normal(size=(12, 900))
            + random.normal(size=size)
        ),
    }
    for name, make in tables.items():
        shapes, structures = set(), set()
        for seed in SEEDS:
            table = make()
            np.save("table.npy", random.permutation(table.reshape(len(table), -1), axis=1))
            retino(*FIT, "--seed", seed)
            model = harness.read_model()
            shapes.add("{}x{}".format(*model["shape"]))
            structures.add(model["structure"])
        harness.print_row([name, ", ".join(sorted(shapes)), ", ".join(sorted(structures))])


def measure_published(folder: Path) -> None:
    harness.print_header("`--method isomap`", "Error in pixels")
    patches = np.load(folder / "images/photo-patches.npy").reshape(-1, 27, 27)
    sets = {"750 MNIST digits": datasets.mnist(folder)[:750], "250 photo patches": patches[:250]}
    for name, images in sets.items():
        harness.save_shuffled(images)
        retino(*FIT, "--method", "isomap")
        harness.print_row([name, f"{harness.score()['error']:.2f}"])


def main() -> None:
    folder = datasets.folder_argument(__doc__)
    with harness.start():
        harness.print_header("Data", "Exact", "Sure", "Right of those, at worst", "Verdict", "Time")
        for name, images, counted in grids(folder):
            measure_grid(name, images, counted)
        measure_verdicts(folder)
        measure_published(folder)


if __name__ == "__main__":
    main()
