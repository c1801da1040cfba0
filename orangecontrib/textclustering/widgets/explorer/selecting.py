"""The part of Cluster Explorer that knows which clusters and documents are selected."""

from Orange.widgets.settings import Setting

from ...clusters.model import Cluster
from .browsing import Browsed
from .changes import Change
from .cluster_pane import ClusterPane, NameBox
from .documents import DocumentList
from .drawings import Drawing
from .explored import Explored
from .exporting import ExportingWidget
from .listing import Choice, Listing
from .tree import ALL, NONE, ClusterTree


class SelectingWidget(ExportingWidget, openclass=True):
    VIEW_SETTINGS = (*ExportingWidget.VIEW_SETTINGS, "mode", "query", "order", "tone")

    #: These are a `listing.Choice`.
    selection: list[str] = Setting([], schema_only=True)
    mode = Setting("any", schema_only=True)
    query = Setting("", schema_only=True)
    order = Setting("typical", schema_only=True)
    tone = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        #: The newest state of the clusters. While the user is checking, `browsed` lags behind it.
        self.explored: Explored | None = None
        self.browsed: Browsed | None = None
        #: The document that is open, and the edit whose moved documents are listed.
        self.row: int | None = None
        self.listed_change: Change | None = None
        self.drawings: list[Drawing] = []
        self.tree, self.document_view = ClusterTree(), DocumentList()
        self.name_box, self.details = NameBox(), ClusterPane()
        self.tree.selected.connect(lambda: self.select_ids(self.tree.chosen()))

    @property
    def listing(self) -> Listing | None:
        return None if self.browsed is None else self.browsed.listing

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        return () if self.explored is None else self.explored.clusters

    def choice(self) -> Choice:
        own = self.mode, self.query.strip(), self.order, self.tone, self.listed_change
        return Choice(tuple(self.selection), *own)

    def chosen(self) -> list[int]:
        """Give the ids of the selected clusters."""
        return [cluster.id for cluster in self.clusters if cluster.name in self.selection]

    def single(self) -> Cluster | None:
        """Give the selected cluster, if there is just one."""
        return next((each for each in self.clusters if [each.name] == self.selection), None)

    def select(self, clusters: list[int], mode: str = "any", add: bool = False) -> None:
        """Select clusters by their positions at the top."""
        if self.explored is not None:
            names = {self.explored.clustering.names[cluster] for cluster in clusters}
            is_added = add and mode == self.mode == "any"
            self.select_names(names ^ set(self.selection) if is_added else names, mode)

    def select_ids(self, ids: list[int]) -> None:
        names = {cluster.name for cluster in self.clusters if cluster.id in ids}
        self.select_names(names, "none" if ids == [NONE] else "any")

    def select_names(self, names: set[str], mode: str, change: Change | None = None) -> None:
        self.details.send_typed()
        self.selection, self.mode = sorted(names), mode
        self.row, self.listed_change = None, change
        self.show_chosen()
        self.update_outputs()

    def show_chosen(self) -> None:
        """Show the selection in every view."""
        ids, listing, single = self.chosen(), self.listing, self.single()
        self.tree.choose(ids or [NONE if self.mode == "none" else ALL])
        top = [] if listing is None else listing.explored.clustering.ids or []
        for drawing in self.drawings:
            drawing.show_selection(
                [place for place, id_ in enumerate(top) if id_ in ids], self.mode
            )
        runners_up, summary = list[str](), ""
        if listing is not None and [cluster.id for cluster in listing.clusters] == ids:
            runners_up, summary = listing.runners_up, listing.description
        self.name_box.offer([single.name, *runners_up] if single else [])
        self.details.show_cluster(single, summary)
