"""One HTML file that loads nothing. Its summary needs no script, and has no document."""

import base64
import hashlib
from dataclasses import replace
from html import escape
from importlib.resources import files
from string import Template

import numpy as np
import pandas as pd

from ..analysis.differences import differences
from ..analysis.layout import lay_out
from ..base.arrays import Bools, Ints, count_true, largest
from ..base.clustering import shared_counts
from ..base.progress import Progress
from ..base.wording import percent
from ..clusters.explanations import accuracy, measured_range
from ..clusters.model import Cluster
from ..clusters.tones import TONE_NAMES, tone_kinds
from .content import Report
from .drawing import map_svg
from .findings import Finding
from .page_data import page_data
from .page_tables import group_tables

_OVERLAPS, _DIFFERENCES, _MAPPED = 8, 8, 60
_COLOR = "#4c86c6"
_TONES = {name: kind for kind, name in sorted(TONE_NAMES.items())}


def html_page(report: Report, full_texts: bool, progress: Progress) -> str:
    report = replace(report, is_masked=not full_texts)
    page, top = _Page(report, full_texts), report.top
    counted = top.memberships[report.base.included]
    shared = shared_counts(counted, counted)
    cluster_map = lay_out(top.names[:_MAPPED], shared[:_MAPPED, :_MAPPED])
    progress(0.3)
    method = report.shown_method.items()
    parts = {
        "title": escape(report.title),
        "style": _resource("page.css"),
        "base": escape(f"{report.base.statement} {report.status}"),
        "findings": page.findings(),
        "search": _resource("search.html") * full_texts,
        "overview": escape(page.overview(counted)),
        "key": page.key(),
        "bars": "".join(map(page.bar, report.tops)),
        "none": page.bar_of_the_rest(),
        "groups": page.groups(),
        "cards": "".join(map(page.card, report.tops)),
        "overlaps": page.overlaps(shared),
        "map": map_svg(cluster_map, [cluster.color or _COLOR for cluster in report.tops]),
        "method": "".join(f"<b>{escape(k)}:</b> {escape(v)}. " for k, v in method),
        "policy": "",
        "script": "",
    }
    progress(0.6)
    if full_texts:
        script = _resource("search.js") + _resource("page.js")
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        data = page_data(report, page.linked)
        parts["policy"] = f"; script-src 'sha256-{digest}'"
        parts["script"] = f'<script type="application/json" id="data">{data}</script>'
        parts["script"] += f"<script>{script}</script>"
    return Template(_resource("page.html")).substitute(parts)


class _Page:
    """The markup of the findings and the clusters. On the full page, links lead to documents."""

    def __init__(self, report: Report, is_full: bool) -> None:
        self.report, self.is_full = report, is_full
        self.place = {cluster.id: index for index, cluster in enumerate(report.clusters)}
        ends = report.top_figures.filter(["share", "high"]).max().max()
        self.longest = max(ends, report.share_of(report.unclustered)) or 1
        #: The findings whose documents a link leads to.
        self.linked: list[Finding] = []

    def findings(self) -> str:
        items = "".join(map(self._finding, self.report.findings))
        return f'<h2>Main findings</h2><ol id="findings">{items}</ol>' if items else ""

    def overview(self, counted: Bools) -> str:
        several = np.count_nonzero(counted.sum(axis=1) > 1)
        text = self.report.base.statement
        if several:
            text += f" {several:,} are in more than one cluster and count in each, so the shares"
            text += " can add up to more than 100%."
        return text + " Shares are weighted, and counts are not." * self.report.base.is_weighted

    def key(self) -> str:
        """Explain the colours of tones, and the marks of measured shares."""
        parts = []
        if self.report.tones is not None:
            parts += [f'<span class="bar"><i class="{tone}"></i></span> {tone}' for tone in _TONES]
        if self.report.is_measured:
            parts.append(
                "<span>A line under a bar is the measured range: with 95% confidence, the true "
                "share lies within it.</span>"
            )
        return f'<p class="aside key">{" ".join(parts)}</p>' if parts else ""

    def bar(self, cluster: Cluster) -> str:
        place = self.place[cluster.id]
        own = self.report.figures.iloc[place]
        drawn = self._stretch(own.share, cluster.color or _COLOR)
        if self.report.tones is not None:
            widths = (self._width(own[f"{tone}_share"]) for tone in _TONES)
            drawn = "".join(map('<i class="{}" style="width:{}"></i>'.format, _TONES, widths))
        if _is_measured(own):
            line = f"left:{self._width(own.low)};width:{self._width(own.high - own.low)}"
            drawn += f'<u style="{line}" title="{measured_range(own)}"></u>'
        label = self._link(self.report.names[cluster.id], cluster)
        return _bar(label, drawn, self._size(cluster), str(place))

    def bar_of_the_rest(self) -> str:
        rest = self.report.unclustered
        label = (
            '<a href="#c=none">In no cluster</a>' if self.is_full else "<span>In no cluster</span>"
        )
        drawn = self._stretch(self.report.share_of(rest), "#999")
        return _bar(label, drawn, self._amount(rest), "none")

    def groups(self) -> str:
        if (found := self.report.by_group) is None:
            return ""
        listed = differences(found)
        items = [
            f"{escape(each.text)} {self._to_documents(Finding.of_difference(each))}"
            for each in listed[:_DIFFERENCES]
        ]
        if len(listed) > _DIFFERENCES:
            items.append(f"Further differences beyond chance: {len(listed) - len(items):,}.")
        lines = "".join(f"<li>{item}</li>" for item in items)
        warning = ""
        if found.rest_on_copies.any():
            warning = (
                f'<p class="warning">{found.copies.sum():,} rows repeat the text and the group of '
                "another. If they are copies, some of these differences may be chance.</p>"
            )
        return (
            f"<h2>By {escape(found.groups.title)}</h2>{warning}"
            f"<ul>{lines or '<li>No difference is more than chance.</li>'}</ul>"
            f"{group_tables(found)}"
        )

    def card(self, cluster: Cluster) -> str:
        style = f"border-color:{escape(cluster.color or _COLOR)}"
        return (
            f'<section id="cluster-{self.place[cluster.id]}" style="{style}">'
            f"<h3>{self._heading(cluster)}</h3>{self._details(cluster)}"
            f"{self._note(cluster)}{self._children(cluster)}"
            f'<p class="phrases">{escape(" · ".join(self.report.phrases_of(cluster)))}</p>'
            f"{_quotes(self.report.quotes_of(cluster))}</section>"
        )

    def overlaps(self, shared: Ints) -> str:
        above, items, top = np.triu(shared, 1), [], self.report.top
        for cell in largest(above.ravel(), min(_OVERLAPS, count_true(above))):
            pair = list(divmod(cell, len(shared)))
            names = " and ".join(f"“{top.names[index]}”" for index in pair)
            link = self._link(names, *(self.report.tops[index] for index in pair))
            items.append(
                f"<li>{link} {self._amount(np.logical_and(*top.memberships.T[pair]))}</li>"
            )
        return f"<ol>{''.join(items)}</ol>" if items else "<p>No document is in two clusters.</p>"

    def _finding(self, finding: Finding) -> str:
        quotes = self.report.quotes_behind(finding)
        card = f"#cluster-{self.place[self.report.tops[finding.cluster].id]}"
        link = self._to_documents(finding) or f'<a class="screen" href="{card}">The cluster</a>'
        more = ""
        if len(quotes) > 1:
            summary = "<summary>More quotes</summary>"
            more = f'<details class="screen">{summary}{_quotes(quotes[1:])}</details>'
        return f"<li><p><b>{escape(finding.text)}</b> {link}</p>{_quotes(quotes[:1])}{more}</li>"

    def _to_documents(self, finding: Finding) -> str:
        if not self.is_full or not (count := count_true(finding.documents)):
            return ""
        self.linked.append(finding)
        label = "Read the document" if count == 1 else f"Read the {count:,} documents"
        return f'<a class="screen" href="#f={len(self.linked) - 1}">{label}</a>'

    def _stretch(self, share: float, color: str) -> str:
        return f'<i style="width:{self._width(share)};background:{escape(color)}"></i>'

    def _width(self, share: float) -> str:
        return f"{100 * share / self.longest:.1f}%"

    def _details(self, cluster: Cluster) -> str:
        """Give a cluster's measured figures, and the counts of its tones."""
        own, lines = self.report.figures.iloc[self.place[cluster.id]], []
        if _is_measured(own):
            lines += [measured_range(own), *accuracy(own)]
        elif self.report.is_measured:
            lines.append("Its count has not been checked.")
        if self.report.tones is not None:
            counts = (self._tone_count(cluster, tone, own) for tone in _TONES)
            lines.append(f"Tone: {', '.join(counts)}.")
        return f'<p class="aside">{" ".join(lines)}</p>' if lines else ""

    def _tone_count(self, cluster: Cluster, tone: str, figures: pd.Series) -> str:
        text = f"{tone} {int(figures[tone]):,}"
        if not self.is_full or not figures[tone] or self.report.tones is None:
            return text
        place = self.report.tops.index(cluster)
        documents = tone_kinds(self.report.tones[:, place]) == _TONES[tone]
        documents &= self.report.base.included
        self.linked.append(Finding(text, place, documents, tone))
        return f'<a href="#f={len(self.linked) - 1}">{text}</a>'

    def _children(self, parent: Cluster) -> str:
        own = [cluster for cluster in self.report.clusters if cluster.parent == parent.id]
        items = (f"<li>{self._heading(c)}{self._note(c)}{self._children(c)}</li>" for c in own)
        return f'<ul class="parts">{"".join(items)}</ul>' if own else ""

    def _heading(self, cluster: Cluster) -> str:
        name = self.report.names[cluster.id]
        label = self._link(name, cluster) if self.is_full else escape(name)
        return f"{label} {self._size(cluster)}"

    def _note(self, cluster: Cluster) -> str:
        note = self.report.shown(cluster.note)
        return f'<p class="note" dir="auto">{escape(note)}</p>' if note else ""

    def _link(self, text: str, *clusters: Cluster) -> str:
        numbers = [str(self.place[cluster.id]) for cluster in clusters]
        target = f"c={','.join(numbers)}" if self.is_full else f"cluster-{numbers[0]}"
        return f'<a href="#{target}" dir="auto">{escape(text)}</a>'

    def _size(self, cluster: Cluster) -> str:
        own = self.report.figures.iloc[self.place[cluster.id]]
        return _figures(int(own["count"]), own.share)

    def _amount(self, documents: Bools) -> str:
        count = count_true(documents & self.report.base.included)
        return _figures(count, self.report.share_of(documents))


def _resource(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _is_measured(figures: pd.Series) -> bool:
    return not np.isnan(figures.get("corrected", np.nan))


def _figures(count: int, share: float) -> str:
    return f'<span class="n">{count:,} · {percent(share)}</span>'


def _bar(label: str, drawn: str, figures: str, key: str) -> str:
    return (
        f'<li data-cluster="{key}">{label}<span class="bar">{drawn}</span>'
        f'<span>{figures} <b class="hits"></b></span></li>'
    )


def _quotes(quotes: list[str]) -> str:
    return "".join(f'<blockquote dir="auto">{escape(quote)}</blockquote>' for quote in quotes)
