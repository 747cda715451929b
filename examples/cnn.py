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
from joblib import Parallel, delayed
from numpy.typing import NDArray
from pyDeepInsight import ImageTransformer
from scipy import stats
from scipy.io import loadmat
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.preprocessing import StandardScaler
from torch import nn

Array = NDArray[Any]
Drawing = Callable[[Array], Array]
FASHION = Path("/usr/share/datasets/fashion-mnist")
SEEDS = range(3)
FOLDS, REPEATS = 5, 3
INPUT_DROPOUT, LABEL_SMOOTHING = 0.2, 0.1


class Network(nn.Module):
    """Two convolutions and a hidden layer. For tables it also has a linear branch beside them, and
    dropout on the input, and is trained with label smoothing. None of the settings was tuned."""

    def __init__(self, shape: tuple[int, ...], classes: int, kind: str) -> None:
        super().__init__()
        channels, height, width = shape
        layers: list[nn.Module] = []
        for before, after in ((channels, 16), (16, 32)):
            layers += [nn.Conv2d(before, after, 3, padding=1), nn.MaxPool2d(2), nn.ReLU()]
        features = 32 * (height // 4) * (width // 4)
        layers += [nn.Flatten(), nn.Linear(features, 128), nn.ReLU(), nn.Linear(128, classes)]
        self.branches = nn.ModuleList([] if kind == "linear" else [nn.Sequential(*layers)])
        if kind != "plain":
            linear = nn.Linear(channels * height * width, classes)
            self.branches.append(nn.Sequential(nn.Flatten(), linear))
        self.dropout = nn.Dropout(0 if kind == "plain" else INPUT_DROPOUT)
        self.smoothing = 0 if kind == "plain" else LABEL_SMOOTHING

    def forward(self, images: Any) -> Any:
        images = self.dropout(images)
        return sum(branch(images) for branch in self.branches)


def cnn_predictions(
    train: Array, labels: Array, test: Array, epochs: int, seed: int, kind: str
) -> Array:
    """`kind` is "plain", "both" branches, or the "linear" one alone. Any channels come last."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    images, new = (
        torch.tensor(each.reshape(*each.shape[:3], -1), dtype=torch.float32).permute(0, 3, 1, 2)
        for each in (train, test)
    )
    targets, batch = torch.tensor(labels, dtype=torch.int64), min(128, len(train) // 8)
    model = Network(images.shape[1:], int(labels.max()) + 1, kind)
    model = model.to(memory_format=torch.channels_last)
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    steps = epochs * -(-len(train) // batch)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    loss = nn.CrossEntropyLoss(label_smoothing=model.smoothing)
    for _ in range(epochs):
        for rows in torch.randperm(len(train)).split(batch):
            optimiser.zero_grad()
            loss(model(images[rows]), targets[rows]).backward()
            optimiser.step()
            schedule.step()
    model.eval()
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
    ours = retino.GridLayout(shape, random_state=seed, n_jobs=1).fit(train)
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


def fashion(seed: int) -> dict[str, float]:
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
    return {
        name: (cnn_predictions(draw(train), labels, draw(test), 4, seed, "plain") == answers).mean()
        for name, draw in drawings
    }


def one_fold(
    table: Array, labels: Array, fitted: Array, held_out: Array, seed: int
) -> dict[str, float]:
    scaler = StandardScaler().fit(table[fitted])
    train, test = scaler.transform(table[fitted]), scaler.transform(table[held_out])
    drawings = dict(layouts(train, None, seed))
    split = retino.GridLayout(modules=5, module_channels=True, random_state=seed, n_jobs=1)
    runs = [(name, draw, "both") for name, draw in drawings.items()]
    runs += [
        ("retino, modules as channels", split.fit(train).transform, "both"),
        ("retino, plain network", drawings["retino"], "plain"),
        ("linear branch alone", drawings["retino"], "linear"),
    ]
    guesses = {
        name: cnn_predictions(draw(train), labels[fitted], draw(test), 20, seed, kind)
        for name, draw, kind in runs
    }
    logistic = LogisticRegression(max_iter=2000)
    guesses["logistic regression"] = logistic.fit(train, labels[fitted]).predict(test)
    return {name: (guess == labels[held_out]).mean() for name, guess in guesses.items()}


def cross_validate(path: Path) -> list[dict[str, float]]:
    file = loadmat(path)
    table, labels = file["X"].astype(np.float32), np.unique(file["Y"], return_inverse=True)[1]
    labels = labels.ravel()
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=REPEATS, random_state=0)
    splits = enumerate(folds.split(table, labels))
    return list(Parallel(-1)(delayed(one_fold)(table, labels, *rows, n) for n, rows in splits))


def show(title: str, runs: list[dict[str, float]], overlap: float = 0) -> None:
    """Folds share their training rows, which widens the interval of a difference by `overlap`, the
    ratio of test to training rows (Nadeau and Bengio, 2003)."""
    for name in runs[0]:
        scores, random = (100 * np.array([run[each] for run in runs]) for each in (name, "random"))
        gains = scores - random
        error = np.sqrt((1 / len(runs) + overlap) * gains.var(ddof=1))
        reach = stats.t.ppf(0.975, len(runs) - 1) * error
        print(
            f"{title}, {name}: {scores.mean():.2f} +- {scores.std(ddof=1):.2f}; "
            f"over a random layout {gains.mean():+.2f} +- {reach:.2f} (95%)",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    folder = parser.parse_args().data / "tables"
    show("Isolet", cross_validate(folder / "isolet.mat"), 1 / (FOLDS - 1))
    show("TOX-171", cross_validate(folder / "tox-171.mat"), 1 / (FOLDS - 1))
    show("Fashion-MNIST", Parallel(-1)(map(delayed(fashion), SEEDS)))


if __name__ == "__main__":
    main()
