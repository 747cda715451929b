"""What containers say about their values, and what they hold that cannot be read."""

import datetime
import io
from pathlib import Path

import h5py
import hdf5storage
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import xlsxwriter
from helpers import convert, refused, retino
from numpy.testing import assert_allclose, assert_array_equal

TABLE = np.arange(24.0).reshape(6, 4) % 5


def frame(*arguments):
    text = retino("convert", *arguments, "-o", "-").stdout
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def save(arrays, attributes=(), path="a.h5", **options):
    with h5py.File(path, "w", **options) as file:
        for name, values in arrays.items():
            file[name] = values
        for name, own in dict(attributes).items():
            file[name].attrs.update(own)
    return path


@pytest.mark.parametrize(
    ("stored", "attributes", "expected"),
    [
        (np.float32([1, 1e20]), {"missing_value": [7, 1e20]}, [1, np.nan]),
        (np.int16([4, -9]), {"_FillValue": -9, "scale_factor": 0.5, "add_offset": 1}, [3, np.nan]),
        (np.int8([4, -1]), {"_Unsigned": "true"}, [4, 255]),
    ],
)
def test_netcdf_values_are_unpacked(stored, attributes, expected):
    axis = {"CLASS": "DIMENSION_SCALE"}
    save({"sst": stored[None], "cell": np.zeros(2)}, {"sst": attributes, "cell": axis})
    assert_array_equal(convert("a.h5"), [expected])


def test_links_are_followed():
    save({"data": TABLE}, path="other.h5")
    save({"raw/det": TABLE, "entry": h5py.SoftLink("/raw")})
    assert_array_equal(convert("a.h5"), TABLE)
    assert_array_equal(convert("a.h5", "--key", "entry/det"), TABLE)
    save({"data": h5py.ExternalLink("other.h5", "data"), "t": np.arange(6)})
    assert_array_equal(convert("a.h5", "--key", "data"), TABLE)
    Path("other.h5").unlink()
    assert "'data' is a link" in refused("convert", "a.h5", "-o", "-")


def test_only_matlab_s_own_block_reverses_the_axes():
    assert_array_equal(convert(save({"X": TABLE}, userblock_size=2048)), TABLE)
    zeros = {"MATLAB_class": "double", "MATLAB_sparse": 6}
    save({"X": TABLE.T, "Z/jc": np.zeros(5, "u8")}, {"Z": zeros}, userblock_size=512)
    with open("a.h5", "r+b") as file:
        file.write(b"MATLAB 5.0 MAT-file")
    assert_array_equal(convert("a.h5", "--key", "X"), TABLE)
    assert_array_equal(convert("a.h5", "--key", "Z"), np.zeros((6, 4)))


def cell_of(table):
    cell = np.empty(1, object)
    cell[0] = table
    return cell


@pytest.mark.parametrize("signal", [TABLE * 1j, cell_of(TABLE)], ids=["complex", "cell"])
@pytest.mark.parametrize("form", ["npz", "mat", "7.3"])
def test_a_side_array_never_stands_in_for_data_that_cannot_be_read(form, signal):
    path = "a.npz" if form == "npz" else "a.mat"

    def save_beside(other):
        Path(path).unlink(missing_ok=True)
        arrays = {"signal": signal, "t": other}
        if form == "npz":
            np.savez(path, **arrays)
        else:
            (scipy.io if form == "mat" else hdf5storage).savemat(path, arrays)

    save_beside(np.arange(6.0))
    assert "'signal'" in refused("convert", path, "-o", "-")
    save_beside(TABLE)
    assert "'signal'" in retino("convert", path, "-o", "-").stderr


def test_a_key_minds_its_case():
    np.savez("a.npz", X=TABLE, x=-TABLE[:3])
    assert_array_equal(convert("a.npz", "--key", "x"), -TABLE[:3])


def test_10x_has_a_row_per_cell():
    genes_by_cells = scipy.sparse.csc_array(TABLE.T)
    lists = {name: getattr(genes_by_cells, name) for name in ("data", "indices", "indptr", "shape")}
    lists |= {
        "barcodes": np.array(list("uvwxyz"), "S"),
        "features/name": np.array(list("abcd"), "S"),
    }
    read = frame(save({f"matrix/{name}": values for name, values in lists.items()}))
    assert read.columns.tolist() == ["name", *"abcd"] and read["name"].tolist() == list("uvwxyz")
    assert_array_equal(read.iloc[:, 1:].astype(float), TABLE)


def test_every_category_is_a_label_also_under_lzf():
    codes = np.int8([0, 1, -1, 1, 0, 0] * 20)
    arrays = {"X": np.tile(TABLE, (20, 1)), "obs/old": codes, "obs/__categories/old": [b"p", b"q"]}
    arrays |= {"obs/i": [b"cell"] * 120, "var/i": [b"a", b"b", b"c", b"d"]}
    for number in range(20):
        arrays |= {f"obs/k{number}/codes": codes, f"obs/k{number}/categories": [number, 70]}
    with h5py.File("a.h5ad", "w") as file:
        for name, values in arrays.items():
            file.create_dataset(name, data=values, compression="lzf")
        file["obs"].attrs["_index"] = file["var"].attrs["_index"] = "i"
    read = frame("a.h5ad")[:6]
    assert read["old"].tolist() == ["p", "q", "", "q", "p", "p"] and read["name"][0] == "cell"
    assert all(read[f"k{n}"][:3].tolist() == [str(n), "70", ""] for n in range(20))
    assert_array_equal(read[list("abcd")].astype(float), TABLE)


def test_a_sheet_is_read_as_it_shows():
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["span", "when", "Temp\r\n(C)", "is_x0041_"])
        for row in 1, 2, 4:
            moment = datetime.datetime(2024, 1, 1, 12, 0, 0, 100000 * row)
            sheet.write(row, 0, row * 13 / 24, book.add_format({"num_format": "[hh]:mm:ss"}))
            sheet.write(row, 1, moment, book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss.000"}))
            sheet.write_formula(row, 2, "=1/0", None, "#DIV/0!" if row == 2 else row)
            sheet.write(row, 3, row == 1)
    read = frame("a.xlsx")
    assert read.columns.tolist() == ["span", "when", "Temp (C)", "is_x0041_"]
    assert read["span"].tolist() == ["13:00:00", "26:00:00", "52:00:00"]
    assert read["when"][1] == "2024-01-01 12:00:00.200"
    assert_allclose(convert("a.xlsx"), [[1, 1], [np.nan, 0], [4, 0]])
    notes = retino("convert", "a.xlsx", "-o", "-").stderr
    assert "line 3, column 2" in notes and "line 4: passed over this empty row" in notes
