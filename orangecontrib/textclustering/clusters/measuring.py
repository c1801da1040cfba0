"""Draw a random sample, and record a person's answers about it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral

import numpy as np

from ..base.arrays import Bools, Ints, count_true
from ..base.errors import InputError, warn_of
from ..base.progress import Progress, silent
from ..text.documents import Documents, digest
from .correcting import clusters_by_row, decide, relearnt
from .decisions import BY_PERSON, Decisions, Source, among
from .model import Cluster, ClusterModel
from .placement import Placement, Which
from .samples import Measurement, frame_numbers, refined


def to_measure(placement: Placement, n: int = 200, random_state: int | None = 0) -> Ints:
    """Give the rows of a random sample, for `check(..., measure=True)`.

    They come in random order, so any first part of them is a random sample too. Of identical
    texts, one row is given. Documents that are already checked or measured are left out, and the
    frames with the fewest draws for their size come first.
    """
    if not isinstance(n, Integral) or n < 0:
        raise InputError(f"The size of a sample is a whole number of 0 or more, not {n!r}.")
    model, keys = placement.model, placement.keys
    rows = np.random.default_rng(random_state).permutation(np.argsort(keys, kind="stable"))
    rows = rows[np.sort(np.unique(keys[rows], return_index=True)[1])]
    # Those that were answered before a cluster was added may have inspired it, and so come last.
    rows = rows[np.argsort(among(keys[rows], model.sample_keys), kind="stable")]
    frames = frame_numbers(model.frames, keys[rows])
    is_open = ~among(keys[rows], _settled(model))
    is_drawn = among(keys[rows], _drawn_for_all(model))
    fractions = np.zeros(len(rows))
    for frame in np.unique(frames):
        own = frames == frame
        places = count_true(own & is_drawn) + np.cumsum(is_open[own]) - 0.5
        fractions[own] = places / max(count_true(own & (is_open | is_drawn)), 1)
    return rows[is_open][np.argsort(fractions[is_open], kind="stable")][:n]


def measure(placement: Placement, answers: Mapping[int, Sequence[Which]]) -> Placement:
    """Add rows to the sample, and put them in exactly the clusters that a person has given."""
    targets = clusters_by_row(placement, answers)
    model = placement.model
    keys, rows, copies = np.unique(placement.keys, return_index=True, return_counts=True)
    answered = frozenset(placement.keys[list(targets)].tolist())
    settled = _settled(model)
    if unusable := answered & settled - model.sample_keys:
        warn_of([
            f"{len(unusable):,} of these documents cannot measure the clusters, which have learnt "
            "from them. `to_measure` gives documents that can."
        ])  # fmt: skip
    if answered - settled:
        model = replace(model, frames=refined(model.frames, keys))
        frames = frame_numbers(model.frames, keys)
        is_drawn = among(keys, answered - settled)
        is_drawn |= _passed_over(frames, copies, is_drawn, among(keys, settled))
        for cluster, members in zip(model.children(None), placement.memberships.T, strict=True):
            record = measurement_of(model, cluster) or Measurement(meaning_of(model, cluster))
            is_new = ~np.isin(frames, frames[among(keys, record.drawn)])
            record = Measurement(
                record.meaning,
                record.drawn.union(keys[is_drawn].tolist()),
                record.known | truth_of(model, cluster).keys.intersection(keys[is_new].tolist()),
                np.union1d(record.members, keys[is_new & members[rows]]),
            )
            model = model.changed(cluster.id, measurement=record)
    return decide(placement.with_model(model), targets, model.children(None), Source.SAMPLE)


def measured(placement: Placement) -> Bools:
    """(documents,) give one row for each text of the sample that measures the present clusters."""
    model = placement.model
    keys, rows = np.unique(placement.keys, return_index=True)
    found = np.zeros(len(placement.keys), bool)
    found[rows] = among(keys, _drawn_for_all(model) & model.sample_keys)
    return found


def without_sample(placement: Placement) -> Placement:
    """Give up the sample of these data, with its answers. Other batches keep theirs."""
    model = placement.model
    gone = _keys_of_own_frames(placement)
    clusters = []
    for cluster in model.clusters:
        if record := cluster.measurement:
            members = record.members[~among(record.members, gone)]
            record = Measurement(record.meaning, record.drawn - gone, record.known - gone, members)
        answers = cluster.decisions[Source.SAMPLE].without(gone)
        record = record if record and record.drawn else None
        clusters.append(replace(cluster.with_decisions(Source.SAMPLE, answers), measurement=record))
    frames = tuple(frame for frame in model.frames if frame[0] not in gone)
    return placement.with_model(replace(model.having(clusters), frames=frames))


def learn_from_sample(placement: Placement, progress: Progress = silent) -> Placement:
    """Teach the clusters from the sample of these data. They must then be measured anew."""
    model = placement.model
    answered = model.sample_keys & _keys_of_own_frames(placement)
    clusters = []
    for cluster in model.clusters:
        decided = cluster.decided_by(BY_PERSON).only(answered)
        clusters.append(
            cluster.with_decisions(Source.USER, cluster.decisions[Source.USER].then(decided))
        )
    model = replace(model.having(clusters), checked=model.checked | answered & _settled(model))
    return relearnt(
        without_sample(placement.with_model(model)), placement.ids or [], True, progress
    )


def measurement_of(model: ClusterModel, cluster: Cluster) -> Measurement | None:
    """Give the record of a cluster as it is now meant. That of a group follows from its parts'."""
    meaning = meaning_of(model, cluster)
    if cluster.measurement is not None and cluster.measurement.meaning == meaning:
        return cluster.measurement
    if cluster.classifier:
        return None
    return joint_measurement(model, model.children(cluster.id), meaning)


def joint_measurement(
    model: ClusterModel, clusters: Sequence[Cluster], meaning: str
) -> Measurement | None:
    """Give the record for the union of some clusters, if all of them have one."""
    records = [record for each in clusters if (record := measurement_of(model, each))]
    if len(records) < len(clusters):
        return None
    return Measurement.of_union(records, meaning)


def meaning_of(model: ClusterModel, cluster: Cluster) -> str:
    """Give a digest of a cluster's definitions and rules, and of which clusters a group holds."""
    parts: set[str] = set()
    for each in model.branch(cluster.id):
        parts.update(each.definition.texts, (f"rule {line}" for line in each.rule.splitlines()))
        if each.classifier is None:
            parts.update(f"child {child.id}" for child in model.children(each.id))
    return digest(repr(sorted(parts))).hex()


def truth_of(model: ClusterModel, cluster: Cluster) -> Decisions:
    """Give all that a person has said of a cluster's documents, its examples included."""
    examples = [text for each in model.branch(cluster.id) for text in each.definition.examples]
    given = Decisions(frozenset(Documents(examples).keys.tolist()))
    return given.then(model.decisions_on(cluster.id, BY_PERSON))


def _passed_over(frames: Ints, copies: Ints, is_drawn: Bools, is_settled: Bools) -> Bools:
    """Draw settled texts at the rate at which open ones were just drawn.

    `to_measure` does not ask about them. A sample that is continued after teaching would otherwise
    have too few of the documents that the user chose to decide.
    """
    open_rows = np.bincount(frames, copies * ~is_settled)
    rates = np.bincount(frames, is_drawn) / np.maximum(open_rows, 1)
    random = np.random.default_rng(np.flatnonzero(is_drawn))
    return is_settled & (random.random(len(frames)) < rates[frames] * copies)


def _keys_of_own_frames(placement: Placement) -> frozenset[int]:
    """Give the keys of the frames that lie mostly in these data."""
    frames = [each for each in placement.model.frames if np.isin(each, placement.keys).mean() > 0.5]
    return frozenset(key for frame in frames for key in frame.tolist())


def _settled(model: ClusterModel) -> frozenset[int]:
    """Give the keys of the documents that a person has decided for every cluster at the top."""
    return frozenset.intersection(*(truth_of(model, each).keys for each in model.children(None)))


def _drawn_for_all(model: ClusterModel) -> frozenset[int]:
    record = joint_measurement(model, model.children(None), "")
    return record.drawn if record else frozenset()
