"""The methods that every result has."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from burnfront.results.text import as_html, as_text, shortened
from burnfront.results.view import View
from burnfront.units import display_unit

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Result:
    """A value that presents itself. A subclass writes `view`, and all else follows from that."""

    def __init_subclass__(cls, **settings: Any) -> None:
        super().__init_subclass__(**settings)
        if "__repr__" not in vars(cls):  # or `dataclass` would add one that lists every array
            cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def view(self, units: str = "metric") -> View:
        """The figures, curves, tables and charts, in SI. Only sentences depend on `units`."""
        raise NotImplementedError

    def to_text(self, units: str = "metric") -> str:
        """All that the command prints, in `"metric"`, `"imperial"` or `"si"` units."""
        return as_text(self.view(units), units)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints: figures and curves in SI, in JSON's types."""
        return self.view().to_dict()

    def to_pandas(self, units: str = "si") -> pd.DataFrame:
        """The curves, or else the main table, as a frame. `attrs["units"]` has each column's unit.

        `units` is `"si"`, `"metric"` or `"imperial"`.
        """
        import pandas as pd

        columns = self.view().columns()
        frame = pd.DataFrame({column.name: column.in_units(units) for column in columns})
        frame.attrs["units"] = {each.name: display_unit(each.kind, units).name for each in columns}
        return frame

    def plot(self, units: str = "metric") -> Figure:
        """A Matplotlib figure. `result.plot().savefig("figure.svg")` saves it, as does `.pdf`."""
        from burnfront.results.charts import draw_charts

        return draw_charts(self.view(units).all_charts(), units)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return as_text(shortened(self.view()))

    def _repr_html_(self) -> str:
        return as_html(shortened(self.view()))
