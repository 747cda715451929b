"""Files come out as the libraries that own their formats read them."""

import gzip
import io
from pathlib import Path

import edfio
import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import soundfile
import tifffile
from helpers import convert, refused, retino
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

RANDOM = np.random.default_rng(0)
BYTES = RANDOM.integers(0, 256, (3, 2, 5, 7), "u1")
COUNTS = RANDOM.poisson(0.7, (6, 6))


def as_frame(*arguments):
    retino("convert", *arguments, "-o", "out.csv")
    return pd.read_csv("out.csv", index_col=0)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.coo_array])
@pytest.mark.parametrize(
    "matrix", [COUNTS[:, :4], COUNTS[:4] / 7, COUNTS + COUNTS.T, COUNTS - COUNTS.T], ids=range(4)
)
def test_matrix_market(form, matrix):
    scipy.io.mmwrite("a.mtx", form(matrix))
    assert_allclose(convert("a.mtx"), matrix)


@pytest.mark.parametrize(("genes", "end"), [("genes.tsv", ""), ("features.tsv", ".gz")])
def test_a_10x_folder_has_cells_in_rows(genes, end):
    Path("run").mkdir()
    scipy.io.mmwrite("matrix.mtx", scipy.sparse.coo_array(COUNTS[:4]))
    texts = {
        "matrix.mtx": Path("matrix.mtx").read_text(),
        genes: "".join(f"ENSG{i}\tg{i}\tGene Expression\n" for i in range(4)),
        "barcodes.tsv": "".join(f"AC{i}-1\n" for i in range(6)),
    }
    for name, text in texts.items():
        Path("run", name + end).write_bytes((gzip.compress if end else bytes)(text.encode()))
    frame = as_frame("run")
    assert_array_equal(frame, COUNTS[:4].T)
    assert (frame.index[5], frame.columns[3]) == ("AC5-1", "g3")


def test_loom_has_cells_in_rows():
    with h5py.File("a.loom", "w") as file:
        file["matrix"] = COUNTS[:4]
        file["row_attrs/Gene"], file["col_attrs/CellID"] = [*"abcd"], [*"uvwxyz"]
    frame = as_frame("a.loom")
    assert_array_equal(frame, COUNTS[:4].T)
    assert ("".join(frame.index), "".join(frame.columns)) == ("uvwxyz", "abcd")


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("mode", ["L", "P", "1"])
def test_a_tiff_is_what_pillow_shows(mode, orientation):
    picture = Image.fromarray(np.moveaxis(BYTES[:, 0], 0, -1)).convert(mode)
    picture.save("a.tif", tiffinfo={274: orientation})
    # From a path Pillow maps the file, and then takes a turned picture's sides for the stored ones.
    with Image.open(io.BytesIO(Path("a.tif").read_bytes())) as opened:
        shown = ImageOps.exif_transpose(opened).convert("RGB" if mode == "P" else mode)
    assert_array_equal(convert("a.tif")[0] > 0 if mode == "1" else convert("a.tif")[0], shown)


def test_a_tiff_s_channels_do_not_become_rows():
    tifffile.imwrite("a.tif", BYTES, photometric="minisblack", metadata={"axes": "TCYX"})
    assert_array_equal(convert("a.tif"), np.moveaxis(BYTES, 1, -1))


def test_an_ome_tiff_of_two_positions_needs_a_key():
    with tifffile.TiffWriter("a.ome.tif") as file:
        for position, name in enumerate(["left", "right"]):
            metadata = {"axes": "TYX", "Name": name}
            file.write(BYTES[:, position], photometric="minisblack", metadata=metadata)
    message = refused("convert", "a.ome.tif", "-o", "out.npy")
    assert "left" in message and "right" in message
    assert_array_equal(convert("a.ome.tif", "--key", "right"), BYTES[:, 1])


def test_a_tiff_that_is_cut_in_a_link_is_refused():
    tifffile.imwrite("a.tif", BYTES[:, 0], photometric="minisblack", metadata=None)
    with tifffile.TiffFile("a.tif") as file:
        link = file.pages[1].offset + 2 + 12 * len(file.pages[1].tags)
    Path("a.tif").write_bytes(Path("a.tif").read_bytes()[: link + 2])
    assert "cut" in refused("convert", "a.tif", "-o", "out.npy")


def test_geotiff_s_nodata_is_a_gap():
    tifffile.imwrite("a.tif", (COUNTS - 1).astype("i2"), extratags=[(42113, "s", 0, "-1")])
    assert_array_equal(convert("a.tif")[0], np.where(COUNTS == 0, np.nan, COUNTS - 1))


@pytest.mark.parametrize(
    ("attributes", "gap"),
    [({"valid_range": [0, 250]}, 251), ({"valid_min": 0}, -5), ({"scale_factor": 1.0}, -32767)],
)
def test_netcdf_s_conventions_give_gaps(attributes, gap):
    with h5py.File("a.nc", "w") as file:
        file.attrs["_NCProperties"] = "version=2"
        file["t"] = np.where(COUNTS == 0, gap, COUNTS).astype("i2")
        file["t"].attrs.update(attributes)
    assert_array_equal(convert("a.nc"), np.where(COUNTS == 0, np.nan, COUNTS))


def test_recordings_at_other_rates_are_not_chained():
    for rate in (10, 20):
        edfio.Edf([edfio.EdfSignal(RANDOM.normal(size=40), rate)]).write(f"{rate}.edf")
    assert "20 Hz" in refused("convert", "10.edf", "20.edf", "-o", "out.npy")


def test_a_cut_aiff_is_pointed_out():
    soundfile.write("a.aiff", np.zeros(4000), 8000)
    Path("a.aiff").write_bytes(Path("a.aiff").read_bytes()[:4000])
    assert "cut" in retino("convert", "a.aiff", "-o", "out.npy").stderr


def test_strict_phylip_has_names_ten_letters_wide():
    rows = ["Homo sapie0.0 3.0 4.0", "Pan pan   3.0 0.0 5.0", "Mus 2     4.0 5.0 0.0"]
    Path("a.phy").write_text("\n".join(["    3", *rows]))
    retino("embed", "a.phy", "--distances", "--method", "mds", "-o", "out.csv")
    points = pd.read_csv("out.csv", index_col=0)
    assert points.index.tolist() == ["Homo sapie", "Pan pan", "Mus 2"]
    assert_allclose(np.linalg.norm(points.iloc[1] - points.iloc[2]), 5, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.parquet", b"PAR1\0\0\0", "Parquet"),
        ("a.sgy", b"\xc3\x40\xf1\x40" * 1000, "SEG-Y"),
        ("a.zarr/zarr.json", b"{}", "Zarr"),
    ],
    ids=range(3),
)
def test_a_format_without_a_reader_is_named(name, content, words):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content)
    assert words in refused("convert", Path(name).parts[0], "-o", "out.npy")


def test_snirf_and_eeglab_are_named():
    with h5py.File("a.snirf", "w") as file:
        file["formatVersion"], file["nirs/data1/dataTimeSeries"] = "1.0", COUNTS
    scipy.io.savemat("a.set", {"data": COUNTS, "nbchan": 6, "srate": 100}, appendmat=False)
    assert "SNIRF" in refused("convert", "a.snirf", "-o", "out.npy")
    assert "EEGLAB" in refused("convert", "a.set", "-o", "out.npy")
