"""Convert how earlier versions recorded a sentence model, in pickles and in widgets' settings."""

from ..text import meaning
from .stand_ins import StandIn


class SentenceModel(StandIn):
    """In version 2, the name may be a folder's path."""

    def today(self) -> meaning.SentenceModel:
        return meaning.SentenceModel(self.name, self.digest)


def migrate_meaning(settings: dict, version: int | None) -> None:
    """Version 1 had words alone, and version 2 recorded a folder's path."""
    if version == 1:
        settings["meaning"] = "words"
    if used := settings.get("model_used"):
        used["name"] = meaning.public_name(used["name"])
