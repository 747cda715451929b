"""--rows and --columns, against NumPy's indexing."""

import gzip
import json
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import soundfile
from helpers import convert, read_model, refused, retino, smooth_fields
from numpy.testing import assert_array_equal
from scipy import sparse

TABLE = np.random.default_rng(0).integers(-9000, 9000, (9000, 6), "i2")
RAW = ["--raw", "int16", "--raw-channels", 6]


def write_edf(path, per_record=100):
    count = TABLE.shape[1]
    header = f"{0:<184}{256 * (count + 1):<52}{len(TABLE) // per_record:<8}{1:<8}{count:<4}"
    header += "".join(f"{f's{signal}':<16}" for signal in range(count)) + " " * 88 * count
    header += "".join(f"{limit:<8}" * count for limit in [-32768, 32767] * 2) + " " * 80 * count
    header += f"{per_record:<8}" * count + " " * 32 * count
    records = TABLE.reshape(-1, per_record, count).transpose(0, 2, 1)
    Path(path).write_bytes(header.encode() + records.astype("<i2").tobytes())


def write(name):
    """The arguments that read TABLE in one form."""
    np.save("a.npy", np.asfortranarray(TABLE) if name == "fortran" else TABLE)
    if name == "raw":
        Path("a.bin").write_bytes(b"abc" + TABLE.tobytes())
        return ["a.bin", *RAW, "--raw-offset", 3]
    if name == "chain":
        for index, part in enumerate(np.split(TABLE, [1000, 5000])):
            np.save(f"{index}.npy", part)
        return ["0.npy", "1.npy", "2.npy"]
    if name == "dropped":
        np.save("a.npy", np.column_stack([TABLE, TABLE[:, 3]]))
        return ["a.npy", "--drop", 6]
    if name == "transposed":
        np.save("a.npy", TABLE.T)
        return ["a.npy", "--transpose"]
    if name == "a.h5":
        with h5py.File(name, "w") as file:
            file.create_dataset("x", data=TABLE, compression="gzip")
    writers = {
        "a.gz": lambda: Path(name).write_bytes(gzip.compress(Path("a.npy").read_bytes())),
        "a.csv": lambda: np.savetxt(name, TABLE, "%d", ","),
        "a.npz": lambda: sparse.save_npz(name, sparse.csr_array(TABLE)),
        "a.edf": lambda: write_edf(name),
        "a.wav": lambda: soundfile.write(name, TABLE, 8000),
        "a.flac": lambda: soundfile.write(name, TABLE, 8000),
    }
    writers.get(name, list)()
    return [name if "." in name else "a.npy"]


@pytest.mark.parametrize(
    "form",
    "a.npy fortran raw chain dropped transposed a.gz a.csv a.npz a.edf a.h5 a.wav a.flac".split(),
)
def test_every_format_gives_what_numpy_does(form):
    given = write(form)
    assert_array_equal(convert(*given, "--rows", "1234:5678"), TABLE[1234:5678])
    assert_array_equal(convert(*given, "--rows", "17::2001"), TABLE[17::2001])
    part = convert(*given, "--rows", "1:99999:7", "--columns", "5,0:3:2,3-4")
    assert_array_equal(part, TABLE[1::7, [5, 0, 2, 3, 4]])


def test_a_dropped_column_keeps_its_number():
    given = (*write("a.npy"), "--drop", 1, "--columns")
    assert_array_equal(convert(*given, "5,0-2"), TABLE[:, [5, 0, 2]])
    assert "was dropped" in refused("convert", *given, 1, "-o", "-", status=2)


def test_negative_rows_count_from_a_known_end():
    assert_array_equal(convert(*write("a.npy"), "--rows", "-50:-8:3"), TABLE[-50:-8:3])
    assert "not known" in refused("convert", *write("a.csv"), "--rows", "-5:", "-o", "-", status=2)
    assert "none of the 9000" in refused("convert", "a.csv", "--rows", "9000:", "-o", "-")


def test_names_choose_columns_and_labels_follow_their_rows():
    names = ["a", "b-c", "d,e", "0", "f", "g"]
    frame = pd.DataFrame(TABLE, [f"row{row}" for row in range(len(TABLE))], names)
    frame.rename_axis("id").to_csv("a.csv")
    retino("convert", "a.csv", "--rows", "5::11", "--columns", "g,b-c,0,2", "-o", "b.csv")
    assert pd.read_csv("b.csv", index_col=0).equals(frame.iloc[5::11, [5, 1, 3, 2]].astype("i8"))
    assert_array_equal(convert("a.csv", "--columns", "d,e"), TABLE[:, [2]])


@pytest.mark.parametrize(
    ("option", "value", "status", "words"),
    [
        ("--rows", "5", 2, "START:STOP"),
        ("--rows", "1:9:0", 2, "step of 1 or more"),
        ("--rows", "1:2:3:4", 2, "START:STOP"),
        ("--rows", "1:2s", 2, "START:STOP"),
        ("--rows", "9" * 30 + ":", 1, "none of the 9000 rows"),
        ("--columns", "0-6", 1, "from 0 to 5"),
        ("--columns", "4-2", 2, "is empty"),
        ("--columns", "1,0:3", 2, "column 1 twice"),
        ("--columns", "1,,2", 1, "no column"),
        ("--columns", "Cz", 1, "'Cz'"),
    ],
)
def test_a_bad_choice_is_refused(option, value, status, words):
    assert words in refused("convert", *write("a.npy"), option, value, "-o", "-", status=status)


def test_a_bad_value_is_named_by_its_place_in_the_file():
    table = TABLE.astype(float)
    table[130, 4] = np.inf
    np.save("a.npy", table)
    part = ["--rows", "100::3", "--columns", "2-5"]
    assert "row 130, column 4," in refused("correlate", "a.npy", *part, "-o", "out.npy")
    assert "row 130, column 4," in refused("fit", "a.npy", *part, "-o", "m.retino")


def test_a_step_lowers_the_sample_rate():
    fit = ["fit", *write("a.edf"), "--drop", 0, "--band-high", 40, "-o", "m.retino"]
    retino(*fit, "--rows", "100:")
    assert "which is 25 Hz" in refused(*fit, "--rows", "::2", status=2)


def test_a_spectrogram_of_a_part():
    soundfile.write("all.wav", np.tile(TABLE, (3, 1)), 22050)
    soundfile.write("part.wav", np.tile(TABLE, (3, 1))[777:, 2:4], 22050)
    retino("spectrogram", "all.wav", "--rows", "777:", "--columns", "2-3", "-o", "a.npy")
    retino("spectrogram", "part.wav", "-o", "b.npy")
    assert_array_equal(np.load("a.npy"), np.load("b.npy"))


def write_places(path, columns, first=0):
    lines = [f"{column - first},{column // 8},{column % 8}\n" for column in columns]
    Path(path).write_text("column,row,col\n" + "".join(lines))


def test_a_map_and_its_faults_keep_the_files_numbers():
    table = smooth_fields(2000, 8, 8)
    table[:, [27, 52]] = table[:, [52, 27]]
    np.save("a.npy", table)
    write_places("map.csv", range(64))
    check = ["check", "a.npy", "--columns", "16-63", "--map"]
    done = retino(*check, "map.csv", "--json", "-o", "fixed.csv", "--kilosort", "k.json", status=3)
    assert [fault["columns"] for fault in json.loads(done.stdout)["faults"]] == [[27, 52]]
    assert "columns 27, 52" in retino(*check, "map.csv", status=3).stdout
    retino(*check, "fixed.csv")
    probe = json.loads(Path("k.json").read_text())
    assert (probe["n_chan"], probe["chanMap"]) == (64, list(range(16, 64)))
    write_places("afresh.csv", range(16, 64), first=16)
    assert "may count among the 48" in refused(*check, "afresh.csv")


def test_anchors_and_truths_keep_the_files_numbers():
    np.save("a.npy", smooth_fields(2000, 8, 8))
    write_places("anchors.csv", [60, 3, 9, 38])
    write_places("truth.csv", range(64))
    chosen = [*range(24, 48), *range(24)]
    part = ["--columns", "24-47,0-23", "--shape", "6x8"]
    retino("fit", "a.npy", *part, "--anchors", "anchors.csv", "-o", "m.retino")
    model = read_model("m.retino")
    assert model["input_column"].tolist() == chosen
    assert_array_equal(model["cells"], np.column_stack(np.divmod(chosen, 8)))
    score = json.loads(retino("score", "m.retino", "--truth", "truth.csv", "--json").stdout)
    assert (score["columns"], score["exact"]) == (48, 1)
