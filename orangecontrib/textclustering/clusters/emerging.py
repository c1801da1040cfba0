"""Find the subjects that are new in a wave, also where old clusters have absorbed them.

A new subject shows as a neighbourhood, of documents that are similar or that share a term, which
are nearly all from the new wave. This is a scan statistic (Kulldorff 1997): every neighbourhood
gets a score, and the highest scores under shuffled waves tell how high one must be.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, count_true, unit_rows
from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..vectors.corpus import EncodedCorpus
from .finding import centres_around
from .names import suggested_names
from .nodes import Centre, Classifier
from .placement import Placement

#: The chance that a subject is proposed where there is none.
RISK = 0.07
#: A neighbourhood is centred on a third of this many documents, and a fifth have its full weight.
NEIGHBOURS = 45
#: A new subject is more than this many times as common as before.
GROWTH = 2.5
_SAMPLE = 1500  # documents of the new wave; of the earlier ones, twice as many
_SHUFFLES = 500
_MOST_SUBJECTS = 5


@dataclass(frozen=True, eq=False)
class Subject:
    """A proposal for a cluster.

    Attributes
    ----------
    name : str
    rows : array of int
        The documents that it would have.
    share, former_share : float
        Its share of the new documents, and of the earlier ones.
    """

    name: str
    rows: Ints
    share: float
    former_share: float
    #: Its centre is made anew from these, since edits may change the order of the terms: its most
    #: typical rows, and for each document whether it is new, and its key.
    core: Ints
    is_new: Bools
    keys: Ints


def new_subjects(placement: Placement, is_new: Bools, progress: Progress = silent) -> list[Subject]:
    """Propose subjects that were rare before the documents that are new, the clearest first."""
    if is_new.all() or not is_new.any():
        raise InputError("Some of the documents must be new, and some must be earlier ones.")
    corpus = placement.corpus.widened()
    cores = _scan(corpus, is_new, progress)
    centres = [_centre(corpus, core, is_new) for core in cores]
    if not centres:
        return []
    model = replace(placement.model, vectorizer=corpus.vectorizer)
    trial = placement.with_model(model.extended([Classifier(centre) for centre in centres]))
    clusters = [trial.model[model.next_id + place] for place in range(len(centres))]
    names = suggested_names(trial, clusters, taken=[each.name for each in model.clusters])
    covered = [placement.members(each.id) for each in model.clusters]
    subjects = []
    for cluster, core, name in zip(clusters, cores, names, strict=True):
        members = trial.members(cluster.id)
        share, former_share = members[is_new].mean(), members[~is_new].mean()
        if not is_covered(members, covered) and share > GROWTH * former_share:
            rows = np.flatnonzero(members)
            text = name.text or "New subject"
            subjects.append(Subject(text, rows, share, former_share, core, is_new, placement.keys))
            covered.append(members)
    return subjects


def is_covered(members: Bools, clusters: Iterable[Bools]) -> bool:
    """Tell whether a cluster, or an earlier proposal, has much the same members already."""
    return any(3 * count_true(members & own) > 2 * count_true(members | own) for own in clusters)


def add_subject(placement: Placement, subject: Subject) -> Placement:
    """Make a cluster of a proposal. The other clusters stay as they are."""
    corpus = placement.corpus.widened()
    if not np.array_equal(subject.keys, placement.keys):
        raise InputError("This subject was found in other texts. Look for new subjects again.")
    model = replace(placement.model, vectorizer=corpus.vectorizer)
    names = free_names([subject.name], [cluster.name for cluster in model.clusters])
    grown = model.extended([Classifier(_centre(corpus, subject.core, subject.is_new))], names)
    return placement.with_model(grown).with_new([model.next_id])


def _scan(corpus: EncodedCorpus, is_new: Bools, progress: Progress) -> list[Ints]:
    """Give the new rows of each neighbourhood that has more of them than chance would give."""
    random = np.random.default_rng(0)
    vectors = corpus.vectors(progress)
    # In random order, so that a tie between neighbours favours neither side.
    rows = random.permutation(np.flatnonzero(vectors.best(vectors.usable & ~corpus.non_answers)))
    is_new = is_new[rows]
    is_taken = np.where(is_new, is_new.cumsum() <= _SAMPLE, (~is_new).cumsum() <= 2 * _SAMPLE)
    rows, is_new = rows[is_taken], is_new[is_taken]
    size = min(NEIGHBOURS, len(rows) // 4)
    if size < 5:
        return []
    places = np.argsort(np.argsort(rows))
    cosines = vectors.take(np.flatnonzero(np.isin(vectors.owners, rows))).documents.kernel()
    by_meaning = _neighbourhoods(cosines.astype(np.float32)[np.ix_(places, places)], size)
    by_term = sp.csr_matrix(corpus.texts.counts().matrix[rows].T > 0, dtype=float)
    is_useful = (by_term.getnnz(axis=1) > size / 5) & (by_term.getnnz(axis=1) < 2 * size)
    weights = sp.vstack((by_meaning, unit_rows(by_term[is_useful])), format="csr")
    progress(0.8)
    excess = is_new - is_new.mean()
    shuffled = random.permuted(np.tile(excess, (_SHUFFLES, 1)), axis=1)
    by_chance = np.quantile((weights @ shuffled.T).max(axis=0), 1 - RISK)
    scores = weights @ excess
    found: list[Ints] = []
    while scores.max() > by_chance and len(found) < _MOST_SUBJECTS:
        best = weights[scores.argmax()]
        core = best.indices[(best.data > best.data.max() / 3) & is_new[best.indices]]
        found.append(rows[core])
        scores[(weights @ best.T).toarray()[:, 0] > 0.25] = 0
    return found


def _neighbourhoods(cosines: Floats, size: int) -> sp.csr_matrix:
    """(documents, documents) give rows of length 1, which weigh the neighbours of each document.

    They are the neighbours of the mean of its nearest ones, which is a step of mean shift.
    """

    def matrix(values: Floats, columns: Ints) -> sp.csr_matrix:
        starts = np.arange(len(columns) + 1) * columns.shape[1]
        return sp.csr_matrix((values.ravel(), columns.ravel(), starts), cosines.shape)

    nearest = np.argpartition(-cosines, size // 3, axis=1)[:, : size // 3]
    to_mean = matrix(np.ones(nearest.shape, np.float32), nearest) @ cosines
    nearest = np.argpartition(-to_mean, size, axis=1)[:, : size + 1]
    closeness = np.take_along_axis(to_mean, nearest, axis=1)
    ranked = -np.sort(-closeness, axis=1)
    weights = np.minimum(closeness, ranked[:, [size // 5]]) - ranked[:, [size]]
    return unit_rows(matrix(weights + 1e-6, nearest))


def _centre(corpus: EncodedCorpus, rows: Ints, is_new: Bools) -> Centre:
    """Centre a cluster on some rows. It reaches as far out as the documents are mostly new."""
    vectors = corpus.vectors()
    run = centres_around(corpus, np.isin(vectors.owners, rows)[:, None])
    strengths = vectors.best(corpus.vectorizer.assign(run, vectors)[1][:, 0])
    order = np.argsort(-strengths)
    gains = np.where(is_new, 1 / is_new.mean(), -GROWTH / (~is_new).mean())[order].cumsum()
    # Copies cannot be parted, so a cut lies only where the strength falls.
    last = np.where(np.diff(strengths[order], append=-1) < 0, gains, -np.inf).argmax()
    return Centre(run, 0, float(strengths[order[last : last + 2]].mean()))
