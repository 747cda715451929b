"""Titles, sizes, palettes and PDF; and the report of an arrangement."""

import re
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import refused, retino
from PIL import Image

KINDS = ["WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW", "CD4+/CD45RA+/CD25- naive T", "B"]


@pytest.fixture(autouse=True)
def genes(in_empty_folder):
    random = np.random.default_rng(0)
    kind = np.arange(150) % 3
    table = 3 * (kind[:, None] == np.arange(180) // 60) + random.normal(size=(150, 180))
    frame = pd.DataFrame(table, columns=[f"MMMMMMMMMM{number}" for number in range(180)])
    frame.assign(kind=np.array(KINDS)[kind]).to_csv("genes.csv", index=False)
    retino("fit", "genes.csv", "-o", "m", "--effort", "quick", "--scale", "standard")


def draw(*options, model="m"):
    retino("report", model, "-o", "a.png", *options)
    return np.asarray(Image.open("a.png").convert("RGB"))


def holds(picture, color):
    return (picture == color).all(-1).any()


def test_the_page_of_an_arrangement_shows_modules_classes_and_saliency():
    saliency = np.random.default_rng(0).random((4, 7, 7))
    np.save("maps.npy", saliency)
    options = ("--data", "genes.csv", "--saliency", "maps.npy", "--title", "<b>Mine")
    retino("report", "m", "-o", "a.html", *options)
    page = Path("a.html").read_text()
    headings = re.findall("<h[12][^>]*>(.*?)</h", page)
    assert headings[:2] == ["&#60;b&#62;Mine", "180 columns, arranged in 3 modules"]
    assert {"Modules", "Class means", "Saliency"} <= set(headings)
    assert not {"Positions", "Confidence"} & set(headings)
    assert "--scale" not in page and KINDS[1] in page
    for figure in ("positions", "confidence"):
        assert draw("--figure", figure).std() > 0


def test_saliency_lists_the_highest_columns():
    cells = np.load("m")["cells"]
    saliency = np.zeros(cells.max(0) + 1)
    saliency[*cells[[7, 99]].T] = 2, 1
    np.save("map.npy", saliency)
    retino("report", "m", "-o", "a.svg", "--saliency", "map.npy")
    assert re.findall(r">M+(\d+)<", Path("a.svg").read_text())[-2:] == ["99", "7"]


def test_class_means_are_high_where_the_class_is():
    picture = draw("--data", "genes.csv", "--color", "kind", "--palette", "#0000ff,#ff0000")
    for panel in np.array_split(picture[:, : picture.shape[1] * 650 // 760], 3, axis=1):
        is_cell = panel[..., 1] == 0
        assert 0.3 < (panel[is_cell, 0] > 128).mean() < 0.37


@pytest.mark.parametrize("size", [(), ("--size", "300x200"), ("--size", "1500x400")])
def test_no_legend_or_title_touches_the_edge(size):
    retino("embed", "genes.csv", "--method", "mds", "-o", "points.csv", "--model", "e")
    np.save("maps.npy", -1.2345e105 * np.random.default_rng(0).random((1, 7, 7)))
    title = ("--title", "WIDE " * 30, *size)
    for picture in (
        draw(*title),
        draw("--saliency", "maps.npy", *title),
        draw("--data", "genes.csv", "--color", "kind", *title),
        draw(*title, model="e"),
    ):
        assert (picture[[0, -1]] == 255).all() and (picture[:, -1] == 255).all()
        assert not size or "{1}x{0}".format(*picture.shape) == size[1]


def test_a_palette_is_used_or_refused():
    assert holds(draw(), (0x00, 0x72, 0xB2))
    own = draw("--palette", "#ff0000, #00ff00,#0000ff")
    assert holds(own, (255, 0, 0)) and holds(own, (0, 0, 255)) and not holds(own, (0, 0x72, 0xB2))
    assert "takes viridis" in refused("report", "m", "-o", "a.png", "--palette", "red", status=2)
    assert "an inch has 72" in refused("report", "m", "-o", "a.png", "--size", "6x4", status=2)


def test_a_pdf_has_its_size_and_real_letters():
    retino("report", "m", "-o", "a.pdf", "--size", "400x300", "--title", "Modules")
    content = Path("a.pdf").read_bytes()
    streams = re.findall(rb"stream\n(x.*?)\nendstream", content, re.DOTALL)
    whole = content + b"".join(map(zlib.decompress, streams))
    assert content.startswith(b"%PDF") and b"/MediaBox [ 0 0 400 300 ]" in whole
    assert b"/FontFile" in whole and b"/Image" not in whole
