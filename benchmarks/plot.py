"""Draws docs/performance.svg from the first table of docs/performance.md."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

PAGE = Path(__file__).parent.parent / "docs/performance.md"
MET, MISSED = "#2b7bba", "#d9822b"


def rows():
    """Each work, its result, and its target."""
    table = re.search(r"^\|-.*\n((?:\|.*\n)+)", PAGE.read_text(), re.MULTILINE)[1]
    for line in table.splitlines():
        work, *_, result, target = (cell.strip(" *") for cell in line.strip("|").split("|"))
        yield work, result, target


def number(cell):
    return float(re.match(r"[\d.]+", cell)[0])


def main():
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    figure, axes = plt.subplots(figsize=(8.5, 3.4), layout="constrained")
    for work, result, target in rows():
        share = number(result) / number(target)
        bar = axes.barh(work, share, color=MET if share >= 1 else MISSED)
        label = f"{result.split()[0]} (target {target})"
        axes.bar_label(bar, [label], label_type="center", color="white")
    axes.axvline(1, color="black", linewidth=1)
    axes.invert_yaxis()
    axes.set_xlabel("the result, divided by its target")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PAGE.with_suffix(".svg"), metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
