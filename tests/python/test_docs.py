"""Runs the Python blocks and the `retino` commands of each page, in order, on made-up files."""

import re
import shlex
from pathlib import Path

import anndata
import mne
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, fashion, hexagons, retino, save_places, seen_at, shuffled, smooth_fields
from instrument_files import save_spikeglx
from scipy.spatial.distance import pdist, squareform

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    for language, block in re.findall(r"```(python|sh)\n(.*?)```", page.read_text(), re.S):
        if language == "python":
            yield block
        else:
            commands = re.findall(r"^ *(?:build/)?retino (.*)", block, re.M)
            yield from (shlex.split(command, comments=True) for command in commands)


def make_files():
    table, truth = shuffled(fashion(1000), (28, 28))
    for name in ("shuffled", "table", "new-rows", "images"):
        np.save(name, table)
    np.save("frames", table.reshape(-1, 28, 28))
    retino("convert", "frames.npy", "-o", "scrambled.mkv")
    np.save("labels", np.arange(1000) % 2)
    save_places("truth.csv", truth, column=range(784))
    pd.DataFrame(smooth_fields(100, 4, 4)).add_prefix("c").to_csv("table.csv", index=False)
    random = np.random.default_rng(0)
    kind = np.arange(120) % 3
    counts = random.poisson(1 + 6 * (kind[:, None] == np.arange(60) // 20)).astype(np.float32)
    genes = pd.DataFrame(counts).add_prefix("gene").rename(index="cell{}".format)
    genes.assign(cell_type=np.array(["B", "NK", "T"])[kind]).to_csv("genes.csv")
    genes.assign(digit=kind).to_csv("digits.csv", index=False)
    genes.assign(price=kind).to_csv("houses.csv", index=False)
    pd.DataFrame({"price": 1.5 * kind}).to_csv("prices.csv", index=False)
    np.save("saliency", random.random((5, 7, 7)))
    cells = anndata.AnnData(counts, layers={"counts": counts})
    cells.obs_names, cells.var_names = genes.index.astype(object), genes.columns.astype(object)
    cells.obs["cell_type"] = pd.Categorical.from_codes(kind, pd.Index(["B", "NK", "T"], object))
    cells.write_h5ad("cells.h5ad")
    np.savetxt("roads.csv", squareform(pdist(hexagons(3, 3))), delimiter=",")
    sites = hexagons(6, 8)
    np.save("recording", seen_at(sites))
    save_places("sites.csv", sites)
    save_places("map.csv", sites, column=range(48))
    save_places("anchors.csv", sites[[0, 7, 20]], column=[0, 7, 20])
    save_spikeglx(saved=range(32), rows=1500)
    info = mne.create_info(48, 250, "eeg")
    for channel, place in zip(info["chs"], sites, strict=True):
        channel["loc"][:3] = *place / 100, 0.1
    mne.io.RawArray(seen_at(sites).T, info, verbose="error").save("session_raw.fif")
    Path("colour.npy").symlink_to("recording.npy")
    retino("fit", "table.npy", "-o", "model.retino", "--effort", "quick")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name
)
def test_the_examples_run(page):
    make_files()
    names = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(example, names)
        else:
            retino(*example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert heading in [
                re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in titles
            ]
