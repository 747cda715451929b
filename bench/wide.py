"""Frames cut at random from a wall of photographs, up to a megapixel, against NumPy's blocked
float32 products alone."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import harness
import numpy as np
from harness import Array, peer, retino
from skimage import data

FRAMES = 300
BLOCK = 2048
TIMED_COLUMNS = 32768  # of NumPy's products, which are scaled up from there
MANY_THREADS, FEW_THREADS = 32, 8
TILE, TILES = 288, 10
PHOTOGRAPHS = ("astronaut", "brick", "camera", "chelsea", "coffee", "grass", "gravel", "rocket")


@cache
def wall() -> Array:
    """Parts of photographs, each turned at random, in colour."""
    random = np.random.default_rng(0)
    photographs = [np.atleast_3d(getattr(data, name)()) * np.ones(3) for name in PHOTOGRAPHS]
    tiles = []
    for index in random.integers(len(photographs), size=TILES * TILES):
        top, left = (random.integers(extent - TILE + 1) for extent in photographs[index].shape[:2])
        tile = photographs[index][top : top + TILE, left : left + TILE]
        tiles.append(np.rot90(tile, int(random.integers(4))))
    return np.vstack([np.hstack(tiles[at : at + TILES]) for at in range(0, len(tiles), TILES)])


def frames(side: int, kind: str) -> Array:
    """The noise has 30% of the pictures' deviation. 16-bit frames use the whole range."""
    random, picture = np.random.default_rng(1), wall() if kind == "colour" else wall().mean(2)
    scale, dtype = (257, np.uint16) if kind == "16-bit" else (1, np.uint8)
    noise = 0.3 * picture.std() if kind == "30% noise" else 0
    cuts = np.empty((FRAMES, side, side, *picture.shape[2:]), dtype)
    for cut in cuts:
        top, left = random.integers(len(picture) - side + 1, size=2)
        values = picture[top : top + side, left : left + side]
        values = values + random.normal(0, noise, cut.shape) if noise else values
        cut[:] = np.round(np.clip(values, 0, 255) * scale)
    return cuts


def save(side: int, kind: str) -> None:
    images = frames(side, kind)
    order, cells = harness.save_shuffled(images)
    if kind == "colour":
        lines = np.column_stack([np.arange(len(order)), cells[:, :2]])
        np.savetxt("truth.csv", lines, "%d", ",", header="column,row,col", comments="")


def blocked_products() -> Callable[[], float]:
    """One triangle of blocks, into a buffer that is used again. Gives the seconds for them all."""
    table = np.load("table.npy", mmap_mode="r")
    columns = np.ascontiguousarray(table[:, :TIMED_COLUMNS].T, np.float32)
    size = min(BLOCK, len(columns))
    blocks, out = columns.reshape(-1, size, FRAMES), np.zeros((size, size), np.float32)
    whole = table.shape[1] / size

    def work() -> float:
        started = time.perf_counter()
        for index, left in enumerate(blocks):
            for right in blocks[: index + 1]:
                np.matmul(left, right.T, out=out)
        share = len(blocks) * (len(blocks) + 1) / (whole * (whole + 1))
        return float((time.perf_counter() - started) / share)

    return work


def show(side: int, kind: str, *options: str) -> None:
    ours = retino(
        "fit",
        "table.npy",
        "-o",
        "model.retino",
        *options,
        repeats=1 + (side < 1024 and kind == "bytes"),
    )
    theirs = peer(blocked_products, repeats=2).result
    confidence = harness.read_model()["confidence"]
    harness.print_row(
        [
            f"{side}x{side}, {kind}" + ("" if "--shape" in options else ", no `--shape`"),
            f"{harness.score()['exact']:.3%}",
            f"{np.mean(confidence >= 0.9):.1%}",
            f"{ours.seconds:.2f} s, {ours.mebibytes:.0f} MiB",
            f"{theirs:.3g} s" if theirs < 100 else f"{theirs:.0f} s",
            f"{theirs / ours.seconds:.1f}x",
        ]
    )


def share_on_few_threads(*options: str) -> float:
    """Of the CPU time of a fit with many threads, the share spent while only a few had work. A
    thread with work is in the state R, whether or not a core is free for it."""
    command = [str(harness.BUILD / "retino"), "fit", "table.npy", "-o", "model.retino", "--quiet"]
    fit = subprocess.Popen([*command, "--threads", str(MANY_THREADS), *options])
    process, ticks, on_few = Path(f"/proc/{fit.pid}"), 0, 0
    while fit.poll() is None:
        with suppress(OSError):  # a thread has just ended
            states = [path.read_text().split()[2] for path in process.glob("task/*/stat")]
            now = sum(map(int, (process / "stat").read_text().split()[13:15]))
            on_few += (now - ticks) * (states.count("R") <= FEW_THREADS)
            ticks = now
        time.sleep(0.01)
    return on_few / ticks


def main() -> None:
    with harness.start():
        harness.print_header("Frames", "Exact", "Sure", "retino", "NumPy's products", "Ratio")
        for side in 64, 128, 256, 512, 1024:
            save(side, "bytes")
            show(side, "bytes", "--shape", f"{side}x{side}")
        show(1024, "bytes")
        few = share_on_few_threads("--shape", "1024x1024")
        for kind in "16-bit", "30% noise":
            save(1024, kind)
            show(1024, kind, "--shape", "1024x1024")
        # No lattice is found in colour, and a search that fails takes too long on a megapixel.
        save(256, "colour")
        show(256, "colour", "--shape", "256x256", "--channels", "3")
        print(f"\nCPU time with at most {FEW_THREADS} of {MANY_THREADS} threads at work: {few:.1%}")


if __name__ == "__main__":
    main()
