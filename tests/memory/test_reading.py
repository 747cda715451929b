"""Each reader says that memory has run out, whichever of its allocations fails."""

import gzip
import subprocess
from pathlib import Path

import edfio
import hdf5storage
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import soundfile
import tifffile
from helpers import COMMAND, FIXTURES
from PIL import Image

TABLE = np.arange(24.0).reshape(6, 4) % 5
FRAME = pd.DataFrame(TABLE, list("uvwxyz"), list("abcd"))
PICTURES = np.arange(48, dtype="u1").reshape(2, 4, 6)


def save_folder(path):
    Path(path).mkdir()
    for number, picture in enumerate(PICTURES):
        Image.fromarray(picture).save(f"{path}/{number}.png")


SAVERS = {
    "a.csv": FRAME.to_csv,
    "a.csv.gz": FRAME.to_csv,
    "a.xlsx": lambda path: FRAME.to_excel(path, engine="xlsxwriter"),
    "fortran.npy": lambda path: np.save(path, TABLE.T),
    "a.idx.gz": lambda path: Path(path).write_bytes(gzip.compress(b"\0\0\x08\x01\0\0\0\x02ab")),
    "a.npz": lambda path: np.savez_compressed(path, X=TABLE),
    "csc.npz": lambda path: scipy.sparse.save_npz(path, scipy.sparse.csc_array(TABLE)),
    "v5.mat": lambda path: scipy.io.savemat(path, {"X": TABLE}),
    "sparse.mat": lambda path: scipy.io.savemat(path, {"X": scipy.sparse.csc_array(TABLE)}),
    "v73.mat": lambda path: hdf5storage.savemat(path, {"X": TABLE}),
    "a.bdf": lambda path: edfio.Bdf([edfio.BdfSignal(line, 2) for line in TABLE]).write(path),
    "a.jpg": lambda path: Image.fromarray(PICTURES[0]).save(path),
    "a.tif": lambda path: tifffile.imwrite(path, PICTURES),
    "film": save_folder,
    "a.wav": lambda path: soundfile.write(path, TABLE / 5, 8000),
}


def fail_each_allocation(kind, path, options=""):
    program = COMMAND.parent / "tests/test_out_of_memory"
    subprocess.run([program, kind, path, options], check=True, timeout=120)


@pytest.mark.parametrize("path", SAVERS)
def test_a_format(path):
    SAVERS[path](path)
    fail_each_allocation("pictures" if path in ["a.jpg", "a.tif", "film"] else "table", path)


@pytest.mark.parametrize("form", ["dense", "csr", "csc"])
def test_anndata(form):
    fail_each_allocation("table", FIXTURES / f"cells-{form}.h5ad")


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("a.csv", "transpose=1 encoding=latin1"),
        ("a.npz", "label=0 drop=1"),
        ("a.csv", "raw=uint8 raw-channels=1"),
    ],
)
def test_read_options(path, options):
    SAVERS[path](path)
    fail_each_allocation("table", path, options)


def test_a_spectrogram():
    soundfile.write("a.wav", np.sin(np.arange(40000)), 22050)
    fail_each_allocation("sound", "a.wav")
