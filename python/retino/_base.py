"""What all the estimators share."""

import os
from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from ._figures import Figure, Report, draw_anywhere
from ._library import Array
from ._model import FilePath, Model
from ._table import Table
from ._work import run


def seed_of(random_state: Any) -> int:
    """None is the command's default seed, so a fit repeats unless asked otherwise."""
    if random_state is None or isinstance(random_state, Integral):
        return int(random_state or 0)
    return int(check_random_state(random_state).randint(2**31))


class Estimator(TransformerMixin, BaseEstimator):
    model_: Model
    n_jobs: int | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _set_columns(self, count: int, names: list[str] | None) -> None:
        self.n_features_in_ = count
        if names:
            self.feature_names_in_ = np.array(names, object)

    def _adopt(self, model: Model) -> Self:
        """Sets the fitted attributes."""
        self._forget()
        self.model_ = model
        self._set_columns(model.facts["columns"], model.column_names())
        return self

    def _check_width(self, table: Table) -> None:
        is_matched_by_name = table.names and hasattr(self, "feature_names_in_")
        if table.columns != self.n_features_in_ and not is_matched_by_name:
            raise ValueError(
                f"X has {table.columns} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )

    def _apply(self, data: Any, options: Mapping[str, object] | None = None) -> Array:
        check_is_fitted(self)
        table = Table.of(data, least_rows=0)
        self._check_width(table)
        return self.model_.apply(table, options or {}, self.n_jobs)

    def save(self, path: FilePath) -> None:
        """Writes a model file, which `retino.load` and the command read."""
        check_is_fitted(self)
        model = self.model_
        run(lambda context: context.call("model_save", model.handle, os.fsencode(path)))

    def plot(
        self,
        path: FilePath | None = None,
        *,
        figure: str | None = None,
        data: Any = None,
        truth: Any = None,
        color: Any = None,
    ) -> Figure:
        """Draws the main figure, or the one named, and writes it to a .png or .svg `path`.

        `data` gives rows to show, `truth` a layout's true places (an array like `cells_`, or a
        file), and `color` one value per row of an embedding.
        """
        check_is_fitted(self)
        suffix = ".png" if path is None else os.path.splitext(path)[1].lower()
        if suffix not in (".png", ".svg"):
            raise ValueError(f"a figure is a .png or .svg file, not {path!s}")
        content = draw_anywhere(self.model_, path, suffix, data, truth, color, figure)
        return Figure(content, suffix == ".svg")

    def report(
        self,
        path: FilePath | None = None,
        *,
        data: Any = None,
        truth: Any = None,
        color: Any = None,
    ) -> Report:
        """Makes the page with every figure, and writes it to an .html `path`. See `plot`."""
        check_is_fitted(self)
        if path is not None and os.path.splitext(path)[1].lower() != ".html":
            raise ValueError(f"a report is an .html file, not {path!s}")
        return Report(draw_anywhere(self.model_, path, ".html", data, truth, color, None).decode())
