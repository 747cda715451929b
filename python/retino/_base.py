"""What all the estimators share."""

import inspect
import os
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral, Number
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from ._figures import Figure, Report, Shown, draw_anywhere, draw_on_axes
from ._labels import is_anndata
from ._library import Array
from ._model import FilePath, Model
from ._plain import UnsavableError, dumps, to_plain
from ._table import Table
from ._work import warn

STATE = "estimator"  # the model's array with what only Python needs


def seed_of(random_state: Any) -> int:
    """None is the command's default seed, so a fit repeats unless asked otherwise."""
    if random_state is None or isinstance(random_state, Integral):
        return int(random_state or 0)
    return int(check_random_state(random_state).randint(2**31))


def _is_same(old: Any, new: Any) -> bool:
    if isinstance(old, tuple | list) and isinstance(new, tuple | list):
        return len(old) == len(new) and all(map(_is_same, old, new))
    if old is new:
        return True
    if isinstance(old, str | Number) and isinstance(new, str | Number):
        return old == new
    return False


def _can_save(value: Any) -> bool:
    try:
        to_plain(value)
    except UnsavableError:
        return False
    return True


class Estimator(TransformerMixin, BaseEstimator):
    model_: Model
    n_jobs: int | None
    missing: Any
    keep: Any
    _keys_: list[object] | None
    # Fitted attributes that the library's model does not give.
    _saved: ClassVar[tuple[str, ...]] = ("_keys_", "_clocks_")
    _used_after_fit: ClassVar[set[str]] = {"n_jobs", "memory", "verbose"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A stored pickle may lack some of the parameters."""
        known = inspect.signature(type(self)).parameters.values()
        defaults = {each.name: each.default for each in known if each.default is not each.empty}
        super().__setstate__(defaults | state)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    def _from_cells(self, X: Any) -> Any:
        """The part of an AnnData that `use_rep` or `layer` names."""
        use_rep, layer = getattr(self, "use_rep", None), getattr(self, "layer", None)
        if not is_anndata(X) or not (use_rep or layer):
            return X
        return Table.of(X, 0, with_index=True, layer=layer, use_rep=use_rep)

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
        self._fitted_with_ = self.get_params(deep=False)
        self._set_columns(model.facts["columns"], model.column_names())
        return self

    def _warn_of_changes(self) -> None:
        changed = [
            name
            for name, value in vars(self).get("_fitted_with_", {}).items()
            if name not in self._used_after_fit and not _is_same(value, getattr(self, name))
        ]
        if changed:
            warn(f"{', '.join(changed)} changed after the fit, and will count only from the next")

    def _check_width(self, table: Table) -> None:
        is_matched_by_name = table.names and hasattr(self, "feature_names_in_")
        if table.columns != self.n_features_in_ and not is_matched_by_name:
            raise ValueError(
                f"X has {table.columns} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )

    def _adopt_fit(self, model: Model, keys: list[object] | None, clocks: Any = ()) -> Self:
        """A data frame's numbered columns give the model their numbers for names, so that the
        command matches them too."""
        self._adopt(model.with_names(keys) if keys else model)
        return self._restore({"_keys_": keys, "_clocks_": list(clocks)})

    def _restore(self, state: Mapping[str, Any]) -> Self:
        """Sets the attributes of `_saved`."""
        self.__dict__.update(state)
        if state.get("_keys_"):
            self.__dict__.pop("feature_names_in_", None)
        return self

    def _order_of(self, keys: Any, names: list[str] | None = None) -> list[int] | None:
        """Where the fitted columns are among a data frame's, if either had numbers for names. None
        where they are in order, or the library matches them."""
        own = vars(self).get("_keys_")
        fitted = [*map(str, own or getattr(self, "feature_names_in_", ()))]
        given = [*map(str, keys or (own and names) or ())]
        plain = [*map(str, range(self.n_features_in_))]
        if not given or given == fitted or len(given) != len(plain):
            return None
        place_of = {key: place for place, key in enumerate(given)}
        if len(place_of) == len(given) and place_of.keys() == set(fitted):
            if given == plain:
                warn("the columns were matched by their numbers; an array is taken as it is")
            return [place_of[key] for key in fitted]
        if given != plain and fitted not in ([], plain):
            absent = next((key for key in fitted if key not in place_of), None)
            raise ValueError(
                f"X lacks the fitted column {absent!r}, or repeats a name; give an array to match "
                "the columns by position"
            )
        if keys and given != plain:
            warn("the columns were matched by position, as the fit saw no names")
        return None

    def _in_fitted_order(self, table: Table) -> Table:
        table = table.without(vars(self).get("_clocks_", []))
        self._check_width(table)
        if (order := self._order_of(table.keys, table.names)) is not None:
            table = replace(table, values=table.values[:, order], keys=None)
        return replace(table, names=None) if vars(self).get("_keys_") else table

    def _apply(self, data: Any, options: Mapping[str, object] | None = None) -> Array:
        check_is_fitted(self)
        table = self._in_fitted_order(Table.of(data, least_rows=0))
        self._warn_of_changes()
        return self.model_.apply(table, options or {}, self.n_jobs)

    def save(self, path: FilePath) -> None:
        """Writes a model file, which `retino.load` and the command read. It holds every parameter
        but a function, which `load` takes again."""
        check_is_fitted(self)
        model, parameters, fitted = self.model_, self.get_params(deep=False), vars(self)
        earlier = fitted.get("_fitted_with_", {})
        changed = {
            name: old for name, old in earlier.items() if not _is_same(old, parameters[name])
        }
        unsaved = [name for name, value in parameters.items() if not _can_save(value)]
        if unsaved:
            name = unsaved[0]
            warn(f"a model file cannot hold the {name}; give it again, as load(path, {name}=...)")
        own = next(kind for kind in type(self).__mro__ if kind.__module__.startswith("retino."))
        state = {
            "class": own.__name__,
            "on_dask": own.__module__ == "retino.dask",
            "parameters": {
                name: value for name, value in parameters.items() if name not in unsaved
            },
            "unsaved": unsaved,
            "fitted_with": {name: old for name, old in changed.items() if _can_save(old)},
            "attributes": self._attributes(),
        }
        model.save(path, STATE, dumps(state))

    def _attributes(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in self._saved if name in vars(self)}

    def _shown(self, data: Any, color: Any, saliency: Any) -> Shown:
        if saliency is not None:
            raise ValueError("saliency goes with a layout")
        return Shown.of(self, self._numbers_shown, data, color)

    def _numbers_shown(self, data: Any) -> Table:
        return Table.of(self._from_cells(data))

    def plot(
        self,
        path: FilePath | None = None,
        *,
        figure: str | None = None,
        data: Any = None,
        truth: Any = None,
        color: Any = None,
        saliency: Any = None,
        title: str | None = None,
        size: tuple[int, int] | None = None,
        palette: str | list[str] | None = None,
        ax: Any = None,
    ) -> Any:
        """Draws one figure. Returns `ax` if that is given, and else a figure that a notebook shows.

        Parameters
        ----------
        path : str or path, optional
            A .png, .svg or .pdf file to write it to.
        figure : str, optional
            Which figure, such as "spectrum"; by default the main one.
        size : (width, height), optional
            In pixels for a PNG, and otherwise in points.
        ax : matplotlib Axes, optional
            Draws there, with marks, a legend and a colour bar that matplotlib can change. A figure
            of several panels is drawn as a picture.
        """
        check_is_fitted(self)
        if ax is not None and (path is not None or size is not None):
            raise ValueError("with ax, matplotlib sets the size and saves the figure")
        suffix = ".png" if path is None else os.path.splitext(path)[1].lower()
        if suffix not in (".png", ".svg", ".pdf"):
            raise ValueError(f"a figure is a .png, .svg or .pdf file, not {path!s}")
        style = {"figure": figure, "title": title, "size": size, "palette": palette}
        shown = self._shown(data, color, saliency)
        self._warn_of_changes()
        if ax is not None:
            draw_on_axes(self.model_, ax, shown, truth, style)
            return ax
        content = draw_anywhere(self.model_, path, suffix, shown, truth, style)
        return Figure(content, suffix == ".svg")

    def report(
        self,
        path: FilePath | None = None,
        *,
        data: Any = None,
        truth: Any = None,
        color: Any = None,
        saliency: Any = None,
        title: str | None = None,
        palette: str | list[str] | None = None,
    ) -> Report:
        """Makes a page to explore, with every figure. A notebook shows it.

        Parameters
        ----------
        path : str or path, optional
            An .html file to write it to.
        """
        check_is_fitted(self)
        if path is not None and os.path.splitext(path)[1].lower() != ".html":
            raise ValueError(f"a report is an .html file, not {path!s}")
        shown, style = self._shown(data, color, saliency), {"title": title, "palette": palette}
        self._warn_of_changes()
        return Report(draw_anywhere(self.model_, path, ".html", shown, truth, style).decode())
