"""Every text of the user's that a summary page shows, and the further quotes that it could."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..analysis.groups import MISSING
from ..base.arrays import Bools
from ..base.progress import Progress, silent, tracked
from ..chat.screening import WRITTEN_BY_MODEL
from ..clusters.model import Cluster
from ..text.masking import mask_contacts
from .content import Report
from .findings import Finding
from .quoting import Quotation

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

    def quotes(cluster: Cluster, usual: list[Quotation], documents: Bools) -> list[Entry]:
        def optional(quote: Quotation) -> Entry:
            return Entry(mask_contacts(str(quote)), quote=(cluster.id, quote.key))

        chosen = [each for each in report.chosen_for(cluster) if documents[each.row]]
        entries = [*map(optional, chosen), *map(_quote, usual)]
        if among is not None:
            listed = [each.text for each in chosen + usual]
            found = report.quoters[cluster.id].best(documents & among, _OFFERED)
            if offered := [optional(each) for each in found if each.text not in listed]:
                entries.append(Entry("Other quotes to choose from", children=offered))
        return entries

    def name(text: str, children: Sequence[Entry] = ()) -> Entry:
        label = mask_contacts(text)
        if report.rare_words.occur_in(label):
            label += " (has a rare word, and is on no summary page)"
        return Entry(label, text, children=children)

    def of_cluster(cluster: Cluster) -> Entry:
        own = []
        if cluster.parent is None:
            own += quotes(cluster, report.usual_quotes(cluster), report.included)
            own += map(name, report.phrases[cluster.id])
        if cluster.note:
            own.append(Entry(mask_contacts(cluster.note), cluster.note))
        if summary := report.summaries[cluster.id]:
            own.append(Entry(f"{WRITTEN_BY_MODEL}: {mask_contacts(summary)}", summary))
        return name(cluster.name, [*own, *map(of_cluster, report.children(cluster.id))])

    def of_finding(finding: Finding) -> Entry:
        usual = report.usual_quotes_behind(finding)
        own = quotes(report.result.model[finding.cluster], usual, finding.documents)
        return Entry(mask_contacts(finding.text), children=own)

    shared = [_quote(quote) for overlap in report.overlaps for quote in overlap.quotes]
    columns = report.groups.columns if report.groups else ()
    groups = [Entry(name, name) for each in columns for name in each.names if name != MISSING]
    method = [Entry(f"{heading}: {text}", text) for heading, text in report.method.items()]
    entries = [
        Entry("Main findings", children=list(map(of_finding, report.findings))),
        *(
            Entry(f"Main findings: {own.question}", children=list(map(of_finding, own.findings)))
            for own in report.by_question
        ),
        *map(of_cluster, tracked(report.tops, progress, 1)),
        Entry("Quotes of the largest overlaps", children=shared),
        Entry("Groups", children=groups),
        Entry("How the clusters were made", children=method),
    ]
    return [entry for entry in entries if entry.text or entry.children]


def _quote(quote: Quotation) -> Entry:
    return Entry(mask_contacts(str(quote)), quote.text)
