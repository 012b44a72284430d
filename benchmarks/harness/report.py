"""Prints measures as Markdown, and draws them."""

import math
from html import escape

from . import REFERENCE

OURS = "sqlveil"
BETTER, WORSE = "#1f6fb2", "#c2571a"


def table(title, measures):
    """Takes (measure, unit, value by server), and gives them back as a list."""
    measures = list(measures)
    names = sorted({name for _, _, values in measures for name in values}, key=lambda name: (name != OURS, name))
    compared = OURS in names and len(names) > 1
    header = ["Measure", *names] + ["sqlveil / best peer"] * compared
    print(f"\n### {title}\n\n{line(header)}\n|{'---|' * len(header)}")
    for measure, unit, values in measures:
        cells = [f"{measure} ({unit})", *(figure(values[name]) if name in values else "" for name in names)]
        print(line(cells + [f"{ratio(unit, values):.2f}"] if compared else cells), flush=True)
    return measures


def ratio(unit, values):
    best = max if unit.endswith("/s") else min
    return values[OURS] / best(value for name, value in values.items() if name not in (OURS, REFERENCE))


def figure(value):
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def line(cells):
    return "| " + " | ".join(cells) + " |"


def chart(measures):
    """An SVG with one bar a measure, from the best peer's value to ours, on a scale of doublings."""
    width, middle, per_doubling, row, top = 780, 470, 80, 30, 64
    bottom = top + row * len(measures)
    parts = [f'<rect width="{width}" height="{bottom + 40}" rx="6" fill="#fff"/>',
             text(16, 28, "sqlveil against the best peer of each measure, on PostgreSQL",
                  'font-size="16" font-weight="600"'),
             text(middle - 10, top - 10, "← sqlveil takes less", f'text-anchor="end" fill="{BETTER}"'),
             text(middle + 10, top - 10, "sqlveil takes more →", f'fill="{WORSE}"')]
    for doublings in range(-2, 4):
        x = middle + doublings * per_doubling
        parts.append(f'<path d="M{x} {top}V{bottom}" stroke="{"#e3e3e3" if doublings else "#555"}"/>')
        parts.append(text(x, bottom + 20, f"{2 ** doublings:g}×", 'text-anchor="middle" fill="#555"'))
    for index, (measure, unit, values) in enumerate(measures):
        y, times = top + index * row, ratio(unit, values)
        end = middle + math.log2(times) * per_doubling
        parts.append(text(16, y + 20, measure.replace("`", "")))
        parts.append(f'<rect x="{min(middle, end):.0f}" y="{y + 6}" width="{abs(end - middle):.0f}" height="18"'
                     f' fill="{BETTER if times < 1 else WORSE}"/>')
        parts.append(text(round(end) + (-6 if times < 1 else 6), y + 20, f"{times:.2f}×",
                          f'text-anchor="{"end" if times < 1 else "start"}"'))
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 40}"'
            f' font-family="sans-serif" font-size="13">\n' + "\n".join(parts) + "\n</svg>\n")


def text(x, y, content, attributes=""):
    return f'<text x="{x}" y="{y}" {attributes}>{escape(content)}</text>'
