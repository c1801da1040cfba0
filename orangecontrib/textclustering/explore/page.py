"""One self-contained HTML page of names, summaries, overlaps and documents."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

import numpy as np

from ..arrays import Floats, largest
from ..clustering import Clustering
from ..topics.summaries import Quote
from .layout import LINE_HEIGHT, ClusterMap


def html_page(
    title: str,
    texts: Sequence[str],
    clustering: Clustering,
    typicality: Floats,
    colors: list[str],
    summaries: list[list[Quote]],
    cluster_map: ClusterMap,
) -> str:
    """The page. It loads nothing, and its policy lets no script run but its own."""
    members = [np.flatnonzero(column) for column in clustering.memberships.T]
    data = {
        "texts": texts,
        "names": clustering.names,
        "colors": colors,
        "members": [
            rows[largest(typicality[rows, cluster], len(rows))].tolist()
            for cluster, rows in enumerate(members)
        ],
    }
    by_size = largest(clustering.sizes, len(members)).tolist()
    script = _resource("page.js")
    counts = clustering.memberships.sum(axis=1)
    return Template(_resource("page.html")).substitute(
        title=escape(title),
        overview=f"{len(texts):,} documents in {len(members)} clusters. "
        f"In more than one: {(counts > 1).sum():,}. In none: {(counts == 0).sum():,}.",
        map=_svg(cluster_map, colors),
        clusters="".join(_card(clustering, i, colors[i], summaries[i]) for i in by_size),
        data=json.dumps(data, ensure_ascii=False).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _resource(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _card(clustering: Clustering, cluster: int, color: str, summary: list[Quote]) -> str:
    size = clustering.sizes[cluster]
    shared = clustering.memberships[clustering.memberships[:, cluster]].sum(axis=0)
    overlaps = ", ".join(
        f'<a href="#documents" data-clusters="{cluster} {other}">'
        f"{escape(clustering.names[other])}</a> ({shared[other]:,})"
        for other in largest(shared, 5)
        if other != cluster and shared[other]
    )
    quotes = "".join(
        f"<li>{escape(quote.text)} <small>[{quote.document + 1}]</small></li>" for quote in summary
    )
    return (
        f'<section style="border-color:{escape(color)}"><h3>'
        f'<a href="#documents" data-clusters="{cluster}">{escape(clustering.names[cluster])}</a> '
        f"<small>{size:,} · {size / len(clustering.memberships):.0%}</small></h3><ul>{quotes}</ul>"
        + (f"<p>Shares documents with {overlaps}</p>" if overlaps else "")
        + "</section>"
    )


def _svg(cluster_map: ClusterMap, colors: list[str]) -> str:
    nodes, parts = cluster_map.nodes, []
    for link in cluster_map.links:
        first, second = nodes[link.first], nodes[link.second]
        parts.append(
            f'<line x1="{first.x:.0f}" y1="{first.y:.0f}" x2="{second.x:.0f}" y2="{second.y:.0f}" '
            f'stroke-width="{link.width:.1f}" data-clusters="{link.first} {link.second}">'
            f"<title>{link.shared:,} in both</title></line>"
        )
    for cluster, node in enumerate(nodes):
        lines = "".join(
            f'<text x="{node.x:.0f}" y="{node.y + node.radius + LINE_HEIGHT * row - 2:.0f}">'
            f"{escape(line)}</text>"
            for row, line in enumerate(node.lines, 1)
        )
        parts.append(
            f'<g data-clusters="{cluster}"><circle cx="{node.x:.0f}" cy="{node.y:.0f}" '
            f'r="{node.radius:.0f}" fill="{escape(colors[cluster])}"/>{lines}</g>'
        )
    left = min(node.x - max(node.radius, node.label_width / 2) for node in nodes) - 5
    right = max(node.x + max(node.radius, node.label_width / 2) for node in nodes) + 5
    top = min(node.y - node.radius for node in nodes) - 5
    bottom = max(node.y + node.radius + LINE_HEIGHT * len(node.lines) for node in nodes) + 5
    box = f"{left:.0f} {top:.0f} {right - left:.0f} {bottom - top:.0f}"
    return f'<svg viewBox="{box}" width="{right - left:.0f}" role="img">{"".join(parts)}</svg>'
