"""Every text of the user's that a summary page shows, and the further quotes that it could."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..analysis.groups import MISSING
from ..base.arrays import Bools
from ..base.progress import Progress, silent
from ..clusters.model import Cluster
from .content import Report
from .masking import mask_contacts

_OFFERED = 12  # quotes


@dataclass(frozen=True)
class Entry:
    """A line of the review. With neither `text` nor `quote`, it is only a heading."""

    label: str
    #: A text that is shown unless it is in `Report.removed`.
    text: str = ""
    #: A quote that is shown only if it is in `Report.chosen`.
    quote: tuple[int, int] | None = None
    children: Sequence["Entry"] = ()

    def branch(self) -> Iterator["Entry"]:
        yield self
        for child in self.children:
            yield from child.branch()


def list_entries(
    report: Report, among: Bools | None = None, progress: Progress = silent
) -> list[Entry]:
    """List a report from which nothing is removed yet. Offer quotes from `among` some documents."""

    def quotes(cluster: Cluster, usual: list[str], documents: Bools) -> list[Entry]:
        chosen = [each for each in report.chosen_for(cluster) if documents[each.row]]
        found = [] if among is None else report.quoter.best(cluster.id, documents & among, _OFFERED)
        others = [each for each in found if each not in chosen and each.text not in usual]
        ticked, offered = (
            [Entry(mask_contacts(each.text), quote=(cluster.id, each.key)) for each in passages]
            for passages in (chosen, others)
        )
        more = [Entry("Other quotes to choose from", children=offered)] if offered else []
        return [*ticked, *map(_shown, usual), *more]

    def of_cluster(cluster: Cluster) -> Entry:
        progress(report.clusters.index(cluster) / len(report.clusters))
        own = []
        if cluster.parent is None:
            own = quotes(cluster, report.quotes[cluster.id], report.base.included)
        texts = filter(None, (*report.phrases.get(cluster.id, ()), cluster.note))
        below = (of_cluster(each) for each in report.clusters if each.parent == cluster.id)
        return _shown(cluster.name, [*own, *map(_shown, texts), *below])

    findings = [
        Entry(
            mask_contacts(each.text),
            children=quotes(report.tops[each.cluster], report.usual_quotes(each), each.documents),
        )
        for each in report.findings
    ]
    columns = () if report.groups is None else report.groups.parts or (report.groups,)
    groups = [Entry(name, name) for each in columns for name in each.names if name != MISSING]
    method = [Entry(f"{heading}: {text}", text) for heading, text in report.method.items()]
    entries = [
        Entry("Main findings", children=findings),
        *map(of_cluster, report.tops),
        Entry("Groups", children=groups),
        Entry("How the clusters were made", children=method),
    ]
    return [entry for entry in entries if entry.text or entry.children]


def _shown(text: str, children: Sequence[Entry] = ()) -> Entry:
    return Entry(mask_contacts(text), text, children=children)
