"""Clusters that a user knows of, from their names, keywords or examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Bools, Floats, Rows, dense, means, squared_lengths, unit_rows
from ..base.clustering import one_hot
from ..base.errors import InputError
from ..base.progress import Progress
from ..base.threads import one_thread
from ..okm import Centres, Costs
from ..okm.centres import compact
from ..okm.overlap import overlap_to_penalty
from ..okm.start.starter import Guide, Starter
from ..text import TermCounts
from ..text.documents import Documents
from .divisions import ByCentres, rows_in
from .fitting import with_floors
from .joint import EVERY_KEY, JointSpace, terms_of
from .spaces import OwnTokens, Space, TermSpace, Vectors
from .vocabulary import muted

#: By the name of each cluster, its keywords or example texts.
Known = Mapping[str, Sequence[str]]

_ROUNDS = 3
_KEYWORD_TERMS = 3  # a longer text is an example

#: A cluster is there if a document is this near its seed, as a share of the usual strength.
_THERE = 0.5
#: If none shares a word with it, a few need this cosine by meaning. Any two texts have some.
_SAME_MEANING, _FEW = 0.47, 3
#: The range of the strength that a text needs with a seed that no document spoke of.
_UNTIL_THERE = 0.57, 0.65
#: The cosine that the mean of its documents must keep with the seed.
_TRUE_TO_SEED = 0.16
#: It learns from those of its documents that are at least this share as near as the nearest.
_NEAR = 0.4
#: A subject whose centre has this cosine with a known cluster's is that cluster.
_SAME_SUBJECT, _SAME_BROAD_SUBJECT = 0.35, 0.4


def checked_names(known: Known, taken: Sequence[str] = ()) -> list[str]:
    names = [" ".join(str(name).split()) for name in known]
    if not isinstance(known, Mapping):
        raise InputError('Give known clusters by name, as in {"Parking": ["car park"]}.')
    if any(isinstance(examples, str) for examples in known.values()):
        raise InputError("Give each known cluster a list of examples, not one string.")
    if not all(names) or len({*names, *taken}) < len(names) + len(set(taken)):
        raise InputError("Each known cluster needs a name of its own.")
    return names


@dataclass(frozen=True, eq=False)
class Seeds:
    #: (clusters, features) by the terms that some document has, and by all terms.
    points: Floats
    whole: Floats
    #: (clusters,) whether the documents have at most half the words of any name or keyword that is
    #: given for it: only "slow" of "slow delivery".
    are_half_there: Bools


def keywords(known: Known, space: Space, documents: Documents) -> list[str]:
    """The terms of the names and of the short examples, which count however rare they are."""
    counts = _given(known, space, documents)[2]
    short = counts.matrix[counts.matrix.getnnz(axis=1) <= _KEYWORD_TERMS]
    return [counts.keys[column] for column in np.unique(short.indices)]


def seeds(known: Known, space: Space, documents: Documents) -> Seeds:
    """The mean of each one's name and examples."""
    given, owners, counts = _given(known, space, documents)
    there = terms_of(space).counter.count(documents).for_keys(counts.keys).sign()  # type: ignore[union-attr]
    sizes = counts.matrix.getnnz(axis=1)
    short = np.flatnonzero(sizes <= _KEYWORD_TERMS)
    is_whole = sizes > _KEYWORD_TERMS
    if len(short) and counts.keys:
        most = dense((counts.matrix[short].sign() @ there.T).max(axis=1)).ravel()
        is_whole[short] = 2 * most > sizes[short]
    absent = {key for key, n in zip(counts.keys, there.getnnz(axis=0), strict=True) if not n}
    points, whole = (_mean(given, owners, each) for each in (muted(space, absent), space))
    return Seeds(points, whole, ~owners[is_whole].any(axis=0))


def _mean(given: Documents, owners: Bools, space: Space) -> Floats:
    if not isinstance(space, JointSpace):
        return means(space.rows(given), owners)
    space = replace(space, key_limit=EVERY_KEY if space.key_limit else 0)
    found = means(space.rows(given), owners)
    # A name has few words, so its meaning counts for half.
    found[:, -len(space.origin) :] *= max((1 - space.share) / space.share, 1)
    return found


def _given(known: Known, space: Space, documents: Documents) -> tuple[Documents, Bools, TermCounts]:
    """The names and examples; (texts, clusters) whose each is; and their terms."""
    terms = terms_of(space)
    if not isinstance(terms, TermSpace) or not documents.are_prose:
        raise InputError("Known clusters need texts. Cluster by a text column, not by numbers.")
    texts = [text for name, examples in known.items() for text in (name, *examples)]
    owners = np.repeat(np.arange(len(known)), [1 + len(examples) for examples in known.values()])
    given = documents.like(texts) if isinstance(terms.counter, OwnTokens) else Documents(texts)
    return given, one_hot(owners, len(known)), terms.counter.count(given)


def known_division(
    documents: Documents, vectors: Vectors, given: Seeds, overlap: float, progress: Progress
) -> ByCentres:
    """Its first centres grow from the seeds. The rest are the other subjects of the documents,
    which no cluster shows: they are there so that a known cluster does not take them over."""
    rows = rows_in(vectors.space, documents)
    counted = squared_lengths(rows) > 0
    if vectors.counted is not None and vectors.counted.any():
        counted &= vectors.counted
    guide = Guide(vectors.memo, documents.keys, counted, wants_fine_groups=True)
    with one_thread():
        starter = Starter(rows, "cosine", guide)
        start = starter.start("informed", 0, None, np.random.RandomState(0), progress)
        groups = starter.fine_groups(progress)
        assert groups is not None
        learnt, subjects = starter.rows, unit_rows(means(rows, one_hot(groups, groups.max() + 1)))
        if vectors.non_answers is not None and vectors.non_answers.any():
            apart = np.flatnonzero(vectors.non_answers)[:1]
            subjects = np.vstack((subjects, dense(rows[apart])))
            learnt = rows[np.append(starter.positions, apart)]
        broad = unit_rows(start.centres)
        usual = np.median((learnt @ subjects.T).max(axis=1, initial=0))
        first, space = unit_rows(given.points), vectors.space

        def centres(is_there: Bools) -> Centres:
            points = _grown(learnt, first, is_there)
            is_claimed = _claimed(subjects, broad, points[is_there])
            points = _widened(points, is_there, learnt, subjects, is_claimed)
            points[~is_there] = unit_rows(given.whole)[~is_there]
            points = compact(np.vstack((points, subjects[~is_claimed])) / 2)
            penalty = overlap_to_penalty(overlap, Costs(starter.rows, points, "cosine", 0))
            return Centres(points, "cosine", penalty)

        shares_a_word, means_it = _mentions(learnt, first, space)
        is_near = learnt @ first.T >= max(_THERE * usual, 1e-6)
        is_there = (is_near & shares_a_word).any(axis=0) | means_it  # any document speaks of it
        is_mentioned = is_there & ~given.are_half_there
        members = centres(is_there).place(learnt)[0][:, : len(first)]
        is_usual_word = 2 * (members & shares_a_word).sum(axis=0) > members.sum(axis=0)
        is_there &= ~given.are_half_there | is_usual_word | means_it
        if isinstance(space, JointSpace):  # by meaning, one stray mention can grow without end
            is_there &= (first * unit_rows(means(learnt, members))).sum(axis=1) >= _TRUE_TO_SEED
        division = with_floors(ByCentres(space, centres(is_there)), documents, counted)
    assert division.floors is not None
    division.floors[: len(first)][~is_there] = np.clip(usual, *_UNTIL_THERE)
    division.floors[: len(first)][is_mentioned & ~is_there] = _THERE * usual  # but not grown
    return division


def _claimed(subjects: Floats, broad: Floats, points: Floats) -> Bools:
    """Which fine subjects are a known cluster's: by themselves, or by the broad one they are in."""
    fine, whole = ((each @ points.T).max(axis=1, initial=0) for each in (subjects, broad))
    lies_in = subjects @ broad.T
    is_part = (whole >= _SAME_BROAD_SUBJECT)[lies_in.argmax(axis=1)] & (
        lies_in.max(axis=1) >= _SAME_SUBJECT
    )
    return (fine >= _SAME_SUBJECT) | is_part


def _widened(
    points: Floats, is_there: Bools, rows: Rows, subjects: Floats, is_claimed: Bools
) -> Floats:
    """Toward the documents of the subjects that each has claimed, which have no other home."""
    homes = one_hot((rows @ points.T * is_there).argmax(axis=1), len(points)) & is_there
    homes &= is_claimed[(rows @ subjects.T).argmax(axis=1), None]
    return unit_rows(2 * points + unit_rows(means(rows, homes)))


def _mentions(rows: Rows, first: Floats, space: Space) -> tuple[Bools, Bools]:
    """(rows, seeds) which share a word; and (seeds,) whether a few rows mean the same."""
    n_terms = first.shape[1] - (len(space.origin) if isinstance(space, JointSpace) else 0)
    shares_a_word = rows[:, :n_terms] @ first[:, :n_terms].T > 0
    if n_terms == first.shape[1]:
        return shares_a_word, np.zeros(len(first), bool)
    meaning = unit_rows(rows[:, n_terms:]) @ unit_rows(first[:, n_terms:]).T
    return shares_a_word, np.sort(meaning, axis=0)[-_FEW:][0] >= _SAME_MEANING


def _grown(rows: Rows, first: Floats, is_there: Bools) -> Floats:
    """Each seed, again and again averaged with the mean of the documents that are clearly its."""
    to_seed, points = rows @ first.T, first
    for _ in range(_ROUNDS):
        strengths = rows @ points.T
        own = one_hot(strengths.argmax(axis=1), len(points)) & (to_seed > 0) & is_there
        for cluster in np.flatnonzero(own.any(axis=0)):
            ranked = np.sort(strengths[own[:, cluster], cluster])
            own[:, cluster] &= strengths[:, cluster] >= max(
                ranked[len(ranked) // 5], _NEAR * ranked[-3:].mean()
            )
        points = unit_rows(unit_rows(means(rows, own)) + first)
    return points
