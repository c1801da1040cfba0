"""The page's tables of clusters by group."""

from html import escape

import numpy as np

from ..analysis.differences import legend
from ..analysis.groups import SIGNS, ByGroup, Groups
from ..base.arrays import Floats, Ints, largest
from ..base.wording import percent
from .drawing import line_svg

_MOST_GROUPS = 12
_MOST_PRINTED = 12  # columns side by side


def group_tables(found: ByGroup) -> str:
    """Give one table; if the groups are crossed, one for each outer group."""
    groups = found.groups
    if not groups.parts:
        shown = _largest(groups, found.sizes)
        names = [groups.names[group] for group in shown]
        lines = found.over_time[:, 0] if groups.periods else None
        tables, n_shown = [_table(found, "", shown, names, lines)], len(shown)
    else:
        outer, inner = groups.parts
        sizes = found.sizes.reshape(len(outer.names), -1)
        firsts, seconds = _largest(outer, sizes.sum(axis=1)), _largest(inner, sizes.sum(axis=0))
        names, n_shown = [inner.names[second] for second in seconds], len(firsts) * len(seconds)
        tables = [
            _table(
                found,
                f"{outer.title}: {outer.names[first]}",
                first * len(inner.names) + seconds,
                names,
                found.over_time[:, first] if inner.periods else None,
            )
            for first in firsts
        ]
    some = f" The largest {n_shown:,} of {len(groups.names):,} groups are shown."
    note = f"Shares of each group. {legend(found)}{some * (n_shown < len(groups.names))}"
    return f'<p class="aside">{escape(note)} {escape(found.base.statement)}</p>{"".join(tables)}'


def _largest(groups: Groups, sizes: Ints) -> Ints:
    return np.sort(largest(sizes, len(sizes) if groups.kind == "time" else _MOST_GROUPS))


def _table(
    found: ByGroup, caption: str, shown: Ints, names: list[str], lines: Floats | None
) -> str:
    """Each cell carries its column's name, which a narrow screen shows beside it."""
    rows = {"Base: documents": [f"{size:,}" for size in found.sizes[shown]]}
    if found.base.is_weighted:
        rows["Effective base"] = [f"{size:,.0f}" for size in found.effective_sizes[shown]]
    bases = list(rows.items())
    shares = [
        (name, [f"{percent(found.shares[c, g])}{SIGNS[found.marks[c, g]]}" for g in shown])
        for c, name in enumerate(found.clustering.names)
    ]
    if found.means is not None:
        names = [f"Mean (overall {found.means.overall:,.2f})", *names]
        firsts = [found.mean_as_text(cluster) for cluster in range(len(shares))]
    elif lines is not None:
        names, firsts = ["Over time", *names], [line_svg(line) for line in lines]
    else:
        firsts = []
    if firsts:
        bases = [(name, ["", *cells]) for name, cells in bases]
        shares = [(name, [own, *cells]) for (name, cells), own in zip(shares, firsts, strict=True)]

    def row(name: str, cells: list[str]) -> str:
        own = (
            f'<td data-group="{escape(group)}">{cell}</td>'
            for group, cell in zip(names, cells, strict=True)
        )
        return f'<tr><th scope="row" dir="auto">{escape(name)}</th>{"".join(own)}</tr>'

    kinds = "many " * (len(names) > _MOST_PRINTED) + "time" * (lines is not None)
    header = "".join(f'<th scope="col">{escape(name)}</th>' for name in names)
    return (
        f'<h3 dir="auto">{escape(caption)}</h3>'
        * bool(caption)
        + f'<div class="wide" tabindex="0"><table class="{kinds}">'
        f"<thead><tr><td></td>{header}</tr></thead>"
        f'<tbody class="base">{"".join(row(*each) for each in bases)}</tbody>'
        f"<tbody>{''.join(row(*each) for each in shares)}</tbody></table></div>"
    )
