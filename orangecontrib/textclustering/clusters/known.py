"""Clusters that a user knows of, from their descriptions, keywords and examples.

A definition becomes a *seed* vector. The passages that clearly match the seed are the cluster's
*core*. The size of the core says how far the cluster may grow: a common subject takes in much that
is only related, a rare one stays small, and one that is absent stays empty.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Bools, Floats, count_true, medians, unit_rows
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..okm.centres import Centres, compact
from ..okm.overlap import passage_penalty
from ..text.documents import Documents
from .classifier import Centre, Classifier
from .finding import THRESHOLD, mean_vectors
from .model import NO_ANSWERS, ClusterModel, Definition
from .seeds import definition_terms, means_no_answer, mentions, seed_vectors
from .spaces import Space

if TYPE_CHECKING:
    from .results import ClusteredDocuments, Rows, Which

#: By the name of each cluster, its keywords or example texts.
Known = Mapping[str, Sequence[str]]

#: The cosine with the seed that puts a passage in the core. So does a mention of a keyword.
CORE = 0.22
#: A cluster may have 1 + this many times its core's share of the passages, times its core.
GROWTH = 120
#: The weight of the members' mean beside the seed. A core of `FEW` passages gets half of it.
PULL, FEW = 2.0, 60
_ROUNDS = 3
_SAMPLE = 30_000  # passages
_KEYWORD_WORDS = 3  # a longer text is an example


def definitions_of(known: Known, taken: Sequence[str] = ()) -> dict[str, Definition]:
    """Check what a user gave. Each name is also its cluster's first description."""
    if not isinstance(known, Mapping):
        raise InputError('Give known clusters by name, as in {"Parking": ["car park"]}.')
    if any(isinstance(texts, str) for texts in known.values()):
        raise InputError("Give each known cluster a list of examples, not one string.")
    names = [" ".join(str(name).split()) for name in known]
    if not all(names) or len({*names, *taken}) < len(names) + len(set(taken)):
        raise InputError("Each known cluster needs a name of its own.")
    definitions = {}
    for name, given in zip(names, known.values(), strict=True):
        texts = _lines(given)
        keywords = tuple(text for text in texts if len(text.split()) <= _KEYWORD_WORDS)
        examples = tuple(text for text in texts if text not in keywords)
        definitions[name] = Definition(name, keywords, examples)
    return definitions


def with_known(
    model: ClusterModel, documents: Documents, known: Mapping[str, Definition], progress: Progress
) -> ClusterModel:
    """Add a cluster for each definition."""
    model, centres = _grown(model, documents, list(known.values()), progress)
    for (name, definition), centre in zip(known.items(), centres, strict=True):
        kind = NO_ANSWERS if means_no_answer(name, documents) else ""
        model = model.extended(
            [Classifier((centre,))], [name], typed=True, definition=definition, kind=kind
        )
    return model


def add_known(
    self: "ClusteredDocuments", known: Known, progress: Progress = silent
) -> "ClusteredDocuments":
    """Add clusters, from names with keywords or example texts. The others stay as they are."""
    model = self.cluster_model
    definitions = definitions_of(known, [cluster.name for cluster in model.clusters])
    grown = with_known(model, self.texts, definitions, progress)
    return self.under(grown, progress).with_usual_strengths(range(model.next_id, grown.next_id))


def define(
    self: "ClusteredDocuments",
    cluster: "Which",
    description: str | None = None,
    keywords: Sequence[str] | None = None,
    examples: Sequence[str] | None = None,
    progress: Progress = silent,
) -> "ClusteredDocuments":
    """Change parts of a cluster's definition. A found cluster also keeps what it was found with."""
    if isinstance(keywords, str) or isinstance(examples, str):
        raise InputError("Give the keywords and the examples as lists, not as one string.")
    own, model = self.cluster(cluster), self.cluster_model
    former = own.definition
    definition = Definition(
        former.description if description is None else " ".join(description.split()),
        former.keywords if keywords is None else _lines(keywords),
        former.examples if examples is None else _lines(examples),
    )
    if definition == former:
        return self
    if own.classifier is None:
        raise InputError(f'"{own.name}" is a group. Define the clusters in it instead.')
    model, centres = model.changed(own.id, definition=Definition()), list[Centre]()
    if definition.texts:
        model, centres = _grown(model, self.texts, [definition], progress)
    classifier = own.classifier
    if classifier.within is not None:  # what the definition takes need not be in the parent
        classifier = Classifier((replace(classifier, strictness=0.0),), None, None, own.strictness)
    model = model.with_classifier(own.id, _redefined(classifier, centres))
    result = self.under(model.changed(own.id, definition=definition), progress)
    return result.with_usual_strengths([own.id]).relearnt([own.id], progress=progress)


def add_from(
    self: "ClusteredDocuments", rows: "Rows", name: str, progress: Progress = silent
) -> "ClusteredDocuments":
    """Add a cluster of some documents. It takes in at most as many others that are like them."""
    model, documents = self.cluster_model, self.texts
    [name] = definitions_of({name: []}, [cluster.name for cluster in model.clusters])
    members = np.isin(self.keys, self.keys[self.positions(rows)])
    if not members.any():
        raise InputError("Choose some documents for the new cluster.")
    space = model.space.widened(documents)
    vectors = space.vectors(documents, progress)
    point = mean_vectors(space, documents, members[vectors.owners, None])
    run = Centres(compact(point), "cosine", 0.0)
    if not space.of_texts:
        run = Centres(point, "euclidean", 0.0)
    others = np.sort(vectors.best(space.place(run, vectors)[1][:, 0])[~members])
    threshold = max(others[-count_true(members) :].min(initial=1), CORE * space.of_texts)
    grown = replace(model, space=space).extended(
        [Classifier((Centre(run, 0, float(threshold)),))], [name], typed=True
    )
    result = self.under(grown, progress).add(members, model.next_id, teach=False)
    return result.with_usual_strengths([model.next_id])


def _lines(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(str(text).split()) for text in texts)))


def _redefined(classifier: Classifier, centres: Sequence[Centre]) -> Classifier:
    """Take out every centre that grew from a definition, and put in the new ones."""
    sources = (
        _redefined(source, ()) if isinstance(source, Classifier) else source
        for source in classifier.sources
        if isinstance(source, Classifier) or not source.is_defined
    )
    return replace(classifier, sources=(*sources, *centres))


def _grown(
    model: ClusterModel, documents: Documents, new: list[Definition], progress: Progress
) -> tuple[ClusterModel, list[Centre]]:
    """Give a centre for each new definition. Those that the model has compete with them."""
    definitions = [*new, *(c.definition for c in model.clusters if c.definition.texts)]
    space = model.space.widened(documents, definition_terms(model.space, documents, definitions))
    seeds = seed_vectors(space, documents, definitions)
    mentioned = mentions(space, documents, definitions)
    points, thresholds = _grow(space, documents, seeds, mentioned, progress)
    run = Centres(compact(points), "cosine", passage_penalty(model.overlap))
    centres = [Centre(run, index, float(thresholds[index]), True) for index in range(len(new))]
    return replace(model, space=space), centres


def _grow(
    space: Space, documents: Documents, seeds: Floats, mentioned: Bools, progress: Progress
) -> tuple[Floats, Floats]:
    """Pull each seed toward the mean of its members, again and again. Give the thresholds too."""
    whole = space.vectors(documents, progress)
    vectors = whole.sample(documents.keys, _SAMPLE)
    mentioned = mentioned[np.isin(whole.owners, vectors.rows)]
    strengths = vectors.cosines(seeds)
    members = (strengths >= CORE) | mentioned
    cores, total = members.sum(axis=0), max(count_true(vectors.usable), 1)
    # The more of the corpus the definitions cover together, the more they are a whole code frame,
    # in which the clusters limit each other.
    coverage = count_true(members.any(axis=1)) / total
    sizes = (cores * (1 + GROWTH * np.sqrt(coverage * cores / total))).astype(int)
    pulls = PULL * cores / (cores + FEW)

    def thresholds(nearest: Bools) -> Floats:
        ranked = -np.sort(-strengths * nearest, axis=0)
        last = ranked[(sizes - 1).clip(0, len(ranked) - 1), np.arange(len(sizes))]
        lowest = THRESHOLD * (1 - coverage) * medians(strengths, members)
        # A little under the last member's, so that storing the centre in fewer digits keeps it.
        return np.where(sizes > 0, np.maximum(last - 1e-3, lowest).clip(0.01), CORE)

    points = seeds
    for done in range(_ROUNDS):
        progress(done / _ROUNDS)
        nearest = strengths == strengths.max(axis=1, keepdims=True)
        members = (nearest & (strengths >= thresholds(nearest))) | mentioned
        points = unit_rows(seeds + pulls[:, None] * unit_rows(vectors.sums(members)))
        strengths = vectors.cosines(points)
    return points, thresholds(strengths == strengths.max(axis=1, keepdims=True))
