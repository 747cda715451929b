"""Runs the Python blocks and the commands of each page, in order, and those of the reference."""

import contextlib
import doctest
import inspect
import re
import shlex
import shutil
import sys
from pathlib import Path

import anndata
import edfio
import mne
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, fashion, hexagons, retino, save_places, seen_at, shuffled, smooth_fields
from instrument_files import save_fcs, save_spikeglx
from scipy.spatial.distance import pdist, squareform

sys.path.append(str(ROOT / "scripts"))
import reference

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
# These build and install retino, which .ci/run does itself: in its steps for the tests, the demo,
# the example and the wheel. A benchmark needs its data.
RUN_BY_CI = ("./run ", "python3 -m venv", "sudo cmake --install", "cc examples/fit_array.c")


def examples(page):
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.S):
        assert language in ("python", "sh") or not re.search("^retino ", block, re.M)
        if language == "python":
            yield block
        for line in block.splitlines() if language == "sh" else ():
            if not line.startswith(RUN_BY_CI):
                program, *words = shlex.split(line, comments=True)
                assert program == "retino"
                yield words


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
    Path("study").mkdir()
    signals = [
        edfio.EdfSignal(own, 100, label=f"E{i}") for i, own in enumerate(seen_at(sites).T[:, :1000])
    ]
    edfio.Edf(signals).write("study/sub-01_task-rest_eeg.edf")
    for name in "run1.bin", "run2.bin":
        (1000 * seen_at(sites)).astype(np.int16).tofile(name)
    save_fcs(counts[:, ::10], "F")
    Path("colour.npy").symlink_to("recording.npy")
    retino("fit", "table.npy", "-o", "model.retino", "--effort", "quick")


@pytest.fixture(scope="session")
def made_files(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("files")):
        make_files()
    return folder


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name
)
def test_the_examples_run(page, made_files):
    # The README and the tutorials make their own files.
    if page.parent.name == "docs":
        shutil.copytree(made_files, ".", dirs_exist_ok=True)
    names = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(example, names)
        else:
            retino(*example)


@pytest.mark.parametrize("name", reference.public_objects())
def test_each_public_object_is_described_and_its_example_runs(name):
    public = reference.public_objects()[name]
    parts = {name: public} | reference.public_methods(public)
    for own, part in parts.items():
        text = inspect.getdoc(part)
        assert text, own
        if ("dask" in name and inspect.isclass(public)) or name == "retino.RetinoWarning":
            continue
        for parameter in set(inspect.signature(part).parameters) - {"self"}:
            assert re.search(rf"`{parameter}`|^[\w, ]*\b{parameter}\b[\w, ]* :", text, re.M), (
                own,
                parameter,
            )
    names = {"np": np} | vars(sys.modules[public.__module__])
    example = doctest.DocTestParser().get_doctest(public.__doc__, names, name, None, 0)
    assert example.examples or not inspect.isclass(public)
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize("header", reference.headers(), ids=lambda header: header.name)
def test_each_c_function_and_parameter_is_described(header):
    shared = (ROOT / "docs/library.md").read_text().split("| Parameter |")[1].split("\n\n")[0]
    functions = [each for each in reference.declarations(header) if each.name]
    assert len(functions) == len(re.findall("^RETINO_API ", header.read_text(), re.M))
    for function in functions:
        assert function.comment, function.name
        for parameter in function.parameters:
            assert f"`{parameter}`" in shared or parameter in function.comment.lower(), (
                function.name
            )
