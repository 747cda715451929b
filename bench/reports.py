"""How smoothly a report of 200,000 points moves, in headless Chromium."""

import shutil
import time
from pathlib import Path

import harness
import numpy as np
from playwright.sync_api import sync_playwright

ZOOM_AND_TIME = """async () => {
  const times = [];
  for (let step = 0; step < 120; step++) {
    explorer.plot.zoomBy(step % 20 < 10 ? 1.03 : 1 / 1.03);
    times.push(await new Promise(requestAnimationFrame));
  }
  return times;
}"""


def main() -> None:
    with harness.start(), sync_playwright() as playwright:
        dice = np.random.default_rng(0)
        centres = 3 * dice.normal(size=(20, 50))
        np.save(
            "cells.npy", centres[dice.integers(20, size=200_000)] + dice.normal(size=(200_000, 50))
        )
        harness.retino(
            "embed", "cells.npy", "-o", "points.npy", "--model", "a.retino", "--method", "umap"
        )
        harness.retino("report", "a.retino", "-o", "a.html")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto(Path("a.html").resolve().as_uri())
        seconds, size = time.perf_counter() - started, Path("a.html").stat().st_size / 1e6
        rate = 1000 / np.diff(page.evaluate(ZOOM_AND_TIME)).mean()
        print(f"{size:.1f} MB, open in {seconds:.1f} s; {rate:.0f} frames a second while zooming")


if __name__ == "__main__":
    main()
