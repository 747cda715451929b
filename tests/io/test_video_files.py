"""Video in and out, against ffmpeg's own decoding."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import exact_columns, read_model, retino, seen_at
from PIL import Image


def ffmpeg(*arguments, given=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def encode(frames, path, *options):
    pixels = {(3, 1): "gray", (3, 2): "gray16le", (4, 1): "rgb24", (4, 2): "rgb48le"}
    source = ("-f", "rawvideo", "-pix_fmt", pixels[frames.ndim, frames.itemsize], "-r", 30)
    size = f"{frames.shape[2]}x{frames.shape[1]}"
    ffmpeg(*source, "-s", size, "-i", "-", *options, f"file:{path}", given=frames.tobytes())


def convert(*inputs):
    retino("convert", *inputs, "-o", "read.npy")
    return np.load("read.npy")


def noise(*shape, dtype=np.uint8):
    return np.random.default_rng(0).integers(np.iinfo(dtype).max, size=shape, dtype=dtype)


KINDS = [(shape, dtype) for shape in ((9, 7, 11), (9, 7, 11, 3)) for dtype in (np.uint8, np.uint16)]


@pytest.mark.parametrize(("shape", "dtype"), KINDS)
def test_lossless_frames_are_read_as_they_were(shape, dtype):
    frames = noise(*shape, dtype=dtype)
    encode(frames, "clip.mkv", "-c:v", "ffv1")
    read = convert("clip.mkv")
    assert read.dtype == dtype and np.array_equal(read, frames)
    twice = np.concatenate([frames, frames])
    assert np.array_equal(convert("clip.mkv", "clip.mkv", "--rows", "2:16:3"), twice[2:16:3])


@pytest.mark.parametrize("extension", ["mkv", "AVI"])
@pytest.mark.parametrize(("shape", "dtype"), KINDS)
def test_written_frames_keep_every_value(shape, dtype, extension):
    frames = noise(*shape, dtype=dtype)
    np.save("frames.npy", frames)
    retino("convert", "frames.npy", "-o", f"out.{extension}")
    assert np.array_equal(convert(f"out.{extension}"), frames)


@pytest.mark.parametrize("extension", "mp4 mov webm avi mpg ts flv y4m gif h264 wmv ogv".split())
def test_each_container_is_read_as_ffmpeg_reads_it(extension):
    encode(noise(12, 16, 32, 3), f"clip.{extension}", "-pix_fmt", "yuv420p")
    decoded = ffmpeg(
        *f"-i clip.{extension} -fps_mode passthrough -f rawvideo -pix_fmt rgb24 -".split()
    )
    read = convert(f"clip.{extension}")
    assert read.shape == (12, 16, 32, 3) and read.tobytes() == decoded


def test_frames_at_uneven_times_come_once_each():
    frames = noise(10, 8, 8)
    encode(frames, "clip.mkv", "-c:v", "ffv1", "-vf", "setpts=N*N/TB/10", "-fps_mode", "vfr")
    assert np.array_equal(convert("clip.mkv"), frames)


@pytest.mark.parametrize("name", ["-i.mkv", "concat:a b; $(x).mkv", "100%d é.mkv"])
def test_a_name_is_only_a_name(name):
    frames = noise(3, 8, 8)
    np.save("frames.npy", frames)
    retino("convert", "frames.npy", f"--output={name}")
    assert np.array_equal(convert(f"./{name}"), frames)
    if not name.startswith("-"):
        assert np.array_equal(convert(name), frames)


def scrambled_scene(colours):
    scene = seen_at(np.argwhere(np.ones((12, 16))) / 2, 400)
    order = np.random.default_rng(0).permutation(192)
    values = (128 + 35 * scene / scene.std())[:, :, None] * colours
    frames = values.clip(0, 255).astype(np.uint8)[:, order].reshape(400, 12, 16, -1)
    return np.squeeze(frames), np.argwhere(np.ones((12, 16)))[order]


@pytest.mark.parametrize("colours", [[1], [1, 0.8, 0.5]])
@pytest.mark.parametrize("options", [(), ("--shape", "12x16")])
def test_a_scrambled_video_is_fitted_and_rebuilt(colours, options):
    frames, truth = scrambled_scene(colours)
    encode(frames, "scrambled.mkv", "-c:v", "ffv1")
    assert "warning" not in retino("fit", "scrambled.mkv", "-o", "m.retino", *options).stderr
    cells = read_model("m.retino")["cells"][:: len(colours)]
    assert exact_columns(cells, truth).all()
    retino("apply", "m.retino", "scrambled.mkv", "-o", "rebuilt.mkv")
    rebuilt = convert("rebuilt.mkv")[:, cells[:, 0], cells[:, 1]]
    assert np.array_equal(rebuilt.reshape(frames.shape), frames)
    done = retino("apply", "m.retino", "scrambled.mkv", "-o", "rebuilt.mp4")
    assert "loss" in done.stderr and convert("rebuilt.mp4").shape == (400, 12, 16, 3)
    rate = "ffprobe -v error -show_entries stream=avg_frame_rate -of csv=p=0 rebuilt.mp4"
    assert subprocess.check_output(rate.split(), text=True).strip() == "30/1"


def test_a_lossy_codec_is_warned_of():
    encode(scrambled_scene([1])[0], "lossy.mp4", "-pix_fmt", "yuv420p")
    done = retino("fit", "lossy.mp4", "-o", "m.retino", "--effort", "quick", "--rows", "1:")
    assert "compressed with loss (h264, yuv420p)" in done.stderr


def test_without_ffmpeg_the_message_says_how_to_get_it(monkeypatch):
    encode(noise(3, 8, 8), "clip.mkv")
    np.save("frames.npy", noise(3, 8, 8))
    monkeypatch.setenv("PATH", str(Path("nothing").resolve()))
    for given, output in (("clip.mkv", "out.npy"), ("frames.npy", "out.mkv")):
        assert "apt install ffmpeg" in retino("convert", given, "-o", output, status=1).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["clip.mkv", "frames.npy"]


def test_damage_is_named():
    encode(noise(40, 32, 32), "whole.mp4")
    encode(noise(40, 32, 32), "whole.mkv", "-c:v", "ffv1")
    for extension in ("mp4", "mkv"):
        data = Path(f"whole.{extension}").read_bytes()
        Path(f"cut.{extension}").write_bytes(data[: len(data) // 2])
    assert "cut.mp4" in retino("convert", "cut.mp4", "-o", "out.npy", status=1).stderr
    assert (
        "cut.mkv may be damaged or cut short" in retino("convert", "cut.mkv", "-o", "o.npy").stderr
    )
    ffmpeg("-f", "lavfi", "-i", "sine=duration=0.1", "sound.m4a")
    assert "holds no video" in retino("convert", "sound.m4a", "-o", "out.npy", status=1).stderr


def test_a_video_replaces_neither_its_input_nor_another_kind_of_file():
    encode(noise(3, 8, 8), "clip.mkv", "-c:v", "ffv1")
    shutil.copy("clip.mkv", "before.mkv")
    Path("notes.mkv").write_text("a,b\n1,2\n")
    for output in ("clip.mkv", "notes.mkv"):
        assert output in retino("convert", "clip.mkv", "-o", output, status=1).stderr
    assert Path("clip.mkv").read_bytes() == Path("before.mkv").read_bytes()
    assert Path("notes.mkv").read_text() == "a,b\n1,2\n"
    retino("convert", "clip.mkv", "-o", "before.mkv")


def test_the_demo_takes_a_clip():
    scene = seen_at(np.argwhere(np.ones((18, 24))) / 2, 300).reshape(300, 18, 24)
    encode(
        (128 + 35 * scene / scene.std()).clip(0, 255).astype(np.uint8), "clip.mkv", "-c:v", "ffv1"
    )
    assert "100.0% of pixels" in retino("demo", "clip.mkv", "-o", "shown.png").stdout
    with Image.open("shown.png") as picture:
        assert picture.width > picture.height / 2
    np.save("table.npy", noise(20, 30))
    assert "no clip" in retino("demo", "table.npy", status=1).stderr
