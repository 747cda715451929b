"""Maps that predict, grow and are taken apart, in Python."""

from collections import Counter

import numpy as np
import pytest
import retino
from sklearn.datasets import load_digits

DIGITS, NUMBERS = load_digits(return_X_y=True)


@pytest.mark.parametrize("supervision", [0, 0.2])
def test_a_classifier_keeps_its_classes_and_survives_a_file(supervision):
    names = np.array(["", "NA", *"10 9 b a c d e f".split()])[NUMBERS]
    som = retino.SOMClassifier((14, 14), supervision=supervision).fit(DIGITS[::2], names[::2])
    assert som.score(DIGITS[1::2], names[1::2]) > 0.92
    for unit, counts in som.labels_by_unit(DIGITS[::2], names[::2]).items():
        assert counts[som.unit_labels_[unit]] == max(counts.values())
    som.fit(DIGITS, NUMBERS).save("map.retino")
    loaded = retino.load("map.retino")
    np.testing.assert_array_equal(loaded.predict(DIGITS), som.predict(DIGITS), strict=True)


def test_a_regressor_gives_each_unit_the_mean_of_its_rows():
    targets = np.column_stack([NUMBERS, DIGITS.sum(1)])
    som = retino.SOMRegressor((6, 7)).fit(DIGITS, targets)
    for unit, rows in som.rows_by_unit(DIGITS).items():
        np.testing.assert_allclose(som.unit_values_[unit], targets[rows].mean(0))
        np.testing.assert_allclose(som.predict(DIGITS[rows[:1]])[0], targets[rows].mean(0))


def test_the_units_rows_clusters_and_places():
    som = retino.SOM((4, 5), hex=True, n_clusters=3)
    units = som.fit_predict(DIGITS)
    sizes = {row * 5 + col: len(rows) for (row, col), rows in som.rows_by_unit(DIGITS).items()}
    assert sizes == Counter(units.tolist())
    np.testing.assert_array_equal(som.clusters(DIGITS), som.unit_clusters_.ravel()[units])
    np.testing.assert_allclose(som.unit_coordinates_[1, 2], [2.5, np.sqrt(0.75)])
    again = retino.SOM(init=som.codebook_, epochs=0, hex=True).fit(DIGITS)
    np.testing.assert_array_equal(again.predict(DIGITS), units)


@pytest.mark.parametrize("batches", [4, 60])
def test_batches_give_nearly_the_map_of_the_whole(batches):
    whole, som = retino.SOM((8, 8)).fit(DIGITS), retino.SOM((8, 8))
    for batch in np.array_split(np.random.default_rng(0).permutation(DIGITS), batches):
        som.partial_fit(batch)
    assert som.hits_.sum() == len(DIGITS)
    assert som.distances(DIGITS).mean() < 1.06 * whole.quantization_error_
