"""What a namer must do. To add one, write its class and list it in `NAMERS`."""

from collections.abc import Collection
from typing import Any, ClassVar, Protocol

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools
from ..base.clustering import numbered, one_hot
from ..base.errors import InputError, warn_of
from ..base.progress import Progress, part, silent
from ..text.documents import Documents, Texts
from ..text.meaning.models import asked_model
from .contrast import ContrastNamer
from .options import ClusterName, NamingOptions
from .sample import Sample
from .thesis import ThesisNamer


class Namer(Protocol):
    #: Whether it names a cluster by its passages, and not by its whole documents.
    reads_passages: ClassVar[bool]

    def __init__(self, sample: Sample, options: NamingOptions, progress: Progress) -> None: ...

    def names(
        self, memberships: Bools, taken: Collection[str], progress: Progress
    ) -> list[ClusterName]:
        """Name the clusters of the sample's documents, with names that are not `taken`."""


#: By `NamingOptions.rule`.
NAMERS: dict[str, type[Namer]] = {"contrast": ContrastNamer, "thesis": ThesisNamer}


def namer_for(sample: Sample, options: NamingOptions, progress: Progress = silent) -> Namer:
    if options.rule not in NAMERS:
        raise InputError(f"rule must be one of {list(NAMERS)}, not {options.rule!r}.")
    tokens = sample.documents.tokens()
    if not tokens.is_term[tokens.stem_of][tokens.words].any():
        raise InputError("The texts have no words to make names of: only stop words, or nothing.")
    return NAMERS[options.rule](sample, options, progress)


def name_clusters(
    texts: Texts,
    memberships: Any,
    language: str = "en",
    *,
    progress: Progress = silent,
    **options: Any,
) -> list[str]:
    """Name clusters, whatever made them.

    Parameters
    ----------
    texts : iterable of str
    memberships : array
        Bools of shape (documents, clusters), or a whole number for each document, with -1 for none.
    language : str
        An ISO 639-1 code.
    progress : callable
    **options
        rule : "contrast" or "thesis"
            Our rule, or the phrase nearest the centroid.
        source : "cluster" or "corpus"
            Where phrases are counted.
        min_frequency : int
            How often a phrase should occur.
        banned_words, meaning
            As in `cluster_documents`.
        fuller_names : bool
            Whether a name gets up to three phrases.
        phrases : list of str
            Candidates to use in place of the complete phrases.
        scheme : str
            The weighting scheme of the thesis's rule.

    Returns
    -------
    list of str
        A cluster with no words keeps its number.
    """
    documents = Documents.of(texts, language)
    tokens = documents.tokens(part(progress, 0, 0.5))
    warn_of(documents.notices)
    given = np.asarray(memberships.toarray() if sp.issparse(memberships) else memberships)
    if given.ndim == 1 and given.dtype.kind in "iu":
        given = one_hot(given, given.max(initial=-1) + 1)
    if given.ndim != 2 or len(given) != len(tokens) or not np.isin(given, (0, 1)).all():
        raise InputError(
            f"memberships must be a yes/no matrix with a row for each of the {len(tokens)} texts, "
            "or a whole number for each."
        )
    meaning = options.pop("meaning", False)
    model = asked_model(meaning, documents, progress) if meaning else None
    namer = namer_for(Sample(documents), NamingOptions(**options, meaning=model))
    names = namer.names(given == 1, (), part(progress, 0.5, 1))
    return [name.text or number for name, number in zip(names, numbered(len(names)), strict=True)]
