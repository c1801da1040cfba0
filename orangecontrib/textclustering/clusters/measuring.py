"""Draw a random sample and record a user's answers. These are methods of `ClusteredDocuments`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.errors import InputError, warn_of
from ..base.progress import Progress, silent
from ..clusters.model import Cluster, ClusterModel
from .samples import Answers, Draw, answers_for, answers_for_any, decisions_for

if TYPE_CHECKING:
    from ..clusters.results import ClusteredDocuments as Result


def to_measure(self: "Result", n: int = 200, random_state: int | None = 0) -> Ints:
    """Give the rows of a random sample, for `check(..., measure=True)`.

    They come in random order, so any first part of them is a random sample too. Of identical
    texts, one row is given. Documents that are already checked or measured are left out.
    """
    if not isinstance(n, Integral) or n < 0:
        raise InputError(f"The size of a sample is a whole number of 0 or more, not {n!r}.")
    model, keys = current_model(self), self.keys
    rows = np.random.default_rng(random_state).permutation(np.argsort(keys, kind="stable"))
    rows = rows[np.sort(np.unique(keys[rows], return_index=True)[1])]
    rows = rows[~np.isin(keys[rows], list(_settled(model)))]
    # Those that were measured before a cluster changed may have inspired the change.
    was_seen = np.isin(keys[rows], model.sample_keys)
    return rows[np.argsort(was_seen, kind="stable")][:n]


def with_measured(self: "Result", targets: Mapping[int, Sequence[Cluster]]) -> "Result":
    """Add rows to the sample, with the clusters that they belong in. No membership changes."""
    current, model = current_model(self), self.cluster_model
    ids = {int(self.keys[row]): {each.id for each in own} for row, own in targets.items()}
    used: set[int] = set()
    for cluster in model.children(None):
        branch = {each.id for each in model.branch(cluster.id)}
        belongs, measured_here = (answers_for(each, each[cluster.id]) for each in (model, current))
        learnt_from = decisions_for(model, cluster).keys() - measured_here.keys()
        new = {key: bool(own & branch) for key, own in ids.items() if key not in learnt_from}
        if new:
            model = model.changed(cluster.id, answers=Answers.of(belongs | new, model, cluster))
            used.update(new)
    if unused := len(ids) - len(used):
        warn_of([
            f"{unused:,} of these documents cannot measure the clusters, which have learnt from "
            "them. `to_measure` gives documents that can."
        ])  # fmt: skip
    if not used:
        return self
    draw = current.sample or Draw.empty(self.keys)
    others = tuple(each for each in model.draws if each != draw)
    draw = replace(draw, keys=tuple(sorted(used.union(draw.keys))), others=others)
    return self.under(replace(model, sample=draw))


def measured(self: "Result") -> Bools:
    """(documents,) give one row for each text of the sample that measures the present clusters."""
    return _measured(current_model(self), self.keys)


def without_sample(self: "Result") -> "Result":
    """Give up the sample of these data, or else those of their parts. Other batches keep theirs."""
    own = current_model(self).sample
    return self.under(_without(self.cluster_model, [own] if own else draws_within(self)))


def learn_from_sample(self: "Result", progress: Progress = silent) -> "Result":
    """Teach the clusters from the samples within these data. They must then be measured anew."""
    draws = draws_within(self)
    model = _with_only(self.cluster_model, draws)
    known = {c.id: answers_for(model, c) | decisions_for(model, c) for c in model.children(None)}
    answers = {
        row: [id_ for id_, belongs in known.items() if belongs[int(self.keys[row])]]
        for row in np.flatnonzero(_measured(model, self.keys)).tolist()
    }
    return self.under(_without(self.cluster_model, draws)).check(answers, progress=progress)


def draws_within(result: "Result") -> list[Draw]:
    """Give the samples whose documents are mostly in these data, as when rows have been added."""
    draws = result.cluster_model.draws
    return [draw for draw in draws if np.isin(draw.keys, result.keys).mean() > 0.5]


def with_records_of(self: "Result", former: ClusterModel, ids: Sequence[int]) -> "Result":
    """Give a merged cluster the answers and the corrected tones of its parts."""
    model, merged = self.cluster_model, self.cluster_model[ids[0]]
    answers = None
    if belongs := answers_for_any(former, [former[id_] for id_ in ids]):
        answers = Answers.of(belongs, model, merged)
    tones = dict(pair for id_ in ids for each in former.branch(id_) for pair in each.tones)
    return self.under(model.changed(merged.id, answers=answers, tones=tuple(sorted(tones.items()))))


def current_model(result: "Result") -> ClusterModel:
    """Give the model, without the samples that were drawn from other data."""
    model = result.cluster_model
    return _with_only(model, [draw for draw in model.draws if draw.is_from(result.keys)][:1])


def _without(model: ClusterModel, draws: list[Draw]) -> ClusterModel:
    return _with_only(model, [draw for draw in model.draws if draw not in draws])


def _with_only(model: ClusterModel, draws: list[Draw]) -> ClusterModel:
    """Keep some samples, and the answers of the clusters that were measured on them."""
    if draws == model.draws:
        return model
    keys = {key for draw in draws for key in draw.keys}
    elsewhere = {key for draw in model.draws if draw not in draws for key in draw.keys}
    # Texts that batches share, such as "Good", do not show that a cluster was measured on this one.
    telling = keys - elsewhere or keys
    clusters = (
        replace(c, answers=c.answers.about(keys) if c.answers.about(telling) else None)
        if c.answers
        else c
        for c in model.clusters
    )
    sample = replace(draws[0], others=tuple(draws[1:])) if draws else None
    return replace(model, clusters=tuple(clusters), sample=sample)


def _measured(model: ClusterModel, all_keys: Ints) -> Bools:
    keys, rows = np.unique(all_keys, return_index=True)
    found = np.zeros(len(all_keys), bool)
    found[rows] = np.isin(keys, list(_settled(model).intersection(model.sample_keys)))
    return found


def _settled(model: ClusterModel) -> set[int]:
    """Give the keys of the documents that are measured or decided for every cluster at the top."""
    known = ({*answers_for(model, c), *decisions_for(model, c)} for c in model.children(None))
    return set.intersection(*known)
