"""Bands, whitening and logarithms, chosen by the fit or forced."""

import numpy as np
import pytest
from helpers import (
    exact_columns,
    fit,
    peak_kib,
    read_model,
    refused,
    retino,
    save_places,
    seen_at,
    shuffled,
    smooth_fields,
)
from scipy.signal import butter, sosfiltfilt

SITES = np.argwhere(np.ones((6, 7))) + np.random.default_rng(0).uniform(-0.4, 0.4, (42, 2))


def in_band(table, low, high):
    passed = sosfiltfilt(butter(6, [low, high], "band", fs=1, output="sos"), table, axis=0)
    return passed / passed.std()


def buried(local):
    """The signal lies from 0.01 to 0.05 cycles per row, between drift and louder far sources."""
    random = np.random.default_rng(1)
    rows, columns = local.shape
    far = in_band(random.normal(size=(rows, 20)), 0.12, 0.45) @ random.normal(size=(20, columns))
    hum = np.sin(0.2 * np.arange(rows)[:, None] + random.uniform(0, 6, columns))
    drift = np.linspace(0, 1, rows)[:, None] * random.normal(size=columns)
    return in_band(local, 0.01, 0.05) + 3 * far + 5 * hum + 20 * drift


def test_a_buried_signal_is_found_on_sites_and_its_band_is_named():
    order = np.random.default_rng(0).permutation(42)
    table = buried(seen_at(SITES, 5000))[:, order]
    save_places("sites.csv", SITES)
    plain = fit(table, "--sites", "sites.csv", "--views", "off")
    assert (plain["site"] == order).mean() < 0.5
    assert plain["view"] == "plain values"
    model = fit(table, "--sites", "sites.csv", "--rate", 1000)
    np.testing.assert_array_equal(model["site"], order)
    # These two bands hold the signal, and neither the drift nor the far sources.
    assert model["view"].startswith(("2.8–22.1 Hz", "7.8–62.5 Hz"))  # noqa: RUF001
    assert model["view"] in model["stdout"]
    assert model["stderr"] == ""


def test_a_buried_lattice_is_found_whatever_the_threads_and_the_order():
    table, truth = shuffled(buried(smooth_fields(5000, 8, 8)), (8, 8))
    model = fit(table, "--shape", "8x8")
    assert exact_columns(model["cells"], truth).all()
    assert "cycles per row" in model["view"]
    again = fit(table[:, ::-1], "--shape", "8x8", "--threads", 1)
    np.testing.assert_array_equal(again["cells"][::-1], model["cells"])


def test_logarithms_save_a_skewed_table():
    fields = smooth_fields(600, 12, 12)
    table, truth = shuffled(np.exp(4 * fields / fields.std()), (12, 12))
    model = fit(table, "--shape", "12x12")
    assert model["view"].startswith("logarithms")
    assert exact_columns(model["cells"], truth).all()


@pytest.mark.parametrize(
    ("options", "name"),
    [
        (("--band-low", 10, "--band-high", 50, "--rate", 1000), "10–50 Hz"),  # noqa: RUF001
        (("--band-high", 0.06, "--whiten", 0.3), "0–0.06 cycles per row, partly whitened"),  # noqa: RUF001
    ],
)
@pytest.mark.parametrize("shape", ["8x8", "free"])
def test_a_view_can_be_forced(options, name, shape):
    table, truth = shuffled(buried(smooth_fields(5000, 8, 8)), (8, 8))
    is_dead = (truth == 3).all(1)
    table[:, is_dead] = 2
    model = fit(table, "--shape", shape, *options)
    assert model["view"] == name
    assert model["status"].tolist() == is_dead.tolist()
    np.testing.assert_allclose(model["mean"], table.mean(0), atol=1e-9)
    if shape != "free":
        assert exact_columns(model["cells"], truth).all()


def test_a_clean_table_and_noise_keep_their_plain_values():
    assert fit(smooth_fields(500, 6, 6))["view"] == "plain values"
    walks = np.random.default_rng(0).normal(size=(3000, 64)).cumsum(0)
    model = fit(walks)
    assert (model["view"], model["structure"]) == ("plain values", "none")


def test_a_pipe_of_unknown_length_is_sampled_over_all_of_it():
    """Only the second half has any signal."""
    table, truth = shuffled(smooth_fields(80000, 4, 4), (4, 4))
    table[:40000] = np.random.default_rng(0).normal(0, 0.3, (40000, 16))
    np.save("table.npy", table)
    text = retino("convert", "table.npy", "-o", "-").stdout
    retino("fit", "-", "-o", "model.retino", "--shape", "4x4", "--band-low", 0.01, input=text)
    assert exact_columns(read_model("model.retino")["cells"], truth).all()


@pytest.mark.heavy
def test_memory_is_flat_in_the_rows():
    peaks = []
    for repeats in (10, 40):
        np.save("table.npy", np.tile(buried(smooth_fields(5000, 8, 8)).astype("f4"), (repeats, 1)))
        peaks.append(peak_kib("fit", "table.npy", "-o", "model.retino", "--shape", "8x8"))
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--band-low", 8, "--band-high", 60), "give the --rate"),
        (("--band-high", 600, "--rate", 1000), "half the sample rate, which is 500 Hz"),
        (("--band-low", 0.2, "--band-high", 0.1), "--band-low must lie under"),
        (("--band-high", 0.001), "too few to correlate"),
    ],
)
def test_a_band_that_cannot_be_had_is_refused(options, message):
    np.save("table.npy", smooth_fields(300, 4, 4))
    assert message in refused("fit", "table.npy", "-o", "model.retino", *options, status=2)
