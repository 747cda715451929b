import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import fit, refused, retino, smooth_fields


@pytest.fixture(autouse=True)
def model(in_empty_folder):
    return fit(smooth_fields(200, 3, 4), "--shape", "3x4")


def rewrite(facts=None, **arrays):
    with zipfile.ZipFile("model.retino") as old, zipfile.ZipFile("changed.retino", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "model.json":
                content = json.dumps(json.loads(content) | (facts or {}))
            elif name[:-4] in arrays:
                np.save(buffer := io.BytesIO(), arrays[name[:-4]])
                content = buffer.getvalue()
            new.writestr(name, content)
    return "changed.retino"


def test_info_tells_what_the_file_holds(model):
    info = json.loads(retino("info", "model.retino", "--json").stdout)
    assert (info["kind"], info["shape"], info["rows"]) == ("layout", [3, 4], 200)
    assert retino("info", "model.retino").stdout == model["stdout"]


def test_a_newer_format_is_refused():
    message = refused("info", rewrite({"format_version": 99}))
    assert "format version 99" in message and "newer retino" in message


@pytest.mark.parametrize("keep", [0, 10, 700, -30])
def test_a_cut_off_model_is_refused(keep):
    Path("cut.retino").write_bytes(Path("model.retino").read_bytes()[:keep])
    assert "cut.retino" in refused("apply", "cut.retino", "table.npy", "-o", "x.npy")


def test_a_flipped_bit_is_noticed(model):
    content = bytearray(Path("model.retino").read_bytes())
    content[content.index(model["cells"].tobytes())] ^= 1
    Path("flipped.retino").write_bytes(content)
    assert "damaged" in refused("info", "flipped.retino")


@pytest.mark.parametrize(
    "change",
    [
        {"cells": np.full((12, 2), 9, np.int32)},
        {"cells": np.zeros((12, 2), np.int32)},
        {"cells": np.zeros((11, 2), np.int32)},
        {"status": np.full(12, 200, np.uint8)},
        {"places": np.full((12, 2), np.inf)},
        {"facts": {"shape": [-3, 4]}},
        {"facts": {"shape": "3x4"}},
        {"facts": {"column_names": ["a"]}},
        {"facts": {"arrays": [7]}},
        {"facts": {"gamma": {}}},
    ],
)
def test_a_model_that_contradicts_itself_is_refused(change):
    assert "changed.retino" in refused("apply", rewrite(**change), "table.npy", "-o", "x.npy")


def test_other_files_are_not_models():
    np.savez("arrays.npz", a=np.zeros(3))
    assert "not a retino model" in refused("info", "table.npy")
    assert "model.json" in refused("info", "arrays.npz")
