"""Writes first inputs for the fuzzer, a folder per parser: write_seeds.py FOLDER"""

import io
import sys
import zipfile
from pathlib import Path

import edfio
import numpy as np
import pandas as pd
import scipy.sparse

FIXTURES = Path(__file__).parents[1] / "fixtures"
TABLE = np.arange(24.0).reshape(6, 4) % 5


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def members(zipped):
    """The form that tests/fuzz/fuzz.h describes."""
    archive = zipfile.ZipFile(io.BytesIO(zipped))
    names = [name for name in archive.namelist() if "theme" not in name and "docProps" not in name]
    return b"".join(f"@@@@{name}\n".encode() + archive.read(name) for name in names)


def seeds():
    frame = pd.DataFrame(TABLE, pd.date_range("2024-01-01", periods=6), list("abcd"))
    sparse = [scipy.sparse.csr_array(TABLE).asformat(form) for form in ["csr", "csc", "coo"]]
    return {
        "text": [
            frame.to_csv().encode(),
            frame.to_csv(sep=";", decimal=",").encode("utf-8-sig"),
            b'Title\n\n"a" "b"\r\n"x" 1 NA\r\n"y""" 2e3 -4\r\n',
        ],
        "arrays": [
            saved(lambda file: np.save(file, TABLE.T)),
            saved(edfio.Bdf([edfio.BdfSignal(line, 2) for line in TABLE]).write),
            b"\0\0\x08\x02\0\0\0\x02\0\0\0\x02abcd",
            members(saved(lambda file: np.savez(file, X=TABLE, Y=TABLE.astype(">i2")))),
            *(members(saved(lambda file, m=m: scipy.sparse.save_npz(file, m))) for m in sparse),
        ],
        "places": [
            b"column,x,y\n0,0,0\n1,1,0\n2,0.5,0.9\n3,1.5,0.9\n",
            b"channel;row;col;layer;site\n1;0;0;0;a\n2;0;1;0;b\n3;1;0;1;c\n4;1;1;1;d\n5;;;;\n",
            b'{"chanMap":[0,1,2,3],"xc":[0,0,9,9],"yc":[0,7,0,7],"kcoords":[0,0,1,1]}',
            b'{"probes":[{"si_units":"um","contact_positions":[[0,0],[0,1],[0,2],[1,5],[3,3]],'
            b'"device_channel_indices":[3,2,1,0,-1],"shank_ids":["a"],"contact_ids":["e"]}]}',
        ],
        "workbooks": [members(saved(lambda file: frame.to_excel(file, engine="xlsxwriter")))],
        "models": [members(path.read_bytes()) for path in sorted(FIXTURES.glob("*.retino"))],
    }


for parser, inputs in seeds().items():
    folder = Path(sys.argv[1]) / parser
    folder.mkdir(parents=True, exist_ok=True)
    for number, content in enumerate(inputs):
        (folder / f"seed-{number}").write_bytes(b"\0" + content)
