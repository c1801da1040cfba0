"""Words and meaning, side by side in one row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Rows, dense, largest, unit_rows
from ..base.memo import Memo
from ..base.progress import Progress, part, silent
from ..text.documents import Documents
from ..text.meaning import SentenceModel, embed
from .spaces import Space, TermSpace, Vectors

#: Of more documents, only a sample is embedded. Their words place the others.
MAX_EMBEDDED = 40_000
_BLOCK = 5000  # rows that are joined at a time, which takes several copies of them
#: The share of meaning in a cosine. Texts in several languages have few words in common.
_LEAST_SHARE, _MOST_SHARE, _SHARE_IF_MIXED = 0.2, 0.5, 0.9
_COMPARED, _NEIGHBOURS = 1500, 15  # documents
EVERY_KEY = 2**48


@dataclass(frozen=True, eq=False)
class JointSpace:
    terms: TermSpace
    model: SentenceModel
    #: (dimensions,) the mean vector. All point roughly one way, and what differs is the rest.
    origin: Floats
    share: float
    #: Only documents with a lower key are embedded, and so a text fares alike in any batch.
    key_limit: int = EVERY_KEY
    of_texts: bool = True

    def rows(self, documents: Documents, progress: Progress = silent) -> sp.csr_matrix:
        words, is_embedded = self.terms.rows(documents), self.embedded(documents)
        blocks = []
        for start in range(0, max(len(documents), 1), _BLOCK):
            end = min(start + _BLOCK, len(documents))
            own = part(progress, start / max(len(documents), 1), end / max(len(documents), 1))
            meaning = self._meaning(documents.texts[start:end], is_embedded[start:end], own)
            views = words[start:end] * np.sqrt(1 - self.share), meaning * np.sqrt(self.share)
            blocks.append(unit_rows(sp.hstack(views, format="csr").sorted_indices()))
            own(1)
        return sp.vstack(blocks, format="csr")

    def _meaning(self, texts: Sequence[str], wanted: Bools, progress: Progress) -> sp.csr_matrix:
        chosen = np.flatnonzero(wanted)
        if not len(chosen):
            return sp.csr_matrix((len(texts), len(self.origin)))
        vectors = embed(self.model, [texts[row] for row in chosen], progress)
        spread = sp.eye(len(texts), format="csc")[:, chosen]
        return spread @ sp.csr_matrix(unit_rows(vectors - self.origin))

    def embedded(self, documents: Documents) -> Bools:
        if not len(documents):
            return np.zeros(0, bool)
        return _says_something(self.terms, documents) & (documents.keys < self.key_limit)

    def known(self, documents: Documents) -> Floats:
        share = self.share * self.embedded(documents)
        return np.sqrt(share + (1 - share) * self.terms.known(documents) ** 2)


def terms_of(space: Space | None) -> Space | None:
    """A space without its meaning."""
    return space.terms if isinstance(space, JointSpace) else space


def _says_something(terms: TermSpace, documents: Documents) -> Bools:
    """Neither empty texts nor non-answers mean anything."""
    counts = terms.counter.count(documents)
    return (counts.matrix.getnnz(axis=1) > 0) & ~counts.non_answers


def with_meaning(
    documents: Documents, words: Vectors, model: SentenceModel, progress: Progress
) -> Vectors:
    """Vectors of words, with those of a sentence model beside them."""

    def make() -> Vectors:
        assert isinstance(words.space, TermSpace)
        assert words.counted is not None
        keys = np.unique(documents.keys[_says_something(words.space, documents)])
        progress(0)
        limit = int(keys[MAX_EMBEDDED]) if len(keys) > MAX_EMBEDDED else EVERY_KEY
        counted = words.counted & (documents.keys < limit)
        # The near copies, which are not counted, are embedded after these.
        done = counted.sum() / max(min(len(keys), MAX_EMBEDDED), counted.sum(), 1)
        texts = [documents.texts[row] for row in np.flatnonzero(counted)]
        vectors = embed(model, texts, part(progress, 0, done))
        # A little short of the mean, so that a text keeps a direction even if it is the only one.
        origin = vectors.sum(axis=0, dtype=float) / (len(vectors) + 0.01)
        if documents.all_tokens().is_mixed:
            share = _SHARE_IF_MIXED
        else:
            some = largest(-documents.keys[counted], _COMPARED)
            share = _fair_share(words.rows[counted][some], vectors[some] - origin)
        space = JointSpace(words.space, model, origin, share, limit)
        rows = space.rows(documents, part(progress, done, 1))
        return replace(words, space=space, rows=rows, counted=counted, memo=Memo())

    return words.memo.once("with meaning", model, make, progress)


def _fair_share(words: Rows, meaning: Floats) -> float:
    """The share at which both views count alike. Cosines of meaning differ more than those of
    words, most of all among long texts, and at a half they would drown them."""

    def contrast(rows: Rows) -> float:
        """How much nearer a document is to its neighbours than to the rest."""
        cosines = np.sort(dense(unit_rows(rows) @ unit_rows(rows).T))[:, :-1]
        return float(cosines[:, -_NEIGHBOURS:].mean() - cosines.mean())

    if len(meaning) <= 4 * _NEIGHBOURS:
        return _MOST_SHARE
    own, other = contrast(words), contrast(meaning)
    return round(float(np.clip(own / (own + other + 1e-12), _LEAST_SHARE, _MOST_SHARE)), 3)


def sample_notices(vectors: Vectors) -> list[str]:
    if not isinstance(vectors.space, JointSpace) or vectors.space.key_limit == EVERY_KEY:
        return []
    return [
        f"{MAX_EMBEDDED:,} documents were read for meaning. The others are placed by their words."
    ]
