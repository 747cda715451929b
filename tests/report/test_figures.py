"""Figures as files, and users' text in what we write."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from helpers import FIXTURES, ODD_NAMES, fit, refused, retino, save_named, save_places, seen_at
from PIL import Image
from scipy.ndimage import binary_erosion, label


def texts_of(path):
    root = ElementTree.parse(path).getroot()
    assert not [element for element in root.iter() if element.tag.endswith(("script", "}b"))]
    return {element.text for element in root.iter("{http://www.w3.org/2000/svg}text")}


@pytest.mark.parametrize("figure", ["positions", "confidence"])
def test_no_sensor_of_a_helmet_hides_another(figure):
    height, turn = np.linspace(-0.6, 0.98, 40), 2.4 * np.arange(40)
    radius = np.sqrt(1 - height**2)
    sites = 2.5 * np.column_stack([height, radius * np.sin(turn), radius * np.cos(turn)])
    save_places("sites.csv", sites)
    fit(seen_at(sites), "--sites", "sites.csv", "--effort", "quick")
    retino("report", "model.retino", "--figure", figure, "-o", "a.png")
    is_coloured = np.ptp(np.asarray(Image.open("a.png").convert("RGB")), axis=2) > 30
    assert label(binary_erosion(is_coloured, iterations=3))[1] == 40 + 1  # with the colour bar


def test_column_names_stay_text():
    save_named("table.csv")
    retino("fit", "table.csv", "-o", "m", "--plot", "a.svg", "--positions", "places.csv")
    assert texts_of("a.svg") >= set(ODD_NAMES)
    retino("convert", "table.csv", "-o", "once.csv")
    retino("convert", "once.csv", "-o", "twice.csv")
    assert Path("once.csv").read_text() == Path("twice.csv").read_text()
    for names in [pd.read_csv("once.csv").columns, pd.read_csv("places.csv")["name"]]:
        assert list(names[:5]) == [name.replace("=", "'=") for name in ODD_NAMES]
    retino("apply", "m", "twice.csv", "-o", "images.npy")


@pytest.mark.parametrize("command", [["embed", "--neighbors", 3], ["som", "--shape", "3x3"]])
def test_row_names_stay_text(command):
    save_named("table.csv")
    retino(*command, "table.csv", "--transpose", "-o", "out.csv", "--plot", "a.svg")
    assert len(texts_of("a.svg") & set(ODD_NAMES)) >= 4


def test_row_names_never_become_paths():
    frame = pd.DataFrame(np.random.default_rng(0).random((5, 4)), ODD_NAMES, list("abcd"))
    frame.to_csv("table.csv")
    retino("fit", "table.csv", "-o", "m")
    retino("apply", "m", "table.csv", "-o", "images/")
    assert {path.name for path in Path().iterdir()} == {"table.csv", "m", "images"}
    assert len(list(Path("images").iterdir())) == 5


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.retino")), ids=lambda path: path.stem)
def test_every_kind_of_model_is_drawn(path):
    for name in ["a.html", "a.svg", "a.png"]:
        retino("report", path, "-o", name)
    assert texts_of("a.svg") and np.array(Image.open("a.png")).std() > 5


def test_cells_get_the_colour_of_their_true_column():
    save_named("table.csv")
    retino("fit", "table.csv", "-o", "m", "--shape", "3x4", "--positions", "truth.csv")
    retino("report", "m", "--truth", "truth.csv", "-o", "a.png")
    pixels = np.array(Image.open("a.png").convert("RGB"))[:, :1300]
    dark, yellow = (np.argwhere((pixels == end).all(2)) for end in [(68, 1, 84), (253, 231, 37)])
    assert dark[:, 1].max() < 500 and yellow[:, 1].min() > 1000
    assert len(dark) == pytest.approx(len(yellow), rel=0.05)


def test_refusals():
    model = FIXTURES / "v1-embedding-isomap.retino"
    assert "spectrum" in refused("report", model, "-o", "a.png", "--figure", "x", status=2)
    assert "no column or label" in refused(
        "report", model, "-o", "a.html", "--color", "x", status=2
    )
    assert "4 rows" in refused("report", model, "-o", "a.html", "--data", FIXTURES / "rows.csv")
    assert ".svg" in refused("fit", FIXTURES / "rows.csv", "-o", "m", "--plot", "a.jpg", status=2)
    assert not list(Path().iterdir())
