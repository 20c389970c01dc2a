"""Putting the results into the docs."""

import re

import matplotlib
from matplotlib.figure import Figure

from benchmarks.bench import ROOT

PAGE, CHART = ROOT / "docs" / "speed.md", ROOT / "docs" / "speed.svg"
_RACE = re.compile(r"^\| ([^|]+) \|[^|]+\| ([^|]+) \|[^|]+\| \*\*([\d.]+)\*\*", re.MULTILINE)  # a row of `table_of`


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
    header = ["Job", "neolex:", "Peer", "Its time:", "Times as fast:", "Also measured, neolex first"]
    rows = ([r.job, duration(r.ours), r.peer, duration(r.theirs), f"**{r.ratio:.1f}**", r.note] for r in races)
    return markdown(header, rows)


def publish(part, text):
    """Replace what stands between the part's two comments, or add it at the end, and draw the page's ratios again."""
    print(text, end="\n\n", flush=True)
    page, opening, closing = PAGE.read_text("utf-8"), f"<!-- {part} -->\n", "<!-- end -->\n"
    if opening not in page:
        page += f"\n{opening}{closing}"
    before, _, rest = page.partition(opening)
    page = f"{before}{opening}{text}\n\n{rest[rest.index(closing) :]}"
    PAGE.write_text(page, "utf-8")
    _draw({f"{job}\nagainst {peer}".replace("`", ""): float(ratio) for job, peer, ratio in _RACE.findall(page)})


@matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "neolex", "font.size": 9})
def _draw(ratios):
    figure = Figure(figsize=(8, 0.7 + 0.38 * len(ratios)), layout="constrained")
    axes, values = figure.subplots(), list(ratios.values())
    bars = axes.barh(list(ratios), [value - 1 for value in values], left=1, height=0.6, color="#0072b2")
    axes.bar_label(bars, [f"{value:.1f}×" for value in values], padding=4)
    axes.set(xscale="log", xlim=(min(1, min(values) / 1.4), 1.4 * max(values)), ylim=(len(values) - 0.5, -0.5))
    ticks = [tick for tick in (1, 2, 5, 10, 20, 50) if tick <= axes.get_xlim()[1]]
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.minorticks_off()
    axes.tick_params(left=False)
    axes.set_xlabel("Times as fast as the peer (log scale)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(CHART, metadata={"Date": None, "Creator": None})
