"""Containers, against the libraries that write them."""

import datetime
import gzip
import io
import zipfile
from pathlib import Path

import edfio
import h5py
import hdf5storage
import mne
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import xlsxwriter
from helpers import FIXTURES, convert, refused, retino
from numpy.testing import assert_allclose, assert_array_equal

TABLE = np.random.default_rng(0).normal(size=(37, 11)).round(3)
SPARSE = scipy.sparse.random_array((300, 41), density=0.1, rng=0)


def frame(*arguments):
    return pd.read_csv(io.StringIO(retino("convert", *arguments, "-o", "-").stdout))


def save_hdf5(path, arrays, **options):
    with h5py.File(path, "w") as file:
        for name, values in arrays.items():
            file.create_dataset(name, data=values, **options)


SAVERS = {
    "a.npz": lambda path, arrays: np.savez(path, **arrays),
    "zipped.npz": lambda path, arrays: np.savez_compressed(path, **arrays),
    "v5.mat": scipy.io.savemat,
    "zipped.mat": lambda path, arrays: scipy.io.savemat(path, arrays, do_compression=True),
    "v73.mat": hdf5storage.savemat,
    "a.h5": save_hdf5,
    "zipped.h5": lambda path, arrays: save_hdf5(path, arrays, compression="gzip", shuffle=True),
}


@pytest.mark.parametrize("path", SAVERS)
@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "f4", "f8"])
def test_one_array_needs_no_key(path, dtype):
    images = np.arange(5 * 3 * 4).reshape(5, 3, 4).astype(dtype)
    SAVERS[path](path, {"images": images})
    read = convert(path)
    assert read.dtype == images.dtype
    assert_array_equal(read.reshape(5, -1), images.reshape(5, -1))


@pytest.mark.parametrize("path", SAVERS)
def test_several_arrays_are_listed(path):
    SAVERS[path](path, {"X": TABLE, "Y": TABLE[:, :2]})
    message = refused("convert", path, "-o", "out.npy")
    assert "--key" in message and "'X' (37x11)" in message and "'Y' (37x2)" in message
    assert "'X' (37x11)" in refused("convert", path, "--key", "Z", "-o", "out.npy")
    assert_array_equal(convert(path, "--key", "X"), TABLE)
    assert_array_equal(convert(path, "--key", "X", "--transpose"), TABLE.T)


@pytest.mark.parametrize("path", SAVERS)
@pytest.mark.parametrize("share", [0.3, 0.9])
def test_a_cut_off_container_is_refused(path, share):
    SAVERS[path](path, {"X": TABLE})
    whole = Path(path).read_bytes()
    Path(path).write_bytes(whole[: int(len(whole) * share)])
    assert path in refused("convert", path, "-o", "out.npy")
    assert not Path("out.npy").exists()


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_sparse_npz(form):
    scipy.sparse.save_npz("a.npz", SPARSE.asformat(form))
    assert_array_equal(convert("a.npz"), SPARSE.toarray())


def test_a_sparse_index_outside_the_matrix_is_refused():
    matrix = SPARSE.tocsr()
    matrix.indices[7] = 41
    scipy.sparse.save_npz("a.npz", matrix)
    assert "a.npz" in refused("convert", "a.npz", "-o", "out.npy")


def test_matlab_sparse_matrices_and_struct_fields():
    scipy.io.savemat("a.mat", {"S": SPARSE.tocsc(), "eeg": {"data": TABLE, "rate": 100}})
    assert_array_equal(convert("a.mat", "--key", "S"), SPARSE.toarray())
    assert_array_equal(convert("a.mat", "--key", "eeg.data"), TABLE)


def test_hdf5_groups_and_byte_order():
    save_hdf5("a.h5", {"deep/in/table": TABLE.astype(">f8")})
    assert_array_equal(convert("a.h5"), TABLE)


def test_claims_beyond_the_file_are_refused():
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("X", (10**9, 10**4), "f8", chunks=(10, 10))
    assert "claims" in refused("convert", "a.h5", "-o", "out.npy")


def test_a_gzipped_container_names_the_cause():
    np.savez("a.npz", X=TABLE)
    Path("a.npz.gz").write_bytes(gzip.compress(Path("a.npz").read_bytes()))
    assert "plain file" in refused("convert", "a.npz.gz", "-o", "out.npy")


@pytest.mark.parametrize("form", ["dense", "csr", "csc"])
def test_anndata_with_names(form):
    """AnnData 0.12 wrote these files."""
    read = frame(FIXTURES / f"cells-{form}.h5ad")
    assert list(read) == ["name", "type", "CD4", "CD8A", "MS4A1"]
    assert list(read["name"]) == ["cell0", "cell1", "cell2", "cell3"]
    assert list(read["type"]) == ["T", "B", "T", "B"]
    assert_array_equal(read.iloc[:, 2:], [[1, 0, 2], [0, 0, 3], [4, 5, 0], [0, 0, 0]])


def test_edf_equals_mne():
    signals = [edfio.EdfSignal(TABLE[:30, i], 10, label=f"E{i}") for i in range(11)]
    edfio.Edf(signals, annotations=[edfio.EdfAnnotation(1, None, "blink")]).write("a.edf")
    expected = mne.io.read_raw_edf("a.edf", verbose="error")
    read = frame("a.edf")
    assert list(read) == expected.ch_names
    assert_allclose(read, expected.get_data().T, atol=1e-9)


def test_edf_signals_at_two_rates_are_two_tables():
    rates = [10, 10, 5, 5]
    edfio.Edf([edfio.EdfSignal(TABLE[: 3 * r, 0], r, label=f"E{r}") for r in rates]).write("a.edf")
    assert "'10Hz' (30x2), '5Hz' (15x2)" in refused("convert", "a.edf", "-o", "out.npy")
    assert convert("a.edf", "--key", "5Hz").shape == (15, 2)


def test_raw_interleaved_values():
    samples = (TABLE * 1000).astype("i2")
    raw = ["a.bin", "--raw", "int16", "--raw-channels"]
    Path("a.bin").write_bytes(samples.tobytes())
    assert_array_equal(convert(*raw, 11), samples)
    assert "a.bin" in refused("convert", *raw, 12, "-o", "out.npy")
    Path("a.bin").write_bytes(b"header" + samples.byteswap().tobytes())
    assert_array_equal(convert(*raw, 11, "--raw-offset", 6, "--raw-big-endian"), samples)


def test_columns_of_arrays_can_be_dropped_or_made_labels():
    np.save("a.npy", TABLE)
    assert_array_equal(convert("a.npy", "--drop", "0", "--label", "10"), TABLE[:, 1:10])


@pytest.mark.parametrize("engine", ["openpyxl", "xlsxwriter"])
def test_workbook_equals_pandas(engine):
    table = pd.DataFrame(TABLE, columns=[f"温度 <{i}>" for i in range(11)])
    table.iloc[3, 4] = table.iloc[5, 10] = np.nan
    table.insert(0, "day", pd.date_range("2024-02-27", periods=37))
    table.to_excel("a.xlsx", index=False, engine=engine, startrow=3, startcol=1)
    read = frame("a.xlsx")
    assert list(read) == list(table)
    assert list(read["day"][1:4]) == ["2024-02-28", "2024-02-29", "2024-03-01"]
    assert_array_equal(read.iloc[:, 1:], table.iloc[:, 1:])


def test_sheets_of_notes_are_passed_over_and_tables_listed():
    book = openpyxl.Workbook()
    book.active.append(["Read me", datetime.date(2024, 1, 1)])
    for name in ["first", "second"]:
        sheet = book.create_sheet(name)
        for row in [["a", "b"], [1.5, 2], [3, 4]]:
            sheet.append(row)
        book.save(f"{name}.xlsx")
    assert_array_equal(convert("first.xlsx"), [[1.5, 2], [3, 4]])
    assert "'first' (3x2), 'second' (3x2)" in refused("convert", "second.xlsx", "-o", "out.npy")


def test_formulas_give_their_saved_result_or_an_error():
    rows = [["a", "b"], *TABLE[:, :2].tolist()]
    with xlsxwriter.Workbook("saved.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        sheet.write_formula("B3", "=1+1", value=2)
    assert convert("saved.xlsx")[1, 1] == 2
    book = openpyxl.load_workbook("saved.xlsx")
    book.save("unsaved.xlsx")
    assert "no saved result" in refused("convert", "unsaved.xlsx", "-o", "out.npy")


def test_another_kind_of_zip_is_named():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("table.csv", "1,2\n3,4\n")
    assert "a.zip" in refused("convert", "a.zip", "-o", "out.npy")


def test_matlab_73_structs_without_their_texts():
    hdf5storage.savemat("a.mat", {"eeg": {"data": TABLE, "unit": "microvolt"}})
    assert_array_equal(convert("a.mat"), TABLE)
    assert_array_equal(convert("a.mat", "--key", "eeg.data"), TABLE)


def test_bdf_and_a_cut_off_recording():
    edfio.Bdf([edfio.BdfSignal(TABLE[:30, i], 10) for i in range(11)]).write("a.bdf")
    assert_allclose(convert("a.bdf"), TABLE[:30], atol=1e-5)
    Path("a.bdf").write_bytes(Path("a.bdf").read_bytes()[:-5])
    assert "2 records, where its header says 3" in retino("convert", "a.bdf", "-o", "a.npy").stderr
    assert_allclose(np.load("a.npy"), TABLE[:20], atol=1e-5)
