"""Self-organising maps against somoclu and MiniSom, on Fashion-MNIST scaled to [0, 1]."""

from collections.abc import Callable

import harness
import numpy as np
from datasets import fashion
from harness import Array, Measured
from scipy.spatial.distance import cdist

SIDE, EPOCHS = 20, 10


def with_somoclu(start: str) -> Callable[[], Array]:
    import somoclu

    table = np.load("table.npy")

    def train() -> Array:
        som = somoclu.Somoclu(SIDE, SIDE, initialization=start)
        som.train(table, EPOCHS)
        return np.array(som.codebook)

    return train


def with_minisom() -> Callable[[], Array]:
    """One epoch, since ten take over eight minutes."""
    from minisom import MiniSom

    table = np.load("table.npy")

    def train() -> Array:
        som = MiniSom(SIDE, SIDE, 784, sigma=4, sigma_decay_function="linear_decay_to_one")
        som.random_weights_init(table)
        som.train(table, 1, random_order=True, use_epochs=True)
        return np.array(som.get_weights())

    return train


def with_retino(table: Array, shape: str, *options: str, repeats: int = 1) -> Measured:
    np.save("table.npy", table)
    options = ("--shape", shape, "--codebook", "units.npy", *options)
    run = harness.retino("som", "table.npy", "-o", "model.retino", *options, repeats=repeats)
    run.result = np.load("units.npy")
    return run


def report(title: str, run: Measured, table: Array, ours: Measured | None = None) -> None:
    """One scorer for all: the mean distance to the best unit, and how often the second best is
    not among its 8 neighbours."""
    distances = cdist(table, run.result.reshape(-1, table.shape[1]))
    cells = np.array(np.divmod(distances.argsort(1)[:, :2], run.result.shape[1]))
    twisted = (np.abs(np.diff(cells)).max(0) > 1).mean()
    ratio = f"{run.seconds / ours.seconds:.0f}" if ours else ""
    figures = [f"{run.seconds:.2f}", ratio, f"{run.mebibytes:.0f}"]
    harness.print_row([title, *figures, f"{distances.min(1).mean():.3f}", f"{twisted:.3f}"])


def main() -> None:
    with harness.start():
        table = (fashion().reshape(-1, 784) / 255).astype(np.float32)
        harness.print_header("Map", "Seconds", "Ratio", "MiB", "Distance", "Topographic error")
        ours = with_retino(table, "20x20", repeats=3)
        report("retino", ours, table)
        for start in ["random", "pca"]:
            report(f"somoclu, {start} start", harness.peer(with_somoclu, start), table, ours)
        report("MiniSom, one epoch", harness.peer(with_minisom), table, ours)
        report("retino --online", with_retino(table, "20x20", "--online"), table)
        report("retino, 100,000 rows", with_retino(np.tile(table, (10, 1)), "20x20"), table)
        report("retino, 4,000 units", with_retino(table, "50x80"), table[:2000])


if __name__ == "__main__":
    main()
