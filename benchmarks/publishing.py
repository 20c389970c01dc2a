"""Putting the results into the docs."""

import platform
import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from benchmarks.bench import ROOT

PAGE, CHART = ROOT / "docs" / "speed.md", ROOT / "docs" / "speed.svg"


def duration(seconds):
    if seconds is None:
        return ""
    value, unit = (seconds, "s") if seconds >= 1 else (1000 * seconds, "ms")
    return f"{value:,.{0 if value >= 10 else 1}f} {unit}"


def markdown(header, rows):
    """A table. A heading that ends in a colon is for figures, which are set to the right."""
    rules = ["--:" if name.endswith(":") else "---" for name in header]
    lines = [[name.removesuffix(":") for name in header], *rows]
    first, *rest = (f"| {' | '.join(map(str, line))} |" for line in lines)
    return "\n".join([first, f"|{'|'.join(rules)}|", *rest])


def small_and_large(title, small, large):
    """Two dicts of seconds, side by side."""
    return markdown(
        [title, "Small:", "Large:"], ([job, duration(small[job]), duration(large.get(job))] for job in small)
    )


def table_of(races):
    header = ["Job", "neolex:", "Peer", "Its time:", "Times as fast:", "Goal:", "Also measured, neolex first"]
    rows = ([r.job, duration(r.ours), r.peer, duration(r.theirs), f"**{r.ratio:.1f}**", r.goal, r.note] for r in races)
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"On {processor[1] if processor else platform.machine()}, with Python {platform.python_version()}:"
    return f"{machine}\n\n{markdown(header, rows)}"


def write(sections):
    """Replace what stands between each section's two comments."""
    for name, text in sections.items():
        print(text, end="\n\n", flush=True)
        before, opening, rest = PAGE.read_text("utf-8").partition(f"<!-- {name} -->\n")
        PAGE.write_text(f"{before}{opening}{text}\n\n{rest[rest.index('<!-- end -->') :]}", "utf-8")


@matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "neolex", "font.size": 9})
def draw(races):
    figure = Figure(figsize=(8, 0.7 + 0.38 * len(races)), layout="constrained")
    axes, places = figure.subplots(), range(len(races))
    bars = axes.barh(places, [race.ratio - 1 for race in races], left=1, height=0.6, color="#0072b2")
    axes.bar_label(bars, [f"{race.ratio:.1f}×" for race in races], padding=4)
    axes.set_yticks(places, [f"{race.job}\nagainst {race.peer}".replace("`", "") for race in races])
    axes.set(
        xscale="log",
        xlim=(min(1, *(race.ratio / 1.4 for race in races)), 1.4 * max(race.ratio for race in races)),
        ylim=(len(races) - 0.5, -0.5),
    )
    ticks = [tick for tick in (1, 2, 5, 10, 20, 50) if tick <= axes.get_xlim()[1]]
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.minorticks_off()
    axes.tick_params(left=False)
    axes.set_xlabel("Times as fast as the peer (log scale)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(CHART, metadata={"Date": None, "Creator": None})
