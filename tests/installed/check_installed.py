"""check_installed.py FOLDER NAME COMMAND... tries an installed retino on write_inputs.py's files.

It runs under the Python that retino is installed in, and needs nothing else. It leaves its models
in FOLDER/models/NAME, and opens those that other installations have left.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import retino
from numpy.testing import assert_allclose, assert_array_equal

FOLDER, NAME, COMMAND = Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3:]
MODELS = FOLDER / "models" / NAME
SHUFFLED, TABLE = np.load(FOLDER / "shuffled.npy"), np.load(FOLDER / "table.npy")


def run(*arguments, status=0, given=b""):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, input=given)
    assert done.returncode == status, (arguments, done.returncode, done.stderr)
    return done


def converted(*arguments):
    run("convert", *arguments, "-o", "wynik ł.npy")
    return np.load("wynik ł.npy")


def check_the_main_job():
    shutil.copy(FOLDER / "shuffled.npy", "表 1.npy")
    run("fit", "表 1.npy", "-o", "модель.retino", "--shape", "8x12", "--plot", "图.png")
    run("apply", "модель.retino", "表 1.npy", "-o", "εικόνες.npy")
    images = np.load("εικόνες.npy")
    truth = SHUFFLED[:, np.argsort(np.load(FOLDER / "order.npy"))].reshape(-1, 8, 12)
    assert any(np.array_equal(images, truth[:, ::y, ::x]) for y in (1, -1) for x in (1, -1))
    layout = retino.GridLayout((8, 12)).fit(SHUFFLED)
    assert_array_equal(layout.cells_, retino.load("модель.retino").cells_)
    assert_array_equal(layout.transform(SHUFFLED), images)
    layout.plot("图.svg")
    assert Path("图.png").read_bytes().startswith(b"\x89PNG") and Path("图.svg").stat().st_size
    shutil.copy("модель.retino", MODELS / "layout.retino")


def check_the_other_jobs():
    run("embed", "表 1.npy", "-o", "e.csv", "--method", "lle", "--model", MODELS / "lle.retino")
    run("som", "表 1.npy", "-o", MODELS / "som.retino", "--epochs", 2)
    run("report", MODELS / "som.retino", "-o", "页.html", "--data", "表 1.npy")
    assert b"</html>" in Path("页.html").read_bytes()
    places = np.column_stack([np.arange(96), *np.divmod(np.load(FOLDER / "order.npy"), 12)])
    np.savetxt("map.csv", places, "%d", ",", header="column,x,y", comments="")
    run("check", "表 1.npy", "--map", "map.csv")
    run("apply", "модель.retino", "表 1.npy", "--rows", ":3", "-o", "图 片" + os.sep)
    assert_array_equal(converted("图 片"), np.load("εικόνες.npy")[:3])


def check_every_format():
    for path in shutil.copytree(FOLDER / "formats", Path("格式 ü")).iterdir():
        options = ["--encoding", path.stem] if path.stem == "utf-16" else []
        assert_array_equal(converted(path, *options).reshape(TABLE.shape), TABLE, str(path))
    shutil.copytree(FOLDER / "lossy", "格式 ü", dirs_exist_ok=True)
    assert_allclose(converted("格式 ü/grey.jpg"), 100, atol=1)
    tone = 0.5 * np.sin(np.arange(22050) / 9)
    assert_allclose(converted("格式 ü/tone.ogg").ravel(), tone, atol=0.1)
    run("spectrogram", "格式 ü/tone.ogg", "-o", "spectra.npy")
    shutil.copy(FOLDER / "fixtures/cells-csr.h5ad", "细胞.h5ad")
    run("embed", "细胞.h5ad", "-o", "细胞 2.h5ad", "--method", "mds")
    assert converted("细胞 2.h5ad", "--key", "obsm/X_mds").shape[1] == 2


def check_the_standard_streams():
    awkward = np.array([[10, 13, 26], [13, 10, 0]], np.uint8)  # which text mode would change
    np.save("awkward.npy", awkward)
    printed = run("convert", "-", "-o", "-", given=Path("awkward.npy").read_bytes()).stdout
    assert printed.endswith(b"10,13,26\n13,10,0\n") and b"\r" not in printed
    assert (
        run("som", "表 1.npy", "-o", "-", "--epochs", 2).stdout
        == (MODELS / "som.retino").read_bytes()
    )
    assert "нет.csv".encode() in run("convert", "нет.csv", "-o", "a.npy", status=1).stderr


def check_that_an_input_is_never_overwritten():
    said = run("convert", "表 1.npy", "-o", Path("表 1.npy").resolve(), status=1).stderr
    assert b"would overwrite" in said


def check_a_file_over_4_gb():
    rows = 5 * 2**30 // 6
    with open("large.npy", "wb") as file:
        header = {"descr": "|u1", "fortran_order": False, "shape": (rows + len(TABLE), 6)}
        np.lib.format.write_array_header_1_0(file, header)
        file.seek(6 * rows, os.SEEK_CUR)
        file.write(TABLE.tobytes())
    assert_array_equal(converted("large.npy", "--rows", f"{rows}:"), TABLE)
    os.remove("large.npy")


def check_the_models_of_all_installations():
    own_cells = retino.load(MODELS / "layout.retino").cells_
    for kind in "layout", "lle", "som":
        run("apply", MODELS / f"{kind}.retino", "表 1.npy", "-o", MODELS / f"{kind}.npy")
    for other in MODELS.parent.iterdir():
        assert_array_equal(retino.load(other / "layout.retino").cells_, own_cells)
        for kind, tolerance in ("layout", 0), ("lle", 1e-9), ("som", 1e-9):
            run("apply", other / f"{kind}.retino", "表 1.npy", "-o", "again.npy")
            assert_allclose(np.load("again.npy"), np.load(other / f"{kind}.npy"), 0, tolerance)


assert "site-packages" in retino.__file__
MODELS.mkdir(parents=True, exist_ok=True)
with tempfile.TemporaryDirectory(prefix="проба 试 ") as work:
    os.chdir(work)
    try:
        for name, check in list(globals().items()):
            if name.startswith("check_"):
                check()
    finally:
        os.chdir(FOLDER)
others = sorted(each.name for each in MODELS.parent.iterdir())
print(f"{NAME}: all checks passed, with the models of {', '.join(others)}")
