"""The report on a simulated detonation."""

import math
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from burnfront.detonation import Run
from burnfront.report.page import Animation, Block, Picture, Text, view_blocks
from burnfront.results.style import plot

_MOST_FRAMES, _MOST_PIXELS = 40, 2000
_FIELDS = {"T": ("T (K)", 1.0, "inferno"), "p": ("p (MPa)", 1e-6, "viridis")}


def _image(axes: Any, run: Run, values: np.ndarray, first_column: int = 0, **style: Any) -> Any:
    grid, (rows, columns) = run.grid, values.shape
    left, bottom = grid.corner[0] + first_column * grid.dx, grid.corner[1]
    extent = np.array([left, left + columns * grid.dx, bottom, bottom + rows * grid.dy]) * 1e3
    axes.set(xlabel="x (mm)", ylabel="y (mm)")
    axes.set_box_aspect(np.clip(rows * grid.dy / (columns * grid.dx), 1 / 10, 2))
    return axes.imshow(values, origin="lower", extent=extent, aspect="auto", **style)


def foil_figure(run: Run) -> Figure:
    assert run.foil is not None
    path = (run.front[np.isfinite(run.front)] - run.grid.corner[0]) / run.grid.dx
    swept = len(path) > 1 and np.ptp(path) > 8
    first, last = (int(path.min()), int(path.max())) if swept else (0, run.foil.shape[1])
    foil = run.foil[:, first:last] * 1e-6
    low, high = np.percentile(foil, [2, 99])
    with plot(height=1 + min(8 * len(foil) / foil.shape[1], 4) + 0.4) as (figure, axes):
        image = _image(axes, run, foil, first, cmap="gray_r", vmin=low, vmax=high)
        figure.colorbar(image, label="highest p (MPa)", shrink=0.8)
    return figure


def animation(run: Run) -> Animation:
    data, grid = run.snapshots, run.grid
    count = data.sizes["time"]
    frames = range(count - 1, -1, -math.ceil(count / _MOST_FRAMES))[::-1]
    stride = math.ceil(max(grid.shape) / _MOST_PIXELS)
    thinned = {dim: slice(None, None, stride) for dim in data["T"].dims[1:]}
    stacked = grid.rows == 1 or grid.columns > 2 * grid.rows
    layout, height = ((2, 1), 5.5) if stacked else ((1, 2), 3.8)
    updates = []
    with plot(*layout, height=height) as (figure, panels):
        for axes, (name, (label, scale, colours)) in zip(panels, _FIELDS.items(), strict=True):
            values = data[name].isel({"time": list(frames), **thinned}).values * scale
            if grid.rows == 1:
                (line,) = axes.plot(grid.x[::stride] * 1e3, values[0])
                axes.set(xlabel="x (mm)", ylabel=label, ylim=(0, 1.05 * values.max()))
                updates.append((line.set_ydata, values))
                continue
            limits = {"vmin": values.min(), "vmax": np.percentile(values, 99.9)}
            image = _image(axes, run, np.zeros(grid.shape), cmap=colours, **limits)
            figure.colorbar(image, label=label, shrink=0.8)
            updates.append((image.set_data, values))
        title = figure.suptitle("")

    def show_frame(frame: int) -> None:
        for update, values in updates:
            update(values[frames.index(frame)])
        moved = f", window moved by {data['offset'][frame] * 1e3:.1f} mm" if run.case.follow else ""
        title.set_text(f"t = {data['time'][frame] * 1e6:.2f} µs{moved}")

    show_frame(frames[-1])
    return Animation(figure, "Temperature and pressure through the run.", show_frame, frames)


def run_blocks(run: Run) -> list[Block]:
    blocks: list[Block] = [Text(f"Note: {notice}") for notice in run.notices()]
    blocks += view_blocks(run.view(), caption="The wave through the run.")
    blocks.append(animation(run))
    if run.foil is not None:
        caption = (
            "Soot foil: the highest pressure at each place. Triple points draw the lines. On a "
            "grid that does not resolve the induction zone, the cells' size is no prediction."
        )
        blocks.append(Picture(foil_figure(run), caption))
    return blocks
