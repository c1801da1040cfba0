"""One HTML file that loads nothing. Its summary needs no script, and has no document."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template

import numpy as np

from ...base.arrays import Ints, count_true, largest
from ...base.clustering import shared_counts
from ...base.progress import Progress
from ...clusters.model import Cluster
from ...text.languages import fold, without_accents
from ..groups import percent
from ..layout import lay_out
from .content import Report
from .drawing import line_svg, map_svg

_OVERLAPS, _FINDINGS, _GROUPS, _MAPPED = 8, 8, 12, 60
_PRINTED = 24  # clusters, as in page.css
_COLOR = "#4c86c6"


def html_page(report: Report, full_texts: bool, progress: Progress) -> str:
    if not full_texts:
        report = report.masked()
    page, top = _Page(report, full_texts), report.top
    several = np.count_nonzero(top.memberships.sum(axis=1) > 1)
    overview = f"{len(top.memberships):,} documents in {len(top.names)} clusters."
    if several:
        overview += f" {several:,} are in more than one and count in each, so the shares"
        overview += " can add up to more than 100%."
    shared = shared_counts(top.memberships, top.memberships)
    cluster_map = lay_out(top.names[:_MAPPED], shared[:_MAPPED, :_MAPPED])
    progress(0.3)
    policy = scripts = ""
    if full_texts:
        script = _resource("page.js")
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        policy = f"; script-src 'sha256-{digest}'"
        scripts = f'<script type="application/json" id="data">{_data(report)}</script>'
        scripts += f"<script>{script}</script>"
    more = len(top.names) - _PRINTED
    return Template(_resource("page.html")).substitute(
        title=escape(report.title),
        style=_resource("page.css"),
        policy=policy,
        overview=overview,
        search=_resource("search.html") * full_texts,
        bars="".join(map(page.bar, page.tops)),
        none=page.bar(None),
        cards="".join(map(page.card, page.tops)),
        unprinted=f"{more} smaller clusters are not printed." * (more > 0),
        overlaps=page.overlaps(shared),
        map=map_svg(cluster_map, [cluster.color or _COLOR for cluster in page.tops]),
        groups=_groups(report),
        method="".join(f"<b>{escape(k)}:</b> {escape(v)}. " for k, v in report.method.items()),
        script=scripts,
    )


class _Page:
    """The markup of the clusters. On the full page, links lead to their documents."""

    def __init__(self, report: Report, is_full: bool) -> None:
        self.report, self.is_full = report, is_full
        self.place = {cluster.id: index for index, cluster in enumerate(report.clusters)}
        self.tops = [cluster for cluster in report.clusters if cluster.parent is None]
        self.n_left = int(np.count_nonzero(report.top.strongest < 0))

    def bar(self, cluster: Cluster | None) -> str:
        """None stands for the documents in no cluster."""
        size, color, key = self.n_left, "#999", "none"
        label = (
            '<a href="#c=none">In no cluster</a>' if self.is_full else "<span>In no cluster</span>"
        )
        if cluster is not None:
            size, color, key = (
                self._size(cluster),
                cluster.color or _COLOR,
                str(self.place[cluster.id]),
            )
            label = self._link(cluster.name, cluster)
        width = 100 * size / max(self.report.top.sizes.max(), self.n_left, 1)
        drawn = f'<i style="width:{width:.1f}%;background:{escape(color)}"></i>'
        numbers = f'<span>{self._amount(size)} <b data-hits="{key}"></b></span>'
        return f'<li>{label}<span class="bar">{drawn}</span>{numbers}</li>'

    def card(self, cluster: Cluster) -> str:
        quotes, phrases = self.report.quotes[cluster.id], self.report.phrases[cluster.id]
        style = f"border-color:{escape(cluster.color or _COLOR)}"
        return (
            f'<section id="cluster-{self.place[cluster.id]}" style="{style}">'
            f"<h3>{self._heading(cluster)}</h3>{_note(cluster)}{self._children(cluster)}"
            f'<p class="phrases">{escape(" · ".join(phrases))}</p>'
            + "".join(f'<blockquote dir="auto">{escape(quote)}</blockquote>' for quote in quotes)
            + "</section>"
        )

    def overlaps(self, shared: Ints) -> str:
        above, items = np.triu(shared, 1), []
        for cell in largest(above.ravel(), min(_OVERLAPS, count_true(above))):
            first, second = (self.tops[index] for index in divmod(cell, len(shared)))
            both = self._link(f"“{first.name}” and “{second.name}”", first, second)
            items.append(f"<li>{both} {self._amount(above.flat[cell])}</li>")
        return f"<ol>{''.join(items)}</ol>" if items else "<p>No document is in two clusters.</p>"

    def _children(self, parent: Cluster) -> str:
        own = [cluster for cluster in self.report.clusters if cluster.parent == parent.id]
        items = (f"<li>{self._heading(c)}{_note(c)}{self._children(c)}</li>" for c in own)
        return f'<ul class="parts">{"".join(items)}</ul>' if own else ""

    def _heading(self, cluster: Cluster) -> str:
        name = self._link(cluster.name, cluster) if self.is_full else escape(cluster.name)
        return f"{name} {self._amount(self._size(cluster))}"

    def _link(self, text: str, *clusters: Cluster) -> str:
        numbers = [str(self.place[cluster.id]) for cluster in clusters]
        target = f"c={','.join(numbers)}" if self.is_full else f"cluster-{numbers[0]}"
        return f'<a href="#{target}" dir="auto">{escape(text)}</a>'

    def _size(self, cluster: Cluster) -> int:
        return int(self.report.everything.sizes[self.place[cluster.id]])

    def _amount(self, size: int) -> str:
        share = percent(size / len(self.report.top.memberships))
        return f'<span class="n">{size:,} · {share}</span>'


def _resource(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _note(cluster: Cluster) -> str:
    return f'<p class="note" dir="auto">{escape(cluster.note)}</p>' if cluster.note else ""


def _groups(report: Report) -> str:
    if (found := report.by_group) is None:
        return ""
    count = len(found.groups.names) if found.groups.kind == "time" else _GROUPS
    shown, marks = np.sort(largest(found.groups.sizes, count)), found.marks
    findings = found.findings(_FINDINGS) or ["No difference is more than chance."]
    header = "".join(
        f"<th>{escape(found.groups.names[g])}<br><small>n = {found.groups.sizes[g]:,}</small></th>"
        for g in shown
    )
    summaries = [""] * len(marks)
    if found.means is not None:
        header = f"<th>Mean<br><small>overall {found.means.overall:,.2f}</small></th>{header}"
        summaries = [f"<td>{found.mean_as_text(c)}</td>" for c in range(len(marks))]
    elif found.groups.kind == "time":
        header = f"<th>Over time</th>{header}"
        summaries = [f"<td>{line_svg(shares)}</td>" for shares in found.over_time]
    rows = "".join(
        f"<tr><th>{escape(name)}</th>{summaries[c]}"
        + "".join(
            f"<td>{percent(found.shares[c, g])}{['', ' ▲', ' ▼'][marks[c, g]]}</td>" for g in shown
        )
        + "</tr>"
        for c, name in enumerate(report.top.names)
    )
    some = f" The {_GROUPS} largest groups are shown." * (len(found.groups.names) > count)
    items = "".join(f"<li>{escape(finding)}</li>" for finding in findings)
    return (
        f'<h2>By {escape(found.groups.title)}</h2><ul>{items}</ul><div class="wide screen">'
        f"<p>Shares of each group. ▲ and ▼ are more than chance.{some}</p>"
        f'<table class="{found.groups.kind}">'
        f"<tr><th></th>{header}</tr>{rows}</table></div>"
    )


def _data(report: Report) -> str:
    """The documents, and the stem of each word, so that the page searches as Explorer does."""
    everything, tokens = report.everything, report.result.texts.all_tokens()
    members = [np.flatnonzero(column) for column in everything.memberships.T]
    stems = (tokens.stems[stem] for stem in tokens.plain[tokens.stem_of])
    pairs = {
        without_accents(fold(word)): stem
        for word, stem in zip(tokens.spellings, stems, strict=True)
    }
    data = {
        "texts": list(report.result.texts.texts),
        "names": everything.names,
        "members": [
            rows[largest(everything.strengths[rows, c], len(rows))].tolist()
            for c, rows in enumerate(members)
        ],
        "stems": list(pairs.items()),
        "elisions": tokens.language.elisions.replace("'", "").split(),
    }
    return json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
