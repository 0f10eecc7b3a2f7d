#!/usr/bin/python3
"""Draws the results of `clFFT-bench --json`: each library's speed as a fraction of a plain copy's."""

import argparse
import itertools
import json
import statistics
import sys
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

Record = dict[str, Any]

OURS = "clFFT"
FLOOR = "copy"
SPEED_LABEL = "Speed as a fraction of a plain copy's (higher is faster)"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
STYLES = [("#0072B2", "o"), ("#009E73", "s"), ("#D55E00", "^"), ("#CC79A7", "D"), ("#E69F00", "v")]


def speeds(shapes: list[Record], name: str) -> dict[int, float]:
    """By the shape's position, where both the library and the copy gave a right answer."""
    results = [(shape["results"][name], shape["results"][FLOOR]) for shape in shapes]
    return {i: copy["seconds"] / own["seconds"] for i, (own, copy) in enumerate(results)
            if own["status"] == copy["status"] == "ok"}


def series(report: Record, shapes: list[Record]) -> list[tuple[dict[int, float], Record]]:
    """Each library's speeds, and how to draw them."""
    ours = speeds(shapes, OURS)
    libraries = [library for library in report["libraries"] if library["name"] != FLOOR]
    drawn = []
    for library, (colour, marker) in zip(libraries, itertools.cycle(STYLES)):
        name = library["name"]
        values = speeds(shapes, name)
        label = library["version"].partition(" from ")[0] if name.startswith("other") else name
        ratios = [ours[i] / value for i, value in values.items() if i in ours]
        if name == OURS:
            label = "This library"
        elif ratios:
            label += f" (ours is {statistics.geometric_mean(ratios):.2f}× as fast on {len(ratios)} shapes)"
        drawn.append((values, {"label": label, "color": colour, "marker": marker, "linestyle": "none",
                               "markerfacecolor": colour if name == OURS else "none",
                               "zorder": 3 if name == OURS else 2}))
    return drawn


def label_speeds(axis: Axis) -> None:
    axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())
    axis.set_label_text(SPEED_LABEL)
    axis.grid(alpha=0.3)


def draw_shapes(report: Record, shapes: list[Record]) -> Axes:
    axes = Figure(figsize=(8.5, 2 + 0.21 * len(shapes)), layout="constrained").add_subplot(xscale="log")
    for values, style in series(report, shapes):
        axes.plot(list(values.values()), list(values), **style)
    first = 0
    for number, (group, members) in enumerate(itertools.groupby(shapes, lambda shape: str(shape["group"]))):
        count = len(list(members))
        axes.axhspan(first - 0.5, first + count - 0.5, color="black", alpha=0.05 * (number % 2), linewidth=0)
        axes.text(1.01, first + (count - 1) / 2, group, transform=axes.get_yaxis_transform(), va="center")
        first += count
    axes.set_yticks(range(len(shapes)), [shape["shape"] for shape in shapes], fontsize=8)
    axes.set_ylim(len(shapes) - 0.5, -0.5)
    label_speeds(axes.xaxis)
    return axes


def draw_sweep(report: Record, shapes: list[Record]) -> Axes:
    axes = Figure(figsize=(9, 5.5), layout="constrained").add_subplot(yscale="log")
    lengths = [int(shape["shape"].rpartition(":")[2]) for shape in shapes]
    for values, style in series(report, shapes):
        axes.plot([lengths[i] for i in values], list(values.values()), markersize=4, **style)
    axes.set_xscale("log", base=2)
    axes.set_xlabel("Length (complex, single precision)")
    label_speeds(axes.yaxis)
    return axes


def draw(report: Record, sweep: bool) -> Axes:
    if report["format"] != 1:
        raise ValueError(f"format {report['format']} is newer than this script")
    shapes = [shape for shape in report.get("shapes", []) if (shape["group"] == "sweep") == sweep]
    if not shapes:
        raise ValueError("it holds no sweep" if sweep else "it holds no shapes outside a sweep; see --sweep")
    axes = (draw_sweep if sweep else draw_shapes)(report, shapes)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False, fontsize=9, alignment="left",
                title=f"{report['device']}, {report['mebibytes']} MiB a batch", title_fontproperties={"weight": "bold"})
    return axes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the file that clFFT-bench wrote")
    parser.add_argument("chart", type=Path, help="the picture to write: .svg, .png or .pdf")
    parser.add_argument("--sweep", action="store_true", help="draw the sweep against length, not the listed shapes")
    arguments = parser.parse_args()
    try:
        draw(json.loads(arguments.results.read_bytes()), arguments.sweep).figure.savefig(arguments.chart, dpi=130)
    except (KeyError, TypeError):
        sys.exit(f"{arguments.results} is not a report of clFFT-bench")
    except (OSError, ValueError) as error:
        sys.exit(f"cannot draw {arguments.results}: {error}")


if __name__ == "__main__":
    main()
