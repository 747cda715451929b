"""write_inputs.py FOLDER writes one table in each format, with other libraries than retino's."""

import gzip
import shutil
import sys
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import soundfile
import tifffile
from PIL import Image
from scipy.io import savemat
from scipy.ndimage import gaussian_filter

folder = Path(sys.argv[1])
(formats := folder / "formats").mkdir(parents=True)
dice = np.random.default_rng(0)
noise = gaussian_filter(dice.normal(size=(600, 14, 18)), (0, 0.8, 0.8))[:, 3:-3, 3:-3]
pictures = np.clip(128 + 80 * noise, 0, 255).astype(np.uint8)
order = dice.permutation(96)
np.save(folder / "shuffled.npy", pictures.reshape(600, 96)[:, order])
np.save(folder / "order.npy", order)

table = pictures[:5, :2, :3].reshape(5, 6)
np.save(folder / "table.npy", table)
np.savez_compressed(formats / "table.npz", table)
lines = [",".join(map(str, row)) + "\r\n" for row in ("abcdeé", *table)]
(formats / "windows.csv").write_bytes("".join(lines).encode("utf-8-sig"))
(formats / "utf-16.csv").write_bytes("".join(lines).encode("utf-16"))
(formats / "table.csv.gz").write_bytes(gzip.compress("".join(lines).encode()))
savemat(formats / "table.mat", {"X": table}, do_compression=True)
for packing in "gzip", "lzf", "szip":
    with h5py.File(formats / f"{packing}.h5", "w") as file:
        file.create_dataset("x", data=table, compression=packing)
book = openpyxl.Workbook()
for row in table.tolist():
    book.active.append(row)
book.save(formats / "table.xlsx")
frames = table.reshape(5, 2, 3)
tifffile.imwrite(formats / "stack.tif", frames, photometric="minisblack", compression="zlib")
(formats / "pictures").mkdir()
for number, frame in zip((1, 2, 9, 10, 11), frames, strict=True):
    Image.fromarray(frame).save(formats / f"pictures/frame{number}.png")
for name in "sound.wav", "sound.flac":
    soundfile.write(formats / name, table.astype(np.int16), 8000)

(lossy := folder / "lossy").mkdir()
Image.new("L", (8, 8), 100).save(lossy / "grey.jpg")
soundfile.write(lossy / "tone.ogg", 0.5 * np.sin(np.arange(22050) / 9), 22050)
shutil.copytree(Path(__file__).parents[1] / "fixtures", folder / "fixtures")
