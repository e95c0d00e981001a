"""A report: headings, text, tables and figures in one self-contained HTML page."""

import base64
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from burnfront.results import View
from burnfront.results.charts import draw_charts
from burnfront.results.style import STYLE
from burnfront.store import PathLike, atomic_path, claim_beside, write_text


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
        self.figure.savefig(png, format="png", dpi=130, metadata={"Software": None})
        return _data_url("png", png)


@dataclass(frozen=True)
class Animation(Picture):
    """A picture that moves: `show_frame` changes the figure to each of `frames` in turn."""

    show_frame: Callable[[int], None]
    frames: Sequence[int]

    def data_url(self) -> str:
        canvas, images, webp = FigureCanvasAgg(self.figure), [], io.BytesIO()
        with matplotlib.rc_context(STYLE):
            for frame in self.frames:
                self.show_frame(frame)
                canvas.draw()
                self.figure.set_layout_engine("none")  # later frames keep the first one's layout
                images.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))
        first, *rest = images
        first.save(webp, "WEBP", save_all=True, append_images=rest, duration=250, quality=85)
        return _data_url("webp", webp)


def _data_url(kind: str, image: io.BytesIO) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(image.getvalue()).decode()}"


Block = Heading | Text | Table | Picture


def view_blocks(view: View, system: str = "metric", caption: str = "") -> Iterator[Block]:
    """A result's figures, notes, charts and tables. `caption` is that of the charts."""
    if view.figures:
        yield Table((), view.figure_rows(system))
    yield from (Text(note[:1].upper() + note[1:]) for note in view.notes)
    if view.charts or view.curves:
        yield Picture(draw_charts(view.all_charts(), system), caption)
    for table in view.tables:
        header, *rows = table.rows(system)
        yield Table(header, rows, table.caption)


def write_report(path: PathLike, title: str, blocks: Iterable[Block]) -> None:
    """Write the page atomically, with all text escaped; or, as `.pdf` or `.svg`, its figures."""
    suffix = Path(path).suffix.lower()
    if suffix in (".pdf", ".svg"):
        figures = [block.figure for block in blocks if isinstance(block, Picture)]
        write = _write_pdf if suffix == ".pdf" else _write_svgs
        write(Path(path), figures)
        return
    templates = jinja2.Environment(loader=jinja2.PackageLoader("burnfront.report"), autoescape=True)
    named = [(type(block).__name__, block) for block in blocks]
    headings = [block.text for _, block in named if isinstance(block, Heading)]
    page = templates.get_template("page.html").render(title=title, blocks=named, headings=headings)
    write_text(path, page)


def _write_pdf(path: Path, figures: list[Figure]) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    with atomic_path(path) as partial, PdfPages(partial) as pages:
        for figure in figures:
            pages.savefig(figure, dpi=300)


def _write_svgs(path: Path, figures: list[Figure]) -> None:
    """The first as `NAME.svg`, then `NAME-2.svg` and so on."""
    later = [path.with_stem(f"{path.stem}-{number}") for number in range(2, len(figures) + 1)]
    claim_beside(path, later)
    for file, figure in zip([path, *later], figures, strict=False):
        with atomic_path(file) as partial:
            figure.savefig(partial, format="svg", dpi=300)
