"""The texts that names and quotes are taken from, so that a large corpus takes no longer."""

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints
from ..text.copies import find_copies
from ..text.documents import Documents
from ..text.meaning.encoder import embed
from ..text.meaning.models import SentenceModel
from ..text.terms import non_answers
from .boilerplate import without_boilerplate

_WORDS = 300_000
_WORDS_PER_DOCUMENT, _WORDS_PER_PASSAGE = 400, 60  # that are read, unless the texts are few
_FEW_WORDS = 3000
_FEW_DOCUMENTS = 60  # among fewer, nearly every word is rare
#: The texts of a cluster whose meaning is looked at. Clustering has mostly embedded them already.
EMBEDDED = 80
#: A cluster with fewer documents in the sample gets a sample of its own, with up to so many texts.
_FEW_MEMBERS, _OWN_MEMBERS = 8, 150


class Sample:
    """Some texts without their boilerplate, and with only a few of many near copies.

    By default, whole documents are drawn, which depend on the texts and not on their order. If the
    texts are passages, the `rows` of each document must be adjacent.
    """

    def __init__(self, documents: Documents, rows: Ints | None = None) -> None:
        self.documents = documents
        if rows is None:
            lengths = np.diff(documents.tokens().offsets).clip(max=_longest(documents.owners))
            rows = self._shuffled[np.cumsum(lengths[self._shuffled]) <= _WORDS]
        longest = max(_longest(documents.owners), 20_000 // max(len(rows), 1))
        owners = documents.owners[rows]
        owners = np.cumsum(np.diff(owners, prepend=owners[:1]) != 0)
        tokens = documents.tokens().select(rows, longest)
        tokens = without_boilerplate(tokens, owners)
        #: So few texts repeat little, and each of them matters.
        self.is_small = len(tokens.words) < _FEW_WORDS
        counts = tokens.counts
        kept = np.flatnonzero(
            counts.getnnz(axis=1) if self.is_small else find_copies(counts, tokens.stems).counted
        )
        self.drawn = rows
        #: Those of the drawn rows that count.
        self.rows = rows[kept]
        #: Their documents, numbered from 0.
        self.owners = owners[kept]
        self.tokens = tokens.select(kept)
        self._means: dict[SentenceModel, Floats] = {}
        n_documents = documents.owners[-1] + 1
        rare = documents.rare_terms if n_documents >= _FEW_DOCUMENTS else ()
        #: (stems,) see `TermCounts.rare_terms`.
        self.is_rare = np.array([stem in rare for stem in tokens.stems])

    def with_enough_of(self, members: Bools) -> "Sample":
        """Give this sample, or another if this one has missed a cluster."""
        documents = self.documents
        owners = documents.owners
        seen = len(np.unique(owners[self.drawn[members[self.drawn]]]))
        if seen >= _FEW_MEMBERS:
            return self
        if 2 * seen >= len(np.unique(owners[members & ~non_answers(documents.tokens())])):
            return self
        order = self._shuffled
        chosen = owners[order[members[order]][:_OWN_MEMBERS]]
        is_drawn = np.isin(owners, chosen)
        is_drawn[self.drawn[: 4 * len(chosen)]] = True
        return Sample(documents, order[is_drawn[order]])

    def grouping(self, members: Bools) -> sp.csr_matrix:
        """(a cluster's documents, the sample's texts) give the members that each document has."""
        places = np.flatnonzero(members[self.rows])
        distinct, documents = np.unique(self.owners[places], return_inverse=True)
        cells = np.ones(len(places), np.float32), (documents, places)
        return sp.csr_matrix(cells, (len(distinct), len(self.rows)))

    def f1_scores(self, terms: sp.csr_matrix) -> Floats:
        """(stems,) say how well a search for each term would find a cluster, whose `terms` are
        the sample's, added up by its `grouping`.

        Recall counts the cluster's documents, and precision the texts that have the term.
        """
        recall = terms.getnnz(axis=0) / max(terms.shape[0], 1)
        precision = terms.sum(axis=0).A1 / np.maximum(self.tokens.document_frequency, 1)
        return np.asarray(2 * recall * precision / (recall + precision + 1e-12))

    def mean_vector(self, model: SentenceModel) -> Floats:
        """Give the mean meaning of the texts: a little short, so that no text equals it."""
        if model not in self._means:
            vectors = embed(model, self.documents.read(spread(self.rows, 4 * EMBEDDED)))
            self._means[model] = vectors.sum(axis=0) / (len(vectors) + 1)
        return self._means[model]

    @cached_property
    def _shuffled(self) -> Ints:
        """The texts that answer, document by document, in the order of the documents' keys."""
        owners = self.documents.owners
        order = np.argsort(self.documents.keys[np.searchsorted(owners, owners)], kind="stable")
        return order[~non_answers(self.documents.tokens())[order]]

    @cached_property
    def terms(self) -> sp.csr_matrix:
        """(texts, stems) which has which term."""
        return self.tokens.counts.sign().astype(np.float32)


def _longest(owners: Ints) -> int:
    are_passages = len(owners) and owners[-1] + 1 < len(owners)
    return _WORDS_PER_PASSAGE if are_passages else _WORDS_PER_DOCUMENT


def spread(rows: Ints, count: int) -> Ints:
    """Take at most `count` texts at even steps, so that they come from many documents."""
    return rows[:: len(rows) // count + 1]
