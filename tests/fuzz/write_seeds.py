"""Writes first inputs for the fuzzer, a folder per parser: write_seeds.py FOLDER"""

import io
import json
import sys
import zipfile
from pathlib import Path

import edfio
import h5py
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
import tifffile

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


def save_nwb(file):
    with h5py.File(file, "w") as nwb:
        nwb.attrs["neurodata_type"] = "NWBFile"
        nwb.create_dataset("a/data", data=TABLE, compression="lzf").attrs["conversion"] = 2
        nwb["a"].attrs["neurodata_type"] = "ElectricalSeries"
        nwb["a/electrodes"] = nwb["a/channel_conversion"] = range(4)
        for name, values in {"id": TABLE[0], "x": TABLE[1], "y": TABLE[2]}.items():
            nwb["general/extracellular_ephys/electrodes/" + name] = values


def save_hyperstack(file):
    film = TABLE.reshape(3, 2, 2, 2).astype("u1")
    tifffile.imwrite(file, film, ome=True, metadata={"axes": "CTYX"})


def save_channel_map(file):
    scipy.io.savemat(file, {"chanMap": TABLE[0] + 1, "xcoords": TABLE[1], "ycoords": TABLE[2]})


def named(**files):
    """A folder, in the form that tests/fuzz/fuzz_files.c describes."""
    return "".join(f"===={name.replace('_', '.')}\n{text}" for name, text in files.items()).encode()


def instruments():
    meta = "nSavedChans=3\nsnsApLfSy=2,0,1\nacqApLfSy=4,0,1\nsnsSaveChanSubset=1:2,4\n"
    meta += "~snsChanMap=(4,0,1)(AP1;1:1)(AP2;2:2)(SY0;4:4)\nimDatPrb_type=24\n"
    channels = [{"channel_name": name} for name in ("CH0", "AP1", "AP_SYNC")]
    stream = {"folder_name": "a/", "stream_name": "A-AP", "source_processor_id": 1}
    stream |= {"num_channels": 3, "channels": channels}
    settings = '<S><VERSION>0.5.5</VERSION><PROCESSOR nodeId="1"><STREAM name="A-AP"/><NP_PROBE>'
    settings += '<CHANNELS CH0="0:1"/><ELECTRODE_XPOS CH0="1" CH1="2"/>'
    settings += '<ELECTRODE_YPOS CH0="3" CH1="4"/></NP_PROBE></PROCESSOR></S>'
    structure = json.dumps({"continuous": [stream], "rate": float("nan")})
    return [
        named(a_meta=meta + "~snsGeomMap=(NP,4,250,70)(0:1:2:1)(1:3:4:0)\n", a_bin="abcdef" * 4),
        named(a_meta=meta + "~snsShankMap=(4,2,640)(0:1:2:1)(1:0:4:1)\n", a_bin="abcdef" * 4),
        named(structure_oebin=structure, settings_xml=settings, continuous_dat="abcdef" * 4),
        named(
            a_prb="channel_groups = {0: {'channels': list(range(2)), # \"\n"
            "'geometry': {0: (1., -2), np.int64(1): [3, 4]}, 'a': None}}"
        ),
        named(a_sfp="FidNz 0 1 2\nE1 1 2 3\nE2 4 5 6\n"),
        named(a_elc="UnitPosition mm\nNumberPositions= 2\nPositions\n1 2 3\nb: 4 5 6\nLabels\na\n"),
    ]


def seeds():
    frame = pd.DataFrame(TABLE, pd.date_range("2024-01-01", periods=6), list("abcd"))
    sparse = [scipy.sparse.csr_array(TABLE).asformat(form) for form in ["csr", "csc", "coo"]]
    return {
        "text": [
            frame.to_csv().encode(),
            frame.to_csv(sep=";", decimal=",").encode("utf-8-sig"),
            b'Title\n\n"a" "b"\r\n"x" 1 NA\r\n"y""" 2e3 -4\r\n',
            b"a;b\n1.125,03;#DIV/0!\n;\n1 125,5;2.000\n",
            b"3,0,2,1,4\n.5,.1,.2,.3,.4\n",
            b"# a\n% 1\n% 3\n% 9 1 0\n% Key a b\n1 2 3\n",
            b"2\n#n a b\n1 x A\n3 4\n",
            b" 3\nOld one\nb 1\nc 2\n 3\n",
            b"1,2,3\n4,5\n6\n",
            b"from,to,distance\na,b,1\nb,c,2\n",
            b",7,9\n7,0,1.5\n9,1.5,0\n",
        ],
        "instruments": instruments(),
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
        "containers": [saved(save) for save in (save_nwb, save_hyperstack, save_channel_map)],
        "workbooks": [members(saved(lambda file: frame.to_excel(file, engine="xlsxwriter")))],
        "models": [members(path.read_bytes()) for path in sorted(FIXTURES.glob("*.retino"))],
    }


for parser, inputs in seeds().items():
    folder = Path(sys.argv[1]) / parser
    folder.mkdir(parents=True, exist_ok=True)
    for number, content in enumerate(inputs):
        (folder / f"seed-{number}").write_bytes(b"\0" + content)
