"""Reading a 200 MB CSV file of decimals, and a fit's memory at ten times the rows."""

import subprocess
from collections.abc import Callable
from pathlib import Path

import harness
import numpy as np
import pandas as pd
from datasets import fashion
from harness import Array


def read_with(engine: str) -> Callable[[], Array]:
    return lambda: pd.read_csv("large.csv", engine=engine)


def main() -> None:
    with harness.start():
        table = fashion("train")[:3700].reshape(-1, 784) / 255
        table += np.random.default_rng(0).normal(0, 0.01, table.shape)
        np.savetxt("small.csv", table, "%.4f", ",")
        lines = Path("small.csv").read_bytes()
        header = ",".join(f"p{pixel}" for pixel in range(784)).encode() + b"\n"
        Path("small.csv").write_bytes(header + lines)
        Path("large.csv").write_bytes(header + lines * 10)
        subprocess.run(["sync"], check=True)

        megabytes = Path("large.csv").stat().st_size / 1e6
        Path("null.npy").symlink_to("/dev/null")
        ours = harness.retino("convert", "large.csv", "-o", "null.npy", repeats=5)
        saving = harness.retino("convert", "large.csv", "-o", "large.npy", repeats=5)
        harness.print_header(f"{megabytes:.0f} MB", "Seconds", "MiB", "Ratio", "Largest difference")
        for title, run in [("retino, reading", ours), ("retino, also writing a .npy", saving)]:
            harness.print_row([title, f"{run.seconds:.2f}", f"{run.mebibytes:.0f}", "", ""])
        for engine in ["c", "pyarrow"]:
            peer = harness.peer(read_with, engine, repeats=5)
            difference = np.abs(peer.result.to_numpy() - np.load("large.npy")).max()
            figures = [f"{peer.seconds:.2f}", f"{peer.mebibytes:.0f}"]
            ratio = f"{peer.seconds / ours.seconds:.1f}"
            harness.print_row([f"pandas, engine {engine}", *figures, ratio, f"{difference:.1g}"])

        Path("huge.csv").write_bytes(header + lines * 100)
        harness.print_header("retino fit, rows", "Seconds", "MiB")
        for name, copies in [("large.csv", 10), ("huge.csv", 100)]:
            fit = harness.retino("fit", name, "-o", "model.retino", "--shape", "28x28")
            harness.print_row([len(table) * copies, f"{fit.seconds:.2f}", f"{fit.mebibytes:.0f}"])


if __name__ == "__main__":
    main()
