"""The two rules that rank a cluster's candidates: the thesis's, and ours."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import scipy.sparse as sp

from ..arrays import Bools, Floats, count_true, largest, unit_rows
from ..text import Tokens
from ..weighting import TermWeighting
from .candidates import Candidates, is_mostly_negated
from .wording import Wording

_SHORTLIST = 120  # candidates whose coverage is counted
_KEPT = 10  # ranked names for each cluster


@dataclass(frozen=True, eq=False)
class Ranked:
    """A candidate, scored for one cluster."""

    text: str
    score: float
    terms: frozenset[int]
    #: (documents of the cluster,) which have all its terms. The thesis's rule does not ask.
    covers: Bools | None = None


def nearest_to_centroid(
    candidates: Candidates, centroid: Floats, weighting: TermWeighting, sample: Tokens
) -> list[Ranked]:
    """The thesis's rule (5.5): weigh each phrase as a document; compare it with the centroid."""
    if not len(candidates):
        return []
    counts = candidates.counts()
    cosines = (unit_rows(weighting.transform(counts)) @ centroid).round(12)
    best = largest(cosines, _SHORTLIST)
    honest = (index for index in best if not is_mostly_negated(sample, candidates.phrase(index)))
    return [
        Ranked(candidates.spell(index, sample), cosines[index], frozenset(counts[index].indices))
        for index in islice(honest, _KEPT)
    ]


def most_telling(
    candidates: Candidates,
    contrast: Floats,
    members: Bools,
    breadth: float,
    holders: sp.csr_matrix,
    wording: Wording,
    sample: Tokens,
) -> list[Ranked]:
    """Our rule: a name is typical of its cluster alone, finds it in a search, and reads well.

    `contrast` is the centroid less the others. `holders` (stems, documents) is 1 where a document
    has a stem.
    """
    present = (sample.document_frequency > 0) | ~sample.is_term
    candidates = candidates.keep(np.all(present[candidates.stems], axis=1))
    candidates = candidates.keep(wording.well_formed(candidates))
    terms = candidates.counts().sign()
    n_terms = terms.getnnz(axis=1)
    typical = np.sqrt(np.maximum(terms @ contrast / np.sqrt(n_terms), 1e-9))
    typical *= wording.first_impression(candidates, breadth)

    # No phrase covers more of the cluster than its rarest word does.
    share = sample.document_frequency / len(sample)
    rarest = np.where(sample.is_term[candidates.stems], share[candidates.stems], 1).min(axis=1)
    shortlist = largest((typical * np.sqrt(rarest)).round(12), _SHORTLIST)

    hits = (terms[shortlist] @ holders).tocsr()
    hits.data = hits.data == np.repeat(n_terms[shortlist], np.diff(hits.indptr))
    inside = hits @ members.astype(float)
    f1 = 2 * inside / (hits @ np.ones(len(members)) + members.sum())
    promise = (typical[shortlist] * f1).round(12)

    ranked: list[Ranked] = []
    for place in largest(promise, count_true(inside)):
        if len(ranked) == _KEPT and promise[place] <= ranked[-1].score:
            break  # readability can only lower a score
        index = shortlist[place]
        if is_mostly_negated(sample, candidates.phrase(index)):
            continue
        text = candidates.spell(index, sample)
        score = promise[place] * wording.readability(text, candidates.phrase(index), sample)
        row = slice(*hits.indptr[place : place + 2])
        covers = np.zeros(len(members), bool)
        covers[hits.indices[row]] = hits.data[row]
        own_terms = frozenset(terms.indices[slice(*terms.indptr[index : index + 2])].tolist())
        ranked.append(Ranked(text, score, own_terms, covers[members]))
        ranked = sorted(ranked, key=lambda name: -name.score)[:_KEPT]
    return ranked
