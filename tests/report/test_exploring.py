"""Each thing that a reader can do on a page, with mouse, keyboard and touch."""

import re

import numpy as np
import pandas as pd
import pytest
from browsing import color_at, drag, loop_around, pixels, place_of, saved_rows, settle, shows, touch
from helpers import retino, shuffled, smooth_fields

pytestmark = pytest.mark.heavy
KINDS = ["=oak<b>", "elm, wych", "fir"]
OAKS = range(0, 90, 3)


def save_trees():
    """Three groups far apart, of which the first has a great height."""
    kind = np.arange(90) % 3
    values = np.random.default_rng(0).normal(size=(90, 4)) + 30 * (kind[:, None] == [0, 1, 2, 9])
    trees = pd.DataFrame(values.round(3), columns=["height", "girth", "age", "noise"])
    trees = trees.assign(kind=np.array(KINDS)[kind], plot=[f"plot {i % 30}" for i in range(90)])
    trees["id"] = 123456789012 + np.arange(90)
    trees.rename(index="tree{}".format).to_csv("trees.csv")
    return trees


@pytest.fixture
def trees():
    trees = save_trees()
    retino("embed", "trees.csv", "-o", "points.csv", "--model", "model.retino", "--method", "mds")
    return trees


def gap(page):
    return np.linalg.norm(place_of(page, 0) - place_of(page, 1))


def swatch(page, name):
    entry = page.locator("#legend .swatch + span", has_text=re.compile(f"^{re.escape(name)}$"))
    style = entry.evaluate("name => name.previousSibling.style.background")
    return (*map(int, re.findall(r"\d+", style)), 255)


def test_zoom_and_pan_by_mouse_and_keyboard(trees, open_report):
    page = open_report("--data", "trees.csv")
    start, first_gap, whole = place_of(page, 0), gap(page), pixels(page)
    page.mouse.move(*start)
    page.mouse.wheel(0, -500)
    assert gap(page) == pytest.approx(2 * first_gap) and np.allclose(
        place_of(page, 0), start, atol=2
    )
    drag(page, [start, start + np.array([40, -30])])
    assert np.allclose(place_of(page, 0), start + np.array([40, -30]), atol=3)
    assert page.inner_text("#selection") == "" and (pixels(page) != whole).any()
    page.click("#zoom-reset")
    assert (pixels(page) == whole).all()

    page.press("#plot", "ArrowLeft")
    assert np.allclose(place_of(page, 0), start + np.array([40, 0]))
    page.keyboard.press("+")
    assert gap(page) == pytest.approx(1.5 * first_gap)
    page.keyboard.press("Enter")
    assert page.inner_text("#selection h3").startswith("tree")
    page.keyboard.press("Escape")
    assert page.inner_text("#selection") == ""
    page.press("#plot", "0")
    page.press("#select-shown", "Enter")
    assert page.inner_text("#selection h3") == "90 rows selected"


def test_colour_by_a_label_or_a_column_and_filter_by_the_legend(trees, open_report):
    page = open_report("--data", "trees.csv")
    elm, fir = swatch(page, KINDS[1]), swatch(page, KINDS[2])
    assert elm != fir and shows(page, elm) and shows(page, fir)
    page.get_by_role("checkbox", name=KINDS[1]).uncheck()
    assert color_at(page, 1)[3] == 0 and not shows(page, elm) and shows(page, fir)
    page.click("#legend >> text=All")
    page.fill("#legend input[type=search]", "ELM")
    assert page.locator("#legend li:visible").count() == 1
    assert shows(page, elm) and not shows(page, fir)
    page.fill("#search", "fir")
    assert page.inner_text("#found").startswith("30 found")
    page.fill("#search", "")

    page.select_option("#color", label="plot")
    assert len({swatch(page, f"plot {i}") for i in range(30)}) == 30
    page.select_option("#color", label="height")
    ends = [float(text) for text in page.locator(".ends span").all_inner_texts()]
    assert ends == pytest.approx([trees.height.min(), trees.height.max()], rel=0.01)
    picture = pixels(page).astype(int)
    yellow = np.argwhere((picture[..., 1] > 200) & (picture[..., 2] < 60))[:, ::-1]
    assert np.abs(yellow - page.evaluate("explorer.plot.placeOf(0)")).max() < gap(page) / 4


def assert_oaks_are_told_and_saved(page, trees):
    assert page.inner_text("#selection h3") == "30 rows selected"
    name, here, rest, *_ = page.locator("#selection tr").nth(1).locator("td").all_inner_texts()
    is_oak = trees.kind == KINDS[0]
    assert name == "height" and float(here) == pytest.approx(trees.height[is_oak].mean(), rel=0.01)
    assert float(rest) == pytest.approx(trees.height[~is_oak].mean(), rel=0.01)
    saved = saved_rows(page)
    assert list(saved.row) == list(OAKS) and set(saved.kind) == {"'" + KINDS[0]}
    np.testing.assert_array_equal(saved[["girth", "id"]], trees[["girth", "id"]][is_oak])


def test_a_lasso_tells_what_sets_its_rows_apart_and_saves_them(trees, open_report):
    page = open_report("--data", "trees.csv")
    page.click("#lasso")
    drag(page, loop_around(page, OAKS))
    assert_oaks_are_told_and_saved(page, trees)
    page.click("#selection td >> text=height")
    assert page.inner_text("#legend b") == "height"


def test_touch_on_a_phone(trees, open_report):
    page = open_report("--data", "trees.csv", on_phone=True)
    page.touchscreen.tap(*place_of(page, 4))
    assert page.inner_text("#tip") == f"tree4 — {KINDS[1]}" and page.is_visible("#tip")
    middle, first_gap = (place_of(page, 0) + place_of(page, 1)) / 2, gap(page)
    touch(page, *([middle + np.array([side * far, 0]) for far in (20, 30, 40)] for side in (-1, 1)))
    assert gap(page) == pytest.approx(2 * first_gap, rel=0.05)
    start = place_of(page, 0)
    touch(page, [middle + np.array([0, down]) for down in (0, 20, 40)])
    assert np.allclose(place_of(page, 0), start + np.array([0, 40]), atol=2)
    page.tap("#zoom-reset")
    page.tap("#lasso")
    touch(page, loop_around(page, OAKS))
    assert_oaks_are_told_and_saved(page, trees)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_unit_shows_its_rows_and_its_profile_in_the_colours_of_an_embedding(trees, open_report):
    colors = [swatch(embedding := open_report(), KINDS[0]), swatch(embedding, KINDS[2])]
    retino("som", "trees.csv", "-o", "model.retino", "--shape", "3x4", "--hex")
    retino("apply", "model.retino", "trees.csv", "-o", "units.csv")
    units = pd.read_csv("units.csv").eval("4 * row + col")
    page = open_report("--color", "kind", on_phone=True)
    assert [swatch(page, KINDS[0]), swatch(page, KINDS[2])] == colors
    page.touchscreen.tap(*place_of(page, units[0]))
    own = list(units.index[units == units[0]])
    assert page.locator("#selection li").all_inner_texts() == [f"tree{row}" for row in own]
    assert page.locator("#selection tr").nth(1).inner_text().startswith("height")
    assert list(saved_rows(page).row) == own
    page.locator("figure").first.tap()
    assert "unit" in page.inner_text("#tip") and page.is_visible("#tip")


def test_a_layout_plays_its_rows_and_names_a_cells_partners(open_report):
    table, _ = shuffled(smooth_fields(300, 6, 6), (6, 6))
    table[:, 7] = 0
    np.save("table.npy", table)
    retino("fit", "table.npy", "-o", "model.retino", "--shape", "6x6")
    page = open_report("--data", "table.npy")
    levels = 255 * (table - table[:200].min()) / np.ptp(table[:200])
    page.click("#next")
    page.press("#frame", "ArrowRight")
    assert page.inner_text("#frame-number").startswith("Row 2 ")
    np.testing.assert_allclose(pixels(page, "#given canvas")[..., 0].ravel(), levels[2], atol=1)
    assert color_at(page, 20)[0] == pytest.approx(levels[2, 20], abs=1)
    page.check("#doubt")
    assert color_at(page, 7)[0] > 2 * color_at(page, 7)[1]
    assert color_at(page, 20)[0] - color_at(page, 20)[1] < 20

    page.mouse.click(*place_of(page, 20))
    assert page.inner_text("#selection h3").startswith("column 20 — cell")
    varied = np.delete(np.arange(36), [7, 20])
    correlations = np.corrcoef(table[:, 20], table[:, varied].T)[0, 1:]
    best = f"column {varied[correlations.argmax()]} ({correlations.max():.2f})"
    assert page.locator("#partners li").first.inner_text() == best

    page.click("#play")
    page.wait_for_selector("#frame-number:has-text('Row 5 ')")
    page.click("#play")
    stopped = page.inner_text("#frame-number")
    page.wait_for_timeout(400)
    assert page.inner_text("#frame-number") == stopped


def test_200000_points_are_all_drawn_and_can_be_lassoed(open_report):
    table = np.random.default_rng(0).normal(size=(200_000, 30)).astype(np.float32)
    table[:5000, 11] += 40
    np.save("table.npy", table)
    retino("embed", "table.npy", "-o", "points.npy", "--model", "model.retino", "--method", "mds")
    page = open_report("--data", "table.npy")
    points = np.load("points.npy")[:5000]
    page.click("#lasso")
    drag(page, loop_around(page, [*points.argmin(0), *points.argmax(0)]))
    settle(page)
    assert page.inner_text("#selection h3") == "5,000 rows selected"
    assert page.locator("#selection tr").nth(1).inner_text().startswith("column 11")
    assert "rounded" in page.inner_text("#limits") and list(saved_rows(page)) == ["row"]


def test_a_report_works_in_a_notebooks_frame(trees, browser):
    from retino import load

    page = browser.new_page()
    page.set_content(load("model.retino").report()._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#select-shown").click()
    with page.expect_download() as download:
        frame.locator("#save").click()
    assert len(pd.read_csv(download.value.path())) == 90
    page.close()
