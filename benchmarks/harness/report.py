"""Prints measures as Markdown."""

OURS = "sqlveil"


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
    return values[OURS] / best(value for name, value in values.items() if name != OURS)


def figure(value):
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def line(cells):
    return "| " + " | ".join(cells) + " |"
