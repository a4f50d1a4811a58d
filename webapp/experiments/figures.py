"""The result tables as SVG. Text takes the page's colour, and is black in a file by itself."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, tostring

from webapp.experiments.intervals import Estimate
from webapp.experiments.results import Results, Sweep, sweeps
from webapp.experiments.tables import Table

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999")
DASHES = ("none", "7 3", "2 3", "9 3 2 3")
LETTER = 7.3  # a generous mean width at this font size
PLOT = 380
LONGEST = 80
Scale = Callable[[float], float]


def figures(results: Results, tables: Mapping[str, Table]) -> dict[str, Callable[[], str]]:
    """A function that draws each figure, by its table's name."""
    drawn = {
        name: partial(bars, tables[name], results.plan.chefs)
        for name in ("kitchens", "seats", "paired")
        if name in tables
    }
    drawn["cross-play"] = partial(heatmap, tables["cross-play"])
    drawn |= {
        f"sweep-{sweep.option}": partial(curves, results, sweep) for sweep in sweeps(results.plan.chefs)
    }
    return dict(drawn)


def _add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    written = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{value:.5g}"
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, written)
    element.text = text
    return element


def _svg(title: str) -> Element:
    style = {"font-family": "system-ui, sans-serif", "font-size": "12", "fill": "currentColor"}
    return Element(
        "svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img", "aria-label": title, **style}
    )


def _finish(svg: Element, width: float, height: float) -> str:
    svg.attrib |= {
        "viewBox": f"0 0 {width:.0f} {height:.0f}",
        "width": f"{width:.0f}",
        "height": f"{height:.0f}",
    }
    return tostring(svg, encoding="unicode")


def _short(label: str) -> str:
    return label if len(label) <= LONGEST else f"{label[: LONGEST // 2]}…{label[1 - LONGEST // 2 :]}"


def _room_for(labels: Iterable[str]) -> float:
    return max(len(_short(label)) for label in labels) * LETTER + 16


def _rule(svg: Element, path: str, opacity: float = 1) -> None:
    _add(svg, "path", d=path, fill="none", stroke="currentColor", stroke_opacity=opacity)


def _axis(values: Iterable[float], start: float, length: float) -> tuple[list[float], Scale]:
    """Round ticks that span the values, and where a value falls."""
    listed = list(values)
    low, span = min(listed), max(listed) - min(listed) or 1
    unit = 10 ** math.floor(math.log10(span / 6))
    step = next(size * unit for size in (1, 2, 5, 10) if span / (size * unit) <= 6)
    ticks = [
        count * step for count in range(math.floor(low / step), math.ceil((low + span) / step - 1e-9) + 1)
    ]
    return ticks, lambda value: start + length * (value - ticks[0]) / (ticks[-1] - ticks[0])


def _ends(estimate: Estimate | None) -> list[float]:
    if estimate is None or estimate.mean is None:
        return []
    return [estimate.mean - (estimate.margin or 0), estimate.mean + (estimate.margin or 0)]


def bars(table: Table, chefs: Sequence[str]) -> str:
    """A group for each column, with a labelled bar and its interval for each chef."""
    svg, left, y = _svg(f"{table.title}, as bars"), _room_for([*table.rows, *table.columns]) + 8, 0
    ends = (end for cells in table.rows.values() for cell in cells for end in _ends(cell.estimate))
    ticks, x = _axis([0, *ends], left, PLOT)
    grid, alone = _add(svg, "g"), len(table.rows) == 1
    for place, column in enumerate(table.columns):
        y += 8 if alone else 26
        if not alone:
            _add(svg, "text", _short(column), x=0, y=y - 6, font_weight="600")
        for chef, cells in table.rows.items():
            cell, colour = cells[place], COLOURS[chefs.index(chef) % len(COLOURS)]
            _add(svg, "text", _short(column if alone else chef), x=left - 8, y=y + 12, text_anchor="end")
            _add(svg, "text", str(cell), x=left + PLOT + 12, y=y + 12)
            if cell.estimate and (mean := cell.estimate.mean) is not None:
                _add(
                    svg, "rect", x=x(min(mean, 0)), y=y + 1, width=abs(x(mean) - x(0)), height=14, fill=colour
                )
                if cell.estimate.margin is not None:
                    low, high = map(x, _ends(cell.estimate))
                    _rule(svg, f"M{low:.1f} {y + 4}v8m0 -4H{high:.1f}m0 -4v8")
            y += 18
    for tick in ticks:
        _rule(grid, f"M{x(tick):.1f} 4V{y + 6}", 0.15 if tick else 0.6)
        _add(svg, "text", f"{tick:g}", x=x(tick), y=y + 20, text_anchor="middle")
    caption = "Difference in score" if table.name == "paired" else "Mean score"
    _add(svg, "text", f"{caption}, with its 95% interval", x=left + PLOT / 2, y=y + 38, text_anchor="middle")
    texts = (str(cell) for cells in table.rows.values() for cell in cells)
    return _finish(svg, left + PLOT + _room_for(texts), y + 44)


def heatmap(table: Table) -> str:
    svg, left, highest = _svg(f"{table.title}, as a heatmap"), _room_for(table.rows), table.highest or 1
    wide = _room_for([*table.columns, *(str(cell) for cells in table.rows.values() for cell in cells)])
    for place, column in enumerate(table.columns):
        _add(svg, "text", _short(column), x=left + (place + 0.5) * wide, y=16, text_anchor="middle")
    for row, (chef, cells) in enumerate(table.rows.items()):
        y = 26 + 36 * row
        _add(svg, "text", _short(chef), x=left - 8, y=y + 21, text_anchor="end")
        for place, cell in enumerate(cells):
            x, heat = left + place * wide, (cell.estimate and cell.estimate.mean) or 0
            shade = 0.65 * heat / highest
            _add(svg, "rect", x=x + 1, y=y, width=wide - 2, height=34, fill=COLOURS[0], fill_opacity=shade)
            _add(svg, "text", str(cell), x=x + wide / 2, y=y + 21, text_anchor="middle")
    return _finish(svg, left + wide * len(table.columns), 28 + 36 * len(table.rows))


def curves(results: Results, sweep: Sweep) -> str:
    """Score against an option: for each chef, or for each kitchen where just one chef is swept."""
    series: dict[str, list[tuple[float, Estimate]]] = {}
    for chef, points in sweep.curves.items():
        parts: dict[str, dict[str, int]] = {chef: {}}
        if len(sweep.curves) == 1 and len(results.kitchens) > 1:
            parts = {"All": {}} | {title: {"kitchen": place} for place, title in results.kitchens.items()}
        for label, where in parts.items():
            series[label] = [(value, results.of(chef=place, **where).score) for value, place in points]
    svg, left, bottom = _svg(f"Score by {sweep.option}, as curves"), 58, 270
    across, x = _axis((value for line in series.values() for value, _ in line), left + 10, PLOT - 20)
    up, y = _axis(
        [0, *(end for line in series.values() for _, at in line for end in _ends(at))], bottom, -256
    )
    for tick in up:
        _rule(svg, f"M{left} {y(tick):.1f}h{PLOT}", 0.15 if tick else 0.6)
        _add(svg, "text", f"{tick:g}", x=left - 6, y=y(tick) + 4, text_anchor="end")
    for tick in across:
        _add(svg, "text", f"{tick:g}", x=x(tick), y=bottom + 18, text_anchor="middle")
    _add(svg, "text", sweep.option, x=left + PLOT / 2, y=bottom + 36, text_anchor="middle")
    _add(svg, "text", "Mean score, with its 95% interval", transform="rotate(-90)", x=-235, y=14)
    for row, ((label, line), colour, dash) in enumerate(zip(series.items(), cycle(COLOURS), cycle(DASHES))):
        group = _add(svg, "g", fill="none", stroke=colour)
        known = [(x(value), y(at.mean), _ends(at)) for value, at in line if at.mean is not None]
        path = " ".join(f"{sideways:.1f},{height:.1f}" for sideways, height, _ in known)
        _add(group, "polyline", points=path, stroke_width=2, stroke_dasharray=dash)
        for sideways, height, (low, high) in known:
            _add(group, "path", d=f"M{sideways - 3:.1f} {y(low):.1f}h6m-3 0V{y(high):.1f}m-3 0h6")
            _add(group, "circle", cx=sideways, cy=height, r=3, fill=colour)
        _add(
            group, "path", d=f"M{left + PLOT + 14} {18 + 20 * row}h28", stroke_width=2, stroke_dasharray=dash
        )
        _add(svg, "text", _short(label), x=left + PLOT + 48, y=22 + 20 * row)
    return _finish(svg, left + PLOT + 48 + _room_for(series), max(bottom + 42, 20 * len(series) + 20))
