import gzip
import struct
from pathlib import Path

import numpy as np
import pytest
from helpers import FASHION, convert, fashion, fit, refused, smooth_fields
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

CODES = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "g"]


def gzipped(path):
    Path(f"{path}.gz").write_bytes(gzip.compress(Path(path).read_bytes()))
    return f"{path}.gz"


@pytest.mark.parametrize("code", CODES)
def test_every_type_in_every_order(code):
    values = np.random.default_rng(0).integers(100, size=(5, 3, 4)).astype(code)
    for byte_order in "<>":
        for layout in "CF":
            np.save("a.npy", values.astype(values.dtype.newbyteorder(byte_order), order=layout))
            for path in ("a.npy", gzipped("a.npy")):
                np.testing.assert_array_equal(convert(path), values, strict=True)


@pytest.mark.parametrize("code", CODES[1:])
def test_the_type_does_not_change_the_fit(code):
    table = np.round(smooth_fields(200, 4, 5) * 30 + 60)
    expected = fit(table, "--method", "isomap")["positions"]
    positions = fit(table.astype(code), "--method", "isomap")["positions"]
    np.testing.assert_array_equal(positions, expected)


@given(
    arrays.arrays("f4", arrays.array_shapes(min_dims=2, max_dims=5, max_side=4)),
    st.sampled_from("CF"),
    st.sampled_from([(1, 0), (2, 0), (3, 0)]),
)
def test_any_array_reads_back(array, layout, version):
    with open("a.npy", "wb") as file:
        np.lib.format.write_array(file, np.asarray(array, order=layout), version)
    assert convert("a.npy").tobytes() == array.tobytes()


def test_fortran_order_over_many_blocks():
    np.save("a.npy", np.asfortranarray(fashion().reshape(-1, 28, 28)))
    np.testing.assert_array_equal(convert("a.npy").reshape(-1, 784), fashion())


def test_idx():
    np.testing.assert_array_equal(convert(FASHION).reshape(-1, 784), fashion())
    values = np.arange(-3, 3).reshape(2, 3)
    for number, code in {9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}.items():
        header = struct.pack(">xxBBII", number, 2, 2, 3)
        Path("a.idx").write_bytes(header + values.astype(code).tobytes())
        np.testing.assert_array_equal(convert("a.idx"), values)


def test_several_inputs_and_transposing():
    first, second = np.arange(6, dtype="u1").reshape(2, 3), np.full((1, 3), 0.5)
    np.save("a.npy", first)
    np.save("b.npy", second)
    np.testing.assert_array_equal(convert("a.npy", "b.npy"), np.vstack([first, second]))
    np.testing.assert_array_equal(convert("a.npy", "--transpose"), first.T)
    message = refused("convert", "a.npy", "b.npy", "--transpose", "-o", "x.npy")
    assert "b.npy has 1 columns, but a.npy has 2" in message


@pytest.mark.parametrize("keep", [3, 9, 60, 200, -1])
@pytest.mark.parametrize("packed", [False, True])
def test_a_cut_off_file_is_refused(keep, packed):
    np.save("a.npy", smooth_fields(20, 5))
    Path("cut").write_bytes(Path(gzipped("a.npy") if packed else "a.npy").read_bytes()[:keep])
    assert "cut" in refused("convert", "cut", "-o", "x.npy")
    assert not Path("x.npy").exists()


def test_a_header_that_claims_too_much_is_refused():
    Path("a.idx").write_bytes(struct.pack(">xxBBIII", 14, 3, 2**32 - 1, 1000, 1000) + bytes(99))
    for path in ("a.idx", gzipped("a.idx")):
        assert "more than the file holds" in refused("convert", path, "-o", "x.npy")


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((2, 2), complex), "complex"),
        (np.array([["a"]]), "text"),
        (np.array([[None]]), "objects"),
        (np.zeros(2, "i4,f8"), "records"),
        (np.float64(1), "one number"),
    ],
)
def test_other_content_is_named(array, cause):
    np.save("a.npy", array)
    assert cause in refused("convert", "a.npy", "-o", "x.npy")
