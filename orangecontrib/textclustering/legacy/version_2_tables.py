"""Convert what the pickled tables of version 2 hold, besides their models."""

from ..tables import clustered_table
from .stand_ins import StandIn


class Given(StandIn):
    def today(self) -> clustered_table.Given:
        return clustered_table.Given(self.names)
