"""Unscrambles a clip at its full size and through lossy codecs, and measures the flat field."""

import subprocess
from pathlib import Path

import accuracy
import datasets
import harness
import numpy as np
from harness import Array, retino
from scorecard_cases import with_flaws

CODECS = {
    "FFV1": "-c:v ffv1",
    "H.264, `-crf 6`": "-c:v libx264 -crf 6",
    "H.264, `-crf 17`": "-c:v libx264 -crf 17",
    "H.264, `-crf 23`, its default": "-c:v libx264 -crf 23",
}


def scramble(frames: Array) -> tuple[Array, Array]:
    order = np.random.default_rng(0).permutation(frames[0].size)
    table = frames.reshape(len(frames), -1)[:, order].reshape(frames.shape)
    return table, np.column_stack(np.unravel_index(order, frames.shape[1:]))


def fit_encoded(name: str, frames: Array, codec: str) -> None:
    (table, truth), (height, width) = scramble(frames), frames.shape[1:]
    source = f"ffmpeg -v error -y -f rawvideo -pix_fmt gray -s {width}x{height} -i -"
    subprocess.run(f"{source} {codec} clip.mkv".split(), input=table.tobytes(), check=True)
    run = retino("fit", "clip.mkv", "-o", "model.retino", "--shape", f"{height}x{width}")
    model = harness.read_model()
    first_channel = slice(None, None, len(model["cells"]) // len(truth))
    is_right = accuracy.exact_columns(model["cells"][first_channel], truth)
    is_sure = model["confidence"][first_channel] >= 0.9
    harness.print_row(
        [
            f"{width}x{height}, {name}",
            f"{is_right.mean():.1%}",
            f"{is_sure.mean():.0%}",
            (is_sure & ~is_right).sum(),
            f"{run.seconds:.1f} s, {run.mebibytes:.0f} MiB",
        ]
    )


def show_flat_field(frames: Array) -> None:
    flawed, clean = (scramble(each)[0] for each in (with_flaws(frames), frames))
    np.save("table.npy", flawed)
    shape = "{}x{}".format(*frames.shape[1:])
    retino("fit", "table.npy", "-o", "model.retino", "--shape", shape, "--scale", "flat")
    model = harness.read_model()
    flawed, clean = (each.reshape(len(each), -1) for each in (flawed, clean))
    corrected = (flawed - model["offset"]) * model["factor"]
    harness.print_header("Error in grey levels", "As recorded", "With `--scale flat`")
    errors = (f"{np.std(each - clean):.1f}" for each in (flawed, corrected))
    harness.print_row(["A crop of 48x36, with gain, offset and a noise of 2", *errors])


def main(path: Path) -> None:
    harness.print_header("bikes, scrambled", "Exact", "Sure", "Sure but wrong", "Time")
    fit_encoded("FFV1", datasets.clip(path, 640, 272), CODECS["FFV1"])
    for name, codec in CODECS.items():
        fit_encoded(name, datasets.clip(path, 48, 36), codec)
    show_flat_field(datasets.clip(path, 48, 36, before="crop=48:36"))


if __name__ == "__main__":
    folder = datasets.folder_argument(__doc__)
    with harness.start():
        main(folder / "video/bikes.mp4")
