"""A view as plain text and as HTML."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from html import escape

from burnfront.results.view import Table, View

SUMMARY_LINES = 25
"""The most that a result prints of itself in a notebook or at a prompt."""
_SUMMARY_WIDTH = 120


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of cells as lines, in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def as_text(view: View, system: str = "metric") -> str:
    """The title, figures, tables and notes."""
    parts = [[view.title, *aligned(view.figure_rows(system))]]
    for table in view.tables:
        caption = [table.caption] if table.caption else []
        parts.append(caption + aligned(table.rows(system)))
    parts.append(list(view.notes))
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def shortened(view: View) -> View:
    """A view that fits `SUMMARY_LINES`. Notes may be cautions, so tables give way first."""
    notes = [line for note in view.notes for line in textwrap.wrap(note, _SUMMARY_WIDTH)]
    room = SUMMARY_LINES - 3  # the title, a blank line, and the line that says what is left out
    kept_notes = notes[: max(room - len(view.figures), room // 3)]
    figures = view.figures[: room - len(kept_notes)]
    is_cut = len(kept_notes) < len(notes) or len(figures) < len(view.figures)
    room -= len(kept_notes) + len(figures)
    tables = []
    for table in view.tables:
        room -= 2 + bool(table.caption)
        rows = len(table.columns[0].value)
        is_cut |= rows > room
        if room > 0:
            columns = [replace(column, value=column.value[:room]) for column in table.columns]
            tables.append(Table(columns, table.caption))
        room -= rows
    if is_cut:
        kept_notes.append("… print() shows the rest.")
    return replace(view, figures=figures, tables=tables, notes=kept_notes)


def as_html(view: View) -> str:
    """For a notebook. All text is escaped."""
    parts = [f"<strong>{escape(view.title)}</strong>", _html_table([], view.figure_rows())]
    for table in view.tables:
        header, *rows = table.rows()
        parts += [escape(table.caption), _html_table(header, rows)]
    parts.append("<br>".join(map(escape, view.notes)))
    return "".join(f"<div>{part}</div>" for part in parts if part)


def _html_table(header: list[str], rows: list[list[str]]) -> str:
    lines = ["".join(f"<th>{escape(cell)}</th>" for cell in header)]
    lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows]
    body = "".join(f"<tr>{line}</tr>" for line in lines if line)
    return body and f"<table>{body}</table>"
