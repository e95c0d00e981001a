"""A report: headings, text, tables and figures in one self-contained HTML page."""

import base64
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import jinja2
import matplotlib
from matplotlib.figure import Figure

from burnfront.report.figures import STYLE
from burnfront.store import PathLike, write_text


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""


@dataclass(frozen=True)
class Picture:
    figure: Figure
    caption: str

    def data_url(self) -> str:
        png = io.BytesIO()
        with matplotlib.rc_context(STYLE):
            self.figure.savefig(png, format="png", dpi=130, metadata={"Software": None})
        return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()


Block = Heading | Text | Table | Picture


def write_report(path: PathLike, title: str, blocks: Iterable[Block]) -> None:
    """Write the page atomically. All text is escaped."""
    templates = jinja2.Environment(loader=jinja2.PackageLoader("burnfront.report"), autoescape=True)
    named = [(type(block).__name__, block) for block in blocks]
    write_text(path, templates.get_template("page.html").render(title=title, blocks=named))
