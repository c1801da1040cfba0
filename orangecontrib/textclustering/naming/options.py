"""How names are chosen, and what comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..base.errors import InputError
from ..base.schema import Stored
from ..text.meaning import SentenceModel


@dataclass(frozen=True)
class NamingOptions(Stored):
    """How names are chosen."""

    #: "contrast" is our rule. "thesis" takes the phrase nearest the centroid.
    rule: str = "contrast"
    #: Whether candidates come from the "cluster"'s own documents, or the whole "corpus".
    source: str = "cluster"
    min_frequency: int = 3
    #: Words, or phrases, that no name may hold, in any inflection.
    banned_words: Sequence[str] = ()
    #: Whether a name gets up to three phrases, though the further ones tell little more.
    fuller_names: bool = False
    #: Candidates to use in place of the complete phrases.
    phrases: Sequence[str] | None = None
    #: The weighting scheme of the thesis's rule.
    scheme: str = "tf"
    #: With a sentence model, our rule also asks what a phrase means.
    meaning: SentenceModel | None = None

    def __post_init__(self) -> None:
        if self.source not in ("cluster", "corpus"):
            raise InputError(f"source must be 'cluster' or 'corpus', not {self.source!r}.")
        if isinstance(self.banned_words, str):
            raise InputError("Give the banned words as a list, not as one string.")
        object.__setattr__(self, "banned_words", tuple(self.banned_words))


@dataclass(frozen=True)
class ClusterName:
    """A cluster with no words has the name ""."""

    text: str
    #: The best phrases, of which the name has the first few.
    key_phrases: list[str]

    @property
    def runners_up(self) -> list[str]:
        return [phrase for phrase in self.key_phrases if phrase.lower() not in self.text.lower()]
