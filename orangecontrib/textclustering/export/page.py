"""One HTML file that loads nothing. Its summary needs no script, and has no document."""

import base64
import hashlib
from dataclasses import replace
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..analysis.differences import further, legend
from ..analysis.layout import LINE_HEIGHT, lay_out
from ..base.arrays import count_true
from ..base.wording import counted, percent
from ..clusters.explanations import accuracy, measured_range
from ..clusters.shares import MEASURED
from ..clusters.tones import TONE_NAMES
from . import findings
from .content import Report
from .findings import Finding
from .page_data import page_data
from .page_tables import group_tables

_DIFFERENCES = 8  # that are put in words
_MAPPED = 60  # clusters
_MOST_UNFOLDED = 15  # subjects
_LARGE = 12  # that stay in sight when the others are folded together

_TEMPLATES = Environment(
    loader=PackageLoader(__name__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
_TEMPLATES.filters.update(
    accuracy=accuracy,
    count_true=count_true,
    counted=counted,
    further=further,
    legend=legend,
    measured_range=measured_range,
    percent=percent,
    thousands="{:,.0f}".format,
)
_TEMPLATES.tests["measured"] = lambda figures: figures.get("status") == MEASURED


def html_page(report: Report, full_texts: bool) -> str:
    report = replace(report, is_summary=not full_texts)
    overviews = [_overview(own) for own in (report, *report.by_question)]
    by_tone = {cluster.id: _by_tone(report, place) for place, cluster in enumerate(report.tops)}
    # The sets of documents that the full page can list, besides the clusters and the questions.
    lists = [each for own in overviews for each in own["report"].findings + own["differences"]]
    lists += [each for own in by_tone.values() for each in own]
    shared = {"lists": lists, "script": full_texts and _script(report, lists), "n": report.nouns}
    sections = [
        _TEMPLATES.get_template("overview.html").render(own | shared, number=number)
        for number, own in enumerate(overviews)
    ]
    return _TEMPLATES.get_template("page.html").render(
        overviews[0] | shared,
        number=0,
        sections=map(Markup, sections),
        by_tone=by_tone,
        map=lay_out(report.top.names[:_MAPPED], report.shared[:_MAPPED, :_MAPPED]),
        line_height=LINE_HEIGHT,
    )


def _overview(report: Report) -> dict[str, Any]:
    """Give what the findings, the bars and the groups of one base are made of."""
    unclustered = report.amount(report.unclustered)
    tables, n_in_no_table = group_tables(report.by_group) if report.by_group else ([], 0)
    n_clusters = report.base.pooled(report.top.memberships)[report.base.included].sum(axis=1)
    # With all questions, somebody may have several tones in one cluster.
    stacked = report.figures.filter(like="_share").sum(axis=1)
    longest = report.figures.filter(["share", "high"]).assign(stacked=stacked)
    return _folded(report) | {
        "report": report,
        "figures": report.figures.loc,
        "longest": max(longest.max().max(), unclustered["share"]),
        "unclustered": unclustered,
        "is_measured": MEASURED in list(report.figures.get("status", [])),
        "n_in_several": count_true(n_clusters > 1),
        "differences": list(map(findings.of_difference, report.differences[:_DIFFERENCES])),
        "tables": tables,
        "n_in_no_table": n_in_no_table,
    }


def _folded(report: Report) -> dict[str, Any]:
    """Divide the clusters at the top into the large, the small, and those with no subject."""
    n_subjects = sum(not cluster.kind for cluster in report.tops)
    n_large = _LARGE if n_subjects > _MOST_UNFOLDED else n_subjects
    return {
        "large": report.tops[:n_large],
        "small": report.tops[n_large:n_subjects],
        "last": report.tops[n_subjects:],
        "in_small": report.amount(report.top.memberships[:, n_large:n_subjects].sum(axis=1) > 0),
    }


def _by_tone(report: Report, place: int) -> list[Finding]:
    """Give a cluster's documents of each tone."""
    kinds = np.where(report.included, report.tones[:, place], np.nan)
    tones = sorted(TONE_NAMES.items()) if report.result.model.has_tones else []
    return [Finding(name, report.tops[place].id, kinds == tone, name) for tone, name in tones]


def _script(report: Report, lists: list[Finding]) -> dict[str, Any]:
    """The page's security policy lets only the script with this digest run."""
    folder = files(__package__) / "templates"
    code = "".join((folder / name).read_text("utf-8") for name in ("search.js", "page.js"))
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    return {"code": code, "digest": digest, "data": page_data(report, lists)}
