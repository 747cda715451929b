"""A minute and an hour of 385 int16 channels at 30 kHz. So that the hour needs no 83 GB of disk,
both are one file of five seconds, named many times over; it is read from the page cache."""

import harness
import numpy as np
from scipy.ndimage import gaussian_filter

RATE, SECONDS, SHAPE = 30000, 5, (48, 8)
READING = ["--raw", "int16", "--raw-channels", 385, "--columns", "0-383"]


def write_recording() -> None:
    rng = np.random.default_rng(0)
    order, _ = harness.save_shuffled(np.zeros((1, *SHAPE)))
    with open("part.bin", "wb") as file:
        for _ in range(SECONDS):
            field = gaussian_filter(rng.standard_normal((RATE, *SHAPE), np.float32), (2, 1, 1))
            signals = field.reshape(RATE, -1)[:, order] * 1000 + rng.normal(0, 50, (RATE, 384))
            sync = np.arange(RATE) < RATE / 2
            np.column_stack([signals, sync]).astype("<i2").tofile(file)


def main() -> None:
    with harness.start():
        write_recording()
        harness.print_header("retino fit", "Rows", "Rows read", "Seconds", "MiB", "Exact")
        for title, seconds, options in [
            ("A minute, with --all-rows", 60, ["--all-rows"]),
            ("A minute", 60, []),
            ("An hour", 3600, []),
        ]:
            files = ["part.bin"] * (seconds // SECONDS)
            output = ["--shape", "48x8", "-o", "model.retino"]
            run = harness.retino("fit", *files, *READING, *output, *options)
            counts = [seconds * RATE, harness.read_model()["rows"]]
            figures = [f"{run.seconds:.2f}", f"{run.mebibytes:.0f}"]
            harness.print_row([title, *counts, *figures, f"{harness.score()['exact']:.1%}"])


if __name__ == "__main__":
    main()
