"""A report: headings, text, tables and figures in one self-contained HTML page."""

import base64
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import jinja2
import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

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


def write_report(path: PathLike, title: str, blocks: Iterable[Block]) -> None:
    """Write the page atomically. All text is escaped."""
    templates = jinja2.Environment(loader=jinja2.PackageLoader("burnfront.report"), autoescape=True)
    named = [(type(block).__name__, block) for block in blocks]
    write_text(path, templates.get_template("page.html").render(title=title, blocks=named))
