"""Searching and hovering, on pages of every kind and size."""

import numpy as np
import pandas as pd
import pytest
from browsing import place_of, settle
from helpers import ODD_NAMES, fashion, retino, save_named, smooth_fields

pytestmark = pytest.mark.heavy


def find_and_hover(page, name):
    """Searches for the name, and gives what hovering the middle of its ring says."""
    page.fill("#search", name)
    assert name in page.inner_text("#found")
    if page.locator(".ring").count():
        page.locator(".ring").first.scroll_into_view_if_needed()
        settle(page)
        box = page.locator(".ring").first.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    else:
        page.mouse.move(*place_of(page, "explorer.plot.ringed[0]"))
    assert page.is_visible("#tip")
    return page.inner_text("#tip")


def test_layout(open_report):
    save_named("table.csv")
    retino("fit", "table.csv", "-o", "model.retino", "--positions", "truth.csv")
    page = open_report("--data", "table.csv", "--truth", "truth.csv")
    assert page.inner_text("h1") == "A grid was recovered"
    assert page.locator("figure").count() == 4
    places = pd.read_csv("truth.csv")
    for name, row, col in zip(ODD_NAMES, places.row, places.col, strict=False):
        assert find_and_hover(page, name).startswith(f"{name} — cell {row}, {col};")


@pytest.mark.parametrize(
    "command",
    [
        ["embed", "-o", "points.csv", "--model", "model.retino", "--method", "mds"],
        ["som", "-o", "model.retino", "--hex", "--shape", "5x6"],
    ],
)
def test_named_rows(open_report, command):
    save_named("table.csv")
    retino(*command, "table.csv", "--transpose")
    page = open_report()
    for name in ODD_NAMES:
        assert name in find_and_hover(page, name)


def test_thumbnails_and_colours(open_report):
    np.save("images.npy", fashion(300).reshape(-1, 28, 28))
    pd.DataFrame({"kind": np.arange(300) % 3, "other": 0.5}).to_csv("kinds.csv", index=False)
    retino("embed", "images.npy", "-o", "points.csv", "--model", "model.retino")
    page = open_report("--data", "kinds.csv", "--label", "kind")
    titles = ["Thumbnails", "Where to trust it", "Eigenvalues", "Shepard plot"]
    assert page.locator("h2").all_inner_texts() == titles
    assert find_and_hover(page, "row 17") == "row 17 — 2"


def test_65536_columns_with_long_names(open_report):
    names = [f"{column:05} {'<' * 60}" for column in range(65536)]
    pd.DataFrame(smooth_fields(12, 256, 256).round(2), columns=names).to_csv("a.csv", index=False)
    retino("fit", "a.csv", "-o", "model.retino", "--shape", "256x256", "--effort", "quick")
    assert "54321" in find_and_hover(open_report("--data", "a.csv"), "54321")


def test_a_million_points(open_report):
    np.save("table.npy", np.random.default_rng(0).random((1000000, 3)))
    retino("embed", "table.npy", "-o", "points.npy", "--model", "model.retino", "--method", "mds")
    assert "row 450000" in find_and_hover(open_report(), "row 450000")
