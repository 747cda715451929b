"""Sound and spectrograms, against SciPy."""

import numpy as np
import pytest
import soundfile
from helpers import convert, refused, retino
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import get_window

SAMPLES = np.random.default_rng(0).integers(-9000, 9000, (40000, 2), "i2")


def spectrograms(*arguments):
    retino("spectrogram", *arguments, "-o", "examples.npy")
    return np.load("examples.npy")


@pytest.mark.parametrize("path", ["a.wav", "a.au", "a.flac"])
def test_the_papers_spectrogram(path):
    soundfile.write(path, SAMPLES, 22050)
    assert_array_equal(convert(path), SAMPLES)
    windows = np.lib.stride_tricks.sliding_window_view(SAMPLES.mean(1), 1024)[::256]
    sizes = np.abs(np.fft.rfft(windows * get_window("hann", 1024)))[:150, :30]
    expected = sizes.reshape(5, 30, 30).transpose(0, 2, 1)
    assert_allclose(spectrograms(path), expected, atol=1e-5 * expected.max())
    assert_allclose(spectrograms(path, "--log"), np.log1p(expected), atol=1e-3)


@pytest.mark.parametrize(("path", "rate"), [("a.ogg", 22050), ("a.wav", 44100), ("a.wav", 48000)])
def test_a_tone_lands_in_the_same_bin_at_any_rate(path, rate):
    soundfile.write(path, np.sin(np.arange(rate) * 2 * np.pi * 430.7 / rate) / 2, rate)
    examples = spectrograms(path)
    assert examples.shape == (2, 30, 30)
    assert (examples.argmax(1) == 20).all()


def test_too_little_sound_is_an_error():
    soundfile.write("a.wav", SAMPLES[:500], 22050)
    assert "a.wav" in refused("spectrogram", "a.wav", "-o", "out.npy")


@pytest.mark.parametrize(
    ("path", "endian"), [("a.wav", "BIG"), ("a.au", "LITTLE"), ("a.aiff", None)]
)
def test_either_byte_order_is_read(path, endian):
    samples = np.int16([[1, -2], [300, 4]])
    soundfile.write(path, samples, 8000, endian=endian)
    np.testing.assert_array_equal(convert(path), samples)


def test_a_flac_file_need_not_give_its_length():
    samples = np.random.default_rng(0).integers(-99, 99, (5000, 2), np.int16)
    soundfile.write("a.flac", samples, 8000)
    with open("a.flac", "r+b") as file:
        file.seek(22)  # the low 32 bits of the count of samples
        file.write(bytes(4))
    np.testing.assert_array_equal(convert("a.flac"), samples)
