"""Does a layout help a CNN? docs/cnn.md has the method and the results.

Needs retino, torch and the packages of bench/tables.requirements.txt.
"""

import argparse
import gzip
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import retino
import torch
from numpy.typing import NDArray
from pyDeepInsight import ImageTransformer
from scipy.io import loadmat
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from torch import nn

Array = NDArray[Any]
Drawing = Callable[[Array], Array]
FASHION = Path("/usr/share/datasets/fashion-mnist")
SEEDS = range(3)


def network(height: int, width: int, classes: int) -> nn.Module:
    layers: list[nn.Module] = []
    for before, after in ((1, 16), (16, 32)):
        layers += [nn.Conv2d(before, after, 3, padding=1), nn.MaxPool2d(2), nn.ReLU()]
    features = 32 * (height // 4) * (width // 4)
    layers += [nn.Flatten(), nn.Linear(features, 128), nn.ReLU(), nn.Linear(128, classes)]
    return nn.Sequential(*layers).to(memory_format=torch.channels_last)


def cnn_predictions(train: Array, labels: Array, test: Array, epochs: int, seed: int) -> Array:
    torch.manual_seed(seed)
    images, new = (torch.tensor(each, dtype=torch.float32)[:, None] for each in (train, test))
    targets, batch = torch.tensor(labels, dtype=torch.int64), min(128, len(train) // 8)
    model = network(train.shape[1], train.shape[2], int(labels.max()) + 1)
    optimiser = torch.optim.Adam(model.parameters())
    steps = epochs * -(-len(train) // batch)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    for _ in range(epochs):
        for rows in torch.randperm(len(train)).split(batch):
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(images[rows]), targets[rows]).backward()
            optimiser.step()
            schedule.step()
    with torch.no_grad():
        return np.concatenate([model(part).argmax(1).numpy() for part in new.split(500)])


def at_cells(cells: Array, shape: tuple[int, ...]) -> Drawing:
    def draw(table: Array) -> Array:
        images = np.zeros((len(table), *shape), np.float32)
        images[:, cells[:, 0], cells[:, 1]] = table
        return images

    return draw


def layouts(
    train: Array, shape: tuple[int, int] | None, seed: int
) -> Iterator[tuple[str, Drawing]]:
    ours = retino.GridLayout(shape, random_state=seed).fit(train)
    yield "retino", ours.transform
    np.random.seed(seed)  # noqa: NPY002 - pyDeepInsight's t-SNE draws from it
    scaled = (train - train.min(0)) / np.maximum(np.ptp(train, axis=0), 1e-12)
    theirs = ImageTransformer("tsne", "lsa", ours.shape_).fit(scaled)
    yield "pyDeepInsight", at_cells(theirs.coords(), ours.shape_)
    # A stream of its own: the one that shuffled the columns would put them back.
    random = np.random.default_rng([seed, 1])
    pixels = random.permutation(np.prod(ours.shape_))[: train.shape[1]]
    yield "random", at_cells(np.column_stack(np.unravel_index(pixels, ours.shape_)), ours.shape_)


def read_idx(name: str, offset: int) -> Array:
    return np.frombuffer(gzip.decompress((FASHION / name).read_bytes()), np.uint8, offset=offset)


def fashion(seed: int) -> Iterator[tuple[str, float]]:
    parts = ("train", "t10k")
    train, test = (
        read_idx(f"{part}-images-idx3-ubyte.gz", 16).reshape(-1, 784) / np.float32(255)
        for part in parts
    )
    labels, answers = (read_idx(f"{part}-labels-idx1-ubyte.gz", 8) for part in parts)
    order = np.random.default_rng(seed).permutation(784)
    train, test = train[:, order], test[:, order]
    original = at_cells(np.column_stack(np.unravel_index(order, (28, 28))), (28, 28))
    published = retino.GridLayout((28, 28), method="isomap").fit(train).transform
    drawings = [("original", original), ("published", published), *layouts(train, (28, 28), seed)]
    for name, draw in drawings:
        yield name, (cnn_predictions(draw(train), labels, draw(test), 4, seed) == answers).mean()


def cross_validate(path: Path, seed: int) -> Iterator[tuple[str, float]]:
    file = loadmat(path)
    table, labels = (
        file["X"].astype(np.float32),
        np.unique(file["Y"].ravel(), return_inverse=True)[1],
    )
    for fitted, held_out in StratifiedKFold(5, shuffle=True, random_state=seed).split(
        table, labels
    ):
        scaler = StandardScaler().fit(table[fitted])
        train, test = scaler.transform(table[fitted]), scaler.transform(table[held_out])
        guesses = {
            name: cnn_predictions(draw(train), labels[fitted], draw(test), 20, seed)
            for name, draw in layouts(train, None, seed)
        }
        leaf = min(20, len(train) // 20)
        boosting = HistGradientBoostingClassifier(max_bins=32, min_samples_leaf=leaf)
        for name, model in (
            ("logistic", LogisticRegression(max_iter=2000)),
            ("boosting", boosting),
        ):
            guesses[name] = model.fit(train, labels[fitted]).predict(test)
        for name, guess in guesses.items():
            yield name, (guess == labels[held_out]).mean()


def show(title: str, runs: list[tuple[str, float]]) -> None:
    for name in dict(runs):
        scores = [100 * score for each, score in runs if each == name]
        print(f"{title}, {name}: {np.mean(scores):.2f} +- {np.std(scores, ddof=1):.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    folder = parser.parse_args().data / "tables"
    show("Fashion-MNIST", [run for seed in SEEDS for run in fashion(seed)])
    show("Isolet", list(cross_validate(folder / "isolet.mat", 0)))
    show("TOX-171", list(cross_validate(folder / "tox-171.mat", 0)))


if __name__ == "__main__":
    main()
