"""The tones of memberships."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.kernel_ridge import KernelRidge

from ..base.arrays import Bools, Floats, Ints, count_true
from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.progress import Progress, part, silent
from ..clusters.model import Cluster
from ..clusters.teaching import learners
from ..okm.centres import compact
from ..text.documents import folded
from ..text.tone import ToneJudge, choose_judge
from ..vectors.corpus import EncodedCorpus
from .bases import Base
from .correcting import decide
from .decisions import among
from .editing import splittable, with_parts
from .model import ToneWeights
from .nodes import Classifier, Scorer, Subset
from .non_answers import find_non_answers
from .placement import Placement, RowNumbers, Which
from .shares import chosen_clusters

#: A tone that is nearer to 0 is neutral, or mixed.
NEUTRAL = 0.2
#: Of a membership's passages, the one that fits the cluster best counts this many times.
BEST_PASSAGE = 3.0
#: The ridge of what corrections teach: the larger, the less one correction moves similar passages.
RIDGE = 0.5
#: So many other passages are taken to be right, unless they have this cosine with a corrected one.
#: Without them, a user who corrects errors of one kind would shift all tones.
ANCHORS, ALIKE = 1000, 0.6
#: Stands wherever tones are shown.
JUDGED_BY_PROGRAM = "A program judged the tones, and some are wrong."
TONE_NAMES = {1: "praise", 0: "neutral", -1: "complaint"}
#: More than any margin, so a passage falls below the threshold but keeps its rank.
_OTHER_TONE = 2.0
_PART_NAMES = {1: "praise", -1: "complaints", 0: "neutral"}


def tone_kinds(tones: Floats) -> Floats:
    """Give 1 for praise, -1 for a complaint and 0 for neither. NaN stays."""
    return np.sign(tones) * (np.abs(tones) >= NEUTRAL) + 0.0  # which turns -0 into 0


@dataclass(frozen=True, eq=False)
class ByTone(Subset):
    """Takes those documents of its parent that have one tone."""

    judge: ToneJudge
    kind: int
    weights: ToneWeights = ()

    def decision_function(self, passages: Scorer) -> tuple[Floats, Floats]:
        """Give the parent's margins and strengths, lowered for any other tone."""
        vectors = passages.vectors
        margins, strengths = self.parent.decision_function(passages)
        tones = _unit_tones(self.judge, passages.corpus, self.weights)
        is_best = margins == vectors.best(margins)[vectors.owners]
        firsts = np.flatnonzero(is_best)[np.unique(vectors.owners[is_best], True)[1]]
        weights = ((margins >= 0) & vectors.are_own(strengths)).astype(float)
        weights[firsts] = BEST_PASSAGE
        means = _cautious(
            _means(tones[vectors.numbers], vectors.owners, weights, len(vectors.rows))
        )
        differs = (tone_kinds(means) != self.kind)[vectors.owners]
        return margins - _OTHER_TONE * differs, strengths / (1 + differs)


def with_tones(
    placement: Placement,
    progress: Progress = silent,
    download: bool = True,
    meaning: bool | str = True,
) -> Placement:
    """Give each membership a tone, from its own passages.

    This downloads a sentence model if it needs one, unless `download` is False. `meaning` may name
    a model or a folder. With False, English texts are judged by their words, and less well.
    """
    model = placement.model
    texts = placement.corpus.texts
    if texts.language == "en":  # a new batch may plainly be in another language
        texts = placement.texts
    at_hand = model.vectorizer.sentence_model
    if model.tone_judge is not None and meaning is True:
        at_hand = model.tone_judge.model
        meaning = at_hand is not None
    judge = choose_judge(texts, at_hand, meaning, download, part(progress, 0, 0.1))
    passage_tones(judge, placement.corpus, part(progress, 0.1, 1))
    return placement.with_model(replace(model, tone_judge=judge))


def without_tones(placement: Placement) -> Placement:
    """Corrected tones are kept for later, and clusters that were split by tone stay so."""
    return placement.with_model(replace(placement.model, tone_judge=None))


def tones_of(placement: Placement, clusters: Sequence[Which] | None) -> Floats:
    """Give the tones in some clusters of any level: the mean over each membership's evidence."""
    model, chosen = placement.model, chosen_clusters(placement, clusters)
    found = np.full((len(chosen), len(placement.keys)), np.nan)
    if model.tone_judge is None:
        raise InputError("These clusters have no tones yet. Use `with_tones` first.")
    if not len(placement.keys):
        return found.T
    unit_tones = _unit_tones(model.tone_judge, placement.corpus, model.tone_weights)
    owners = placement.units.owners
    for own, cluster in zip(found, chosen, strict=True):
        weights = np.zeros(len(owners))
        # Not the passages of its subclusters, so that a split changes nothing.
        for each in learners(model, [cluster.id]):
            taken, best = placement.passages_of(each)
            weights[taken] = weights[taken].clip(1)
            weights[best] = BEST_PASSAGE
        own[:] = _cautious(_means(unit_tones, owners, weights, len(own)))
        if corrections := model.corrected_tones(cluster.id):
            rows = np.flatnonzero(np.isin(placement.keys, list(corrections)) & ~np.isnan(own))
            own[rows] = [corrections[key] for key in placement.keys[rows].tolist()]
    return found.T


def tone_shares(
    placement: Placement, base: Base, clusters: Sequence[Which] | None = None
) -> pd.DataFrame:
    """Give the count of each tone in each cluster, and its share of the base."""
    chosen = chosen_clusters(placement, clusters)
    kinds = tone_kinds(tones_of(placement, clusters))
    members = {name: kinds == kind for kind, name in TONE_NAMES.items()}
    columns = {name: base.counts(each) for name, each in members.items()}
    columns |= {f"{name}_share": base.shares(each) for name, each in members.items()}
    frame = pd.DataFrame(columns, pd.Index([each.name for each in chosen], name="cluster"))
    frame.attrs.update(base=base.statement, status=JUDGED_BY_PROGRAM)
    return frame


def correct_tone(
    placement: Placement, rows: RowNumbers, cluster: Which, tone: int | None
) -> Placement:
    """Set the tone of some members to 1, 0 or -1. None takes a correction back.

    It holds for these texts and their copies, and similar passages learn from it.
    """
    if tone is not None and tone not in TONE_NAMES:
        raise InputError(
            f"A tone is 1 for praise, 0 for neutral or -1 for a complaint, not {tone!r}."
        )
    model, own, chosen = placement.model, placement.cluster(cluster), placement.positions(rows)
    if len(outside := chosen[np.isnan(tones_of(placement, [own.id])[chosen, 0])]):
        raise InputError(f'Row {outside[0]} is not in "{own.name}", and so has no tone there.')
    if own.parent is not None and tone_of(own) is not None:
        own = model[own.parent]
    keys = set(placement.keys[chosen].tolist())
    for each in model.lineage(own.id):
        kept = {key: kind for key, kind in each.tones if key not in keys}
        if each.id == own.id and tone is not None:
            kept |= dict.fromkeys(keys, int(tone))
        model = model.changed(each.id, tones=tuple(sorted(kept.items())))
    return _sorted_by_tone(_with_tone_lesson(placement.with_model(model)), own, keys)


def _with_tone_lesson(placement: Placement) -> Placement:
    """Fit the judge's errors on the corrected passages, by kernel ridge regression.

    If some corrected texts are absent, as in the next batch, that is added to the last lesson.
    """
    model = placement.model
    vectors = placement.corpus.vectors()
    if model.is_locked or model.tone_judge is None or not vectors.terms.shape[1]:
        return placement
    keys, rows = np.unique(placement.keys, return_index=True)
    may_teach = ~find_non_answers(placement.corpus.texts)
    targets, are_all_present = {}, True
    for cluster in model.clusters:
        corrections = dict(cluster.tones)
        is_corrected = among(keys, corrections.keys())
        are_all_present &= count_true(is_corrected) == len(corrections)
        for each in learners(model, [cluster.id]) if corrections else ():
            assert each.classifier is not None
            best = placement.scores[each.classifier].best
            for row in rows[is_corrected & (placement.members(each.id) & may_teach)[rows]]:
                targets[best[row]] = corrections[placement.keys[row]]
    former = () if are_all_present else model.tone_weights
    tones = _unit_tones(model.tone_judge, placement.corpus, former)
    by_question = dict(former)
    for question, is_own in _by_question(placement.corpus).items():
        if own := {passage: tone for passage, tone in targets.items() if is_own[passage]}:
            new = _fitted_errors(placement, tones, own, is_own)
            if question in by_question:
                new[:, : by_question[question].shape[1]] += by_question[question]
            by_question[question] = compact(new)
    weights = tuple(by_question.items())
    for cluster in model.clusters:
        if cluster.classifier and isinstance(cluster.classifier.node, ByTone):
            node = replace(cluster.classifier.node, weights=weights)
            model = model.with_classifier(cluster.id, replace(cluster.classifier, node=node))
    return placement.with_model(replace(model, tone_weights=weights))


def _fitted_errors(placement: Placement, tones: Floats, targets: dict, among: Bools) -> Floats:
    """(1, features) fit the errors of some passages, and keep the tones of a sample of others."""
    others = np.argsort(placement.units.keys, kind="stable")
    passages = np.union1d(list(targets), others[among[others]][:ANCHORS])
    is_corrected = np.isin(passages, list(targets))
    errors = np.array([targets.get(each, tones[each]) for each in passages]) - tones[passages]
    own = placement.corpus.vectors().take(passages)
    kernel = own.kernel()
    # A passage that is much like a corrected one may well have the same error.
    is_used = is_corrected | (kernel[is_corrected].max(axis=0) < ALIKE)
    dual = np.zeros(len(passages))
    regression = KernelRidge(RIDGE, kernel="precomputed")
    dual[is_used] = regression.fit(kernel[np.ix_(is_used, is_used)], errors[is_used]).dual_coef_
    return own.sums(dual[:, None])


def _by_question(corpus: EncodedCorpus) -> dict[str, Bools]:
    """Mark each question's passages. A tone that is learnt under one may be wrong under another."""
    questions = corpus.documents.questions
    if questions is None:
        return {"": np.ones(len(corpus.units), bool)}
    owners = corpus.units.owners
    return {folded(name): questions.answers_to(name)[owners] for name in questions.names}


def split_by_tone(placement: Placement, cluster: Which, progress: Progress = silent) -> Placement:
    """Give a cluster children for its praise, its complaints and the rest, on new data too."""
    if placement.cluster(cluster).classifier is None:
        raise InputError("A group cannot be split by tone. Split the clusters in it instead.")
    own = splittable(placement, cluster)
    tones_of(placement, [])  # which says so if there are none
    model = placement.model
    assert model.tone_judge is not None
    passage_tones(model.tone_judge, placement.corpus, progress)
    assert own.classifier is not None
    parts = [
        Classifier(ByTone(own.classifier, model.tone_judge, kind, model.tone_weights))
        for kind in _PART_NAMES
    ]
    former = {each.id for each in model.branch(own.id)[1:]}
    taken = [each.name for each in model.clusters if each.id not in former]
    names = free_names([f"{own.name}: {name}" for name in _PART_NAMES.values()], taken)
    result = with_parts(placement, model, own, parts, names)
    result = result.with_new([c.id for c in result.model.children(own.id)])
    return _sorted_by_tone(result, own, set(model.corrected_tones(own.id)))


def passage_tones(judge: ToneJudge, corpus: EncodedCorpus, progress: Progress = silent) -> Floats:
    judge_all = partial(judge.passage_tones, corpus.passages, progress)
    return corpus.texts.once("tones", (judge, corpus.texts.language), judge_all, progress)


def _unit_tones(judge: ToneJudge, corpus: EncodedCorpus, weights: ToneWeights) -> Floats:
    """Give the tone of each text that was clustered: a passage, or a whole document."""
    found = passage_tones(judge, corpus)
    if len(found) > len(corpus.units):
        found = _means(found, corpus.passages.owners, np.ones(len(found)), len(corpus.units))
    for question, own in weights:
        # A question may be coded alone at one time, and with others at another.
        is_alone = question in ("", folded(corpus.documents.column))
        is_own = _by_question(corpus).get(question, is_alone)
        found = (found + is_own * corpus.vectors().products(own)[:, 0]).clip(-1, 1)
    return found


def _cautious(tones: Floats) -> Floats:
    """Square the tones below 0. Many plain facts lean that way, and are no complaints."""
    return np.where(tones < 0, -(tones**2), tones)


def _means(values: Floats, owners: Ints, weights: Floats, size: int) -> Floats:
    """(size,) give the weighted mean of each owner's values, or NaN if none has a weight."""
    used = np.flatnonzero(weights)
    values, owners, weights = values[used], owners[used], weights[used]
    with np.errstate(invalid="ignore"):
        return np.bincount(owners, values * weights, size) / np.bincount(owners, weights, size)


def tone_of(cluster: Cluster) -> int | None:
    """Give the tone that a cluster takes of its parent, if it was split by tone."""
    node = cluster.classifier and cluster.classifier.node
    return node.kind if isinstance(node, ByTone) else None


def _sorted_by_tone(placement: Placement, parent: Cluster, keys: set[int]) -> Placement:
    """If a cluster is split by tone, put some of its members in the child with their tone."""
    parts = {tone_of(child): child for child in placement.model.children(parent.id)}
    parts.pop(None, None)
    if not parts:
        return placement
    kinds = tone_kinds(tones_of(placement, [parent.id])[:, 0])
    for kind, child in parts.items():
        is_misplaced = (kinds == kind) & ~placement.members(child.id)
        rows = np.flatnonzero(is_misplaced & np.isin(placement.keys, list(keys))).tolist()
        placement = decide(placement, dict.fromkeys(rows, (child,)), list(parts.values()))
    return placement
