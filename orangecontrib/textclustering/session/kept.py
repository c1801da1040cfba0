"""The clusters that a workflow keeps."""

import base64
import io
from dataclasses import dataclass, field, replace

from ..base.archive import write_archive
from ..clusters.model import Cluster, ClusterModel
from ..clusters.own import own_clusters
from ..loading import read_model


@dataclass(eq=False)
class Kept:
    """What a workflow stores. With no model, the clusters are those from upstream."""

    model: ClusterModel | None = None
    #: Stands for the clusters from upstream that the user last saw.
    basis: str = ""
    #: The model's file as text, once it has been written.
    file: str = ""
    #: What the user is told about a model that has just been opened.
    notices: tuple[str, ...] = ()
    #: Edits hand this on. Only between states with the same lineage do ids mean the same clusters.
    lineage: object = field(default_factory=object)
    #: The clusters as they were last found, unless that was before the workflow was opened.
    found: tuple[Cluster, ...] | None = None

    @property
    def has_loose_edits(self) -> bool:
        """Whether there may be edits outside the user's own clusters, which a new detail drops."""
        if self.model is None or self.found is None:
            return self.model is not None
        own = {cluster.id for cluster in own_clusters(self.model)}
        now, then = (
            [c for c in each if c.id not in own] for each in (self.model.clusters, self.found)
        )
        return now != then

    @classmethod
    def read(cls, model: ClusterModel, basis: str) -> "Kept":
        """Keep a model from a file. If it was converted, only this state says so."""
        return cls(replace(model, is_converted=False), basis, notices=tuple(model.notices))

    def opened(self) -> "Kept":
        if self.model is not None or not self.file:
            return self
        model = read_model(io.BytesIO(base64.b64decode(self.file)))
        return Kept.read(model, self.basis) if model.is_converted else replace(self, model=model)

    def stored(self) -> str:
        """Give the model's file as text. It is written the first time that it is asked for."""
        if self.model is not None and not self.file:
            file = io.BytesIO()
            write_archive(self.model, file)
            self.file = base64.b64encode(file.getvalue()).decode()
        return self.file

    def content(self) -> bytes:
        return base64.b64decode(self.stored())
