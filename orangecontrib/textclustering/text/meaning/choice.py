"""What a user has chosen: words alone, or some sentence model."""

from dataclasses import dataclass, replace

from ..documents import Documents
from .errors import MissingModelError
from .models import SentenceModel, default_model

#: Besides these, a choice can be a name on the hub, or a folder's last name and a slash.
AUTOMATIC, WORDS, DEFAULT = "", "words", "default"


@dataclass(frozen=True)
class Meaning:
    """What a user chose, for the worker thread."""

    choice: str
    #: The one that a stored workflow used.
    required: SentenceModel | None

    def model(self, documents: Documents, automatic: bool = True) -> SentenceModel | None:
        """Give the chosen model. With no choice, it is the default if `automatic` and here."""
        if self.required is not None:
            self.required.files()
            return self.required
        if self.choice == AUTOMATIC and automatic and not self.offered(documents):
            return SentenceModel.find(default_model(documents))
        if self.choice in (AUTOMATIC, WORDS):
            return None
        return SentenceModel.find(
            default_model(documents) if self.choice == DEFAULT else self.choice
        )

    def needed(self, documents: Documents) -> SentenceModel:
        """Give the model for work that cannot do without one."""
        model = replace(self, choice=self.choice or DEFAULT).model(documents)
        assert model is not None
        return model

    def offered(self, documents: Documents) -> str:
        """Give the name of the default model, if it is not here."""
        try:
            SentenceModel.find(default_model(documents))
        except MissingModelError as error:
            return error.name
        return ""
