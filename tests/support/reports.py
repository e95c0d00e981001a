"""What a report shows: its words and tables, and the data in its pictures."""

import base64
import html
import io
import re
from dataclasses import dataclass

import numpy as np
from PIL import Image


def _inside(tag, page):
    return re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", page, re.DOTALL)


@dataclass(frozen=True)
class Report:
    page: str
    figures: list
    """Matplotlib's, if this process drew them."""

    @property
    def text(self):
        return html.unescape(" ".join(_inside("p", self.page) + _inside("figcaption", self.page)))

    @property
    def rows(self):
        rows = _inside("tr", self.page)
        return [[html.unescape(cell) for cell in _inside("t[dh]", row)] for row in rows]

    def numbers(self, label):
        """Those of the first row that begins with this label."""
        row = next(row for row in self.rows if row[:1] == [label])
        return [float(number) for number in re.findall(r"-?\d[\d.]*", " ".join(row[1:]))]

    @property
    def images(self):
        """Decoded. None may be blank."""
        found = re.findall(r'<img src="data:image/\w+;base64,([^"]+)"', self.page)
        images = [Image.open(io.BytesIO(base64.b64decode(data))) for data in found]
        assert all(np.asarray(image.convert("L")).std() > 5 for image in images)
        return images

    def plotted(self, label):
        """The x and y of each line and scatter, on the axes whose y label begins so."""
        found = []
        for axes in (axes for figure in self.figures for axes in figure.axes):
            if axes.get_ylabel().startswith(label):
                found += [line.get_xydata().T for line in axes.lines]
                found += [np.asarray(each.get_offsets()).T for each in axes.collections]
        return found

    def plots(self, label, values):
        """Whether these values are among those that are `plotted` as one series."""
        return any(
            np.isclose(y, np.reshape(values, (-1, 1)), rtol=1e-4).any(axis=1).all()
            for _, y in self.plotted(label)
        )
