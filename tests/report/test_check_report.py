"""The report of a check says what the check found, and shows why."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import FIXTURES, read_model, refused, retino, save_places, seen_at
from PIL import Image

GRID = np.argwhere(np.ones((8, 8)))
REVERSED = np.r_[:20, 43:19:-1, 44:64]


def report(table, places, status):
    np.save("table.npy", table)
    save_places("map.csv", places, column=range(len(places)))
    retino("check", "table.npy", "--map", "map.csv", "--model", "model.retino", status=status)
    retino("report", "model.retino", "-o", "report.html")
    return Path("report.html").read_text()


@pytest.mark.parametrize("is_noise", [False, True])
@pytest.mark.heavy
def test_an_undecided_check_never_says_no_fault(is_noise):
    random = np.random.default_rng(0)
    table = random.normal(size=(100, 64)) if is_noise else seen_at(random.random((64, 6)) * 3, 2000)
    page = report(table, GRID, 4)
    assert "<h1>Check a longer recording" in page and "The check is undecided" in page
    assert "no fault" not in page
    assert read_model("model.retino")["doubt"][:30] in page


def test_a_pattern_is_told_with_its_evidence():
    table = seen_at(GRID, 2000)
    table[:, 3] = 0
    page, model = report(table, GRID[REVERSED], 3), read_model("model.retino")
    assert "channels 20\N{EN DASH}43 are reversed" in page and "1 of the 64 columns" in page
    assert f"{model['map_agreement']:.2f} of at most 1 as given" in page
    assert page.count("Once corrected") == 2
    assert "<h1>Use the corrected map for 24 channels, and leave out 1 faulty channel.</h1>" in page
    correlation, given, corrected = model["pairs"].T
    assert corrected[correlation > 0.65].max() == 1 and given[correlation > 0.65].max() > 2
    retino("report", "model.retino", "-o", "agreement.png", "--figure", "agreement")
    red = np.asarray(Image.open("agreement.png"), float)[..., 0]
    dark_before, dark_after = ((half < 100).sum() for half in np.array_split(red, 2, axis=1))
    assert dark_before > 1.5 * dark_after


@pytest.mark.heavy
def test_arrows_join_the_two_places_and_the_timeline_dates_a_fault(open_report):
    table = seen_at(GRID, 3000)[:, np.r_[:9, 54, 10:54, 9, 55:64]]
    table[2000:, 7] = 0
    report(table, GRID, 3)
    page = open_report()
    assert (
        page.inner_text("h1")
        == "Use the corrected map for 2 channels, and leave out 1 faulty channel."
    )
    faults, timeline = page.locator("figure").all()[:2]
    ends = [faults.locator(f"text:text-is('{name}')").last.bounding_box() for name in (9, 54)]
    ends = np.array([(end["x"], end["y"]) for end in ends]) - [
        faults.bounding_box()[axis] for axis in "xy"
    ]
    picture = np.asarray(Image.open(io.BytesIO(faults.screenshot())), float)[:, :580]
    red = np.argwhere((picture[..., 0] > 1.6 * picture[..., 1]) & (picture[..., 1] < 100))[:, ::-1]
    np.testing.assert_allclose([red.min(0), red.max(0)], np.sort(ends, 0) + 12, atol=22)
    page.fill("#search", "swapped")
    assert page.inner_text("#found").startswith("2 found")
    (date,) = re.findall(r"row (\d+)", timeline.text_content())
    assert abs(int(date) - 2000) < 100 and "dead: column 7" in timeline.text_content()


def test_a_right_map_has_nothing_to_compare_with():
    page = report(seen_at(GRID, 2000), GRID, 0)
    assert "<h1>Keep the map as it is." in page and "Correlation against distance" in page
    assert "Once corrected" not in page


def test_a_check_by_the_first_release_gets_the_figures_that_it_can():
    path = FIXTURES / "v1-layout-check.retino"
    retino("report", path, "-o", "report.html")
    assert "Run it again" in Path("report.html").read_text()
    message = refused("report", path, "-o", "figure.png", "--figure", "distance", status=2)
    assert "faults, timeline, positions" in message
