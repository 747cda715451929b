"""A fit from Python against the command, and what a Dask worker spends on one block."""

import pickle
from collections.abc import Callable
from typing import Any

import datasets
import harness
import numpy as np
import retino
from harness import peer

REPEATS = 9


def fit_in_python(method: str) -> Callable[[], Any]:
    def work() -> Any:
        table = np.load("table.npy", mmap_mode="r")
        layout = retino.GridLayout((28, 28), method=method).fit(table)
        layout.save("python.retino")
        return layout.cells_

    return work


def gather_block(dtype: str) -> Callable[[], int]:
    """`partial_fit` on one thread is a worker's task, and pickles the same bytes."""
    block = np.load("table.npy").astype(dtype)
    return lambda: len(pickle.dumps(retino.GridLayout(n_jobs=1).partial_fit(block)))


def main() -> None:
    with harness.start():
        harness.save_shuffled(datasets.fashion("train"))
        harness.print_header("Method", "Python", "Command", "Same cells")
        for method in ("grid", "isomap"):
            options = ("--shape", "28x28", "--method", method)
            ours = peer(fit_in_python, method, repeats=REPEATS)
            command = harness.retino(
                "fit", "table.npy", "-o", "model.retino", *options, repeats=REPEATS
            )
            is_same = np.array_equal(ours.result, harness.read_model()["cells"])
            times = (
                f"{1000 * run.seconds:.0f} ms, {run.mebibytes:.0f} MiB" for run in (ours, command)
            )
            harness.print_row([method, *times, "yes" if is_same else "no"])
        harness.print_header("Block of 60,000 x 784", "One core", "Sent", "Peak memory")
        for dtype in ("uint8", "float32"):
            run = peer(gather_block, dtype, repeats=3)
            sent = f"{run.result / 1e6:.1f} MB"
            harness.print_row([dtype, f"{run.seconds:.2f} s", sent, f"{run.mebibytes:.0f} MiB"])


if __name__ == "__main__":
    main()
