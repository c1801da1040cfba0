"""The page's drawings, as SVG."""

from html import escape

import numpy as np

from ..analysis.layout import LINE_HEIGHT, ClusterMap
from ..base.arrays import Floats


def map_svg(cluster_map: ClusterMap, colors: list[str]) -> str:
    nodes, parts = cluster_map.nodes, []
    for link in cluster_map.links:
        first, second = nodes[link.first], nodes[link.second]
        points = first.x, first.y, *link.bend, second.x, second.y
        curve = "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*points)
        tip = f"<title>{link.shared:,} in both</title>"
        parts.append(f'<path d="{curve}" stroke-width="{link.width:.1f}">{tip}</path>')
    for node, color in zip(nodes, colors, strict=False):
        place = f'cx="{node.x:.0f}" cy="{node.y:.0f}" r="{node.radius:.0f}"'
        parts.append(f'<circle {place} fill="{escape(color)}"/>')
        for row, line in enumerate(node.lines, 1):
            y = node.y + node.radius + LINE_HEIGHT * row - 2
            parts.append(f'<text x="{node.x:.0f}" y="{y:.0f}">{escape(line)}</text>')
    left = min(node.x - max(node.radius, node.label_width / 2) for node in nodes) - 30
    right = max(node.x + max(node.radius, node.label_width / 2) for node in nodes) + 30
    top = min(node.y - node.radius for node in nodes) - 30
    bottom = max(node.y + node.radius + LINE_HEIGHT * len(node.lines) for node in nodes) + 30
    box = f"{left:.0f} {top:.0f} {right - left:.0f} {bottom - top:.0f}"
    size = f'viewBox="{box}" width="{right - left:.0f}"'
    return f'<svg {size} role="img" aria-label="Map of the clusters">{"".join(parts)}</svg>'


def line_svg(shares: Floats) -> str:
    """A line as high as a row of text, from 0 to its own highest share."""
    known = np.flatnonzero(~np.isnan(shares))
    xs = 120 * known / max(len(shares) - 1, 1)
    ys = 19 - 18 * shares[known] / (shares[known].max(initial=0) or 1)
    points = " ".join(f"{x:.0f},{y:.0f}" for x, y in zip(xs, ys, strict=True))
    line = f'<polyline points="{points}"/>'
    return f'<svg class="line" viewBox="0 0 120 20" aria-hidden="true">{line}</svg>'
