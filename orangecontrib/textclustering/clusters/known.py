"""Clusters that a user knows of, from their descriptions, keywords and examples.

A definition becomes a *seed* vector, which is pulled toward the passages that mention its keywords.
A cluster with keywords takes the passages that score over half as high as its clearest ones. The
more of the corpus all definitions cover together, the more they are a whole codebook, in which the
clusters limit each other. Each may then grow from its *core*, the passages that match its seed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, count_true, medians, unit_rows
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..okm.centres import Centres, compact
from ..okm.overlap import overlap_to_penalty
from ..text.codebook import KEYWORD_WORDS
from ..text.languages import fold
from ..text.terms import TermCounts
from ..vectors.corpus import EncodedCorpus, Queries
from ..vectors.vectors import Vectors
from .correcting import decide, relearnt
from .finding import THRESHOLD, centres_around
from .model import NO_ANSWERS, ClusterModel, Definition
from .nodes import AnyOf, Centre, Classifier, Node, Scorer
from .placement import Placement, RowNumbers, Which

#: By the name of each cluster, its keywords or example texts, or its whole definition.
Known = Mapping[str, Sequence[str] | Definition]

#: The cosine with the seed that puts a passage in the core. So does a mention of a keyword.
CORE = 0.18
#: How far the core of a cluster may grow. It is multiplied by the cube of the completeness, and so
#: a cluster of a whole codebook is limited only by its neighbours.
GROWTH = 4000
#: What a passage gains for each of up to two keywords.
BONUS = 0.15
#: The weight of a definition's words, against their weight in a passage. It grows with the square
#: root of the number of keywords, since a user who lists words means those words.
WORDS = 0.5
_ROUNDS = 2
_CLEAREST = 5  # documents
_SAMPLE = 30_000  # passages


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
        if isinstance(given, Definition):
            definitions[name] = given
            continue
        texts = _lines(given)
        keywords = tuple(text for text in texts if len(text.split()) <= KEYWORD_WORDS)
        examples = tuple(text for text in texts if text not in keywords)
        definitions[name] = Definition(name, keywords, examples)
    return definitions


def with_known(
    model: ClusterModel, corpus: EncodedCorpus, known: Mapping[str, Definition], progress: Progress
) -> ClusterModel:
    """Add a cluster for each definition. Texts mention its name rather than its description."""
    seeds = [
        Definition(name, own.keywords, (own.description, *own.examples))
        if own.description != name
        else own
        for name, own in known.items()
    ]
    model, centres = grow_centres(model, corpus, seeds, progress)
    for (name, definition), centre in zip(known.items(), centres, strict=True):
        kind = NO_ANSWERS if _count(corpus, [name]).non_answers[0] else ""
        model = model.extended(
            [Classifier(centre)], [name], typed=True, definition=definition, kind=kind
        )
    return model


def add_known(placement: Placement, known: Known, progress: Progress = silent) -> Placement:
    """Add clusters, from names with keywords or example texts. The others stay as they are."""
    model = placement.model
    definitions = definitions_of(known, [cluster.name for cluster in model.clusters])
    grown = with_known(model, placement.corpus, definitions, progress)
    return placement.with_model(grown, progress).with_new(range(model.next_id, grown.next_id))


def define(
    placement: Placement,
    cluster: Which,
    description: str | None = None,
    keywords: Sequence[str] | None = None,
    examples: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Placement:
    """Change parts of a cluster's definition. A found cluster also keeps what it was found with."""
    if isinstance(keywords, str) or isinstance(examples, str):
        raise InputError("Give the keywords and the examples as lists, not as one string.")
    own = placement.cluster(cluster)
    former = own.definition
    definition = Definition(
        former.description if description is None else " ".join(description.split()),
        former.keywords if keywords is None else _lines(keywords),
        former.examples if examples is None else _lines(examples),
    )
    if definition == replace(former, is_drafted=False):
        return placement
    if own.classifier is None:
        raise InputError(f'"{own.name}" is a group. Define the clusters in it instead.')
    return redefined(placement, {own.id: definition}, progress)


def redefined(
    placement: Placement, definitions: Mapping[int, Definition], progress: Progress
) -> Placement:
    """Give some clusters other definitions, by their ids. None of them may be a group."""
    model = placement.model
    for id_ in definitions:
        model = model.changed(id_, definition=Definition())
    filled = {id_: definition for id_, definition in definitions.items() if definition.texts}
    centres: list[Centre] = []
    if filled:
        model, centres = grow_centres(model, placement.corpus, list(filled.values()), progress)
    grown = {id_: [centre] for id_, centre in zip(filled, centres, strict=True)}
    for id_, definition in definitions.items():
        classifier = model[id_].classifier
        assert classifier is not None
        node = AnyOf((*_undefined(classifier.node), *grown.get(id_, ())))
        model = model.with_classifier(id_, replace(classifier, node=node))
        model = model.changed(id_, definition=definition, usual_strength=0.0)
    ids = list(definitions)
    return relearnt(placement.with_model(model, progress).with_new(ids), ids, progress=progress)


def add_from(
    placement: Placement, rows: RowNumbers, name: str, progress: Progress = silent
) -> Placement:
    """Add a cluster of some documents. It takes in at most as many others that are like them."""
    model = placement.model
    [name] = definitions_of({name: []}, [cluster.name for cluster in model.clusters])
    members = np.isin(placement.keys, placement.keys[placement.positions(rows)])
    if not members.any():
        raise InputError("Choose some documents for the new cluster.")
    corpus = placement.corpus.widened()
    vectors = corpus.vectors(progress)
    run = centres_around(corpus, members[vectors.owners, None])
    others = np.sort(vectors.best(corpus.vectorizer.assign(run, vectors)[1][:, 0])[~members])
    lowest = CORE if run.metric == "cosine" else 0
    threshold = max(others[-count_true(members) :].min(initial=1), lowest)
    grown = replace(model, vectorizer=corpus.vectorizer).extended(
        [Classifier(Centre(run, 0, float(threshold)))], [name], typed=True
    )
    targets = dict.fromkeys(np.flatnonzero(members).tolist(), (grown[model.next_id],))
    result = decide(placement.with_model(grown, progress), targets, [])
    return result.with_new([model.next_id])


def _lines(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(str(text).split()) for text in texts)))


def _undefined(node: Node) -> tuple[Node, ...]:
    """Give what is left of a node without the centres that grew from a definition."""
    match node:
        case Centre(is_defined=True):
            return ()
        case AnyOf():
            return tuple(left for each in node.nodes for left in _undefined(each))
        case Classifier():
            return (replace(node, node=AnyOf(_undefined(node.node))),)
    return (node,)


def _count(corpus: EncodedCorpus, texts: Sequence[str]) -> TermCounts:
    """As a text, "No answer" may be a complaint. In a definition it means the non-answers."""
    if not corpus.vectorizer.reads_texts or not corpus.documents.are_prose:
        raise InputError("Known clusters need texts. Cluster by a text column, not by numbers.")
    texts = ["n/a" if text.strip("() ").casefold() == "no answer" else text for text in texts]
    return corpus.vectorizer.counter.count(corpus.documents.like(texts))


def _seeds(corpus: EncodedCorpus, definitions: Sequence[Definition]) -> Floats:
    """(definitions, features) give a unit vector for each definition."""
    texts = [text for definition in definitions for text in definition.texts]
    owners = np.repeat(np.arange(len(definitions)), [len(each.texts) for each in definitions])
    groups = sp.csr_matrix((np.ones(len(texts)), (owners, np.arange(len(texts)))))
    emphasis = WORDS * np.sqrt([1 + len(each.keywords) for each in definitions])
    return corpus.vectorizer.encode_seeds(Queries(texts, _count(corpus, texts), groups, emphasis))


def grow_centres(
    model: ClusterModel,
    corpus: EncodedCorpus,
    new: list[Definition],
    progress: Progress,
    names: Sequence[str] = (),
) -> tuple[ClusterModel, list[Centre]]:
    """Give a centre for each new definition. Those that the model has compete with them.

    Any `names` count as further keywords.
    """
    if names:
        new = [
            replace(a, keywords=_lines([b, *a.keywords])) for a, b in zip(new, names, strict=True)
        ]
    definitions = [*new, *(c.definition for c in model.clusters if c.definition.texts)]
    phrases = [(each.description, *each.keywords) for each in definitions]
    # Their terms count however rare they are.
    corpus = corpus.widened(_count(corpus, [text for own in phrases for text in own]).keys)
    seeds = _seeds(corpus, definitions)
    vectors = corpus.vectors(progress).sample(corpus.documents.keys, _SAMPLE)
    mentions = map(Scorer(corpus, vectors).mentions, phrases)
    counts, is_named = (np.array(each).T for each in zip(*mentions, strict=True))
    has_keywords = np.array([len(set(map(fold, own))) > 1 for own in phrases])
    points, thresholds, bonus = _grow(vectors, seeds, counts, is_named, has_keywords)
    run = Centres(compact(points), "cosine", overlap_to_penalty(model.overlap))
    centres = [
        Centre(run, index, float(thresholds[index]), True, phrases[index], bonus)
        for index in range(len(new))
    ]
    return replace(model, vectorizer=corpus.vectorizer), centres


def _grow(
    vectors: Vectors, seeds: Floats, mentions: Floats, is_named: Bools, has_keywords: Bools
) -> tuple[Floats, Floats, float]:
    """Give the centres, their thresholds, and the bonus for a mention.

    `mentions` and `is_named` are (passages, definitions), as `count_mentions` gives them.
    """
    to_seeds = vectors.cosines(seeds)
    cores = (to_seeds >= CORE) | (mentions > 0)
    total = max(count_true(vectors.usable), 1)
    coverage = count_true(cores.any(axis=1)) / total
    completeness = coverage * (1 - 1 / len(seeds)) ** (1 / 3)  # one definition is no codebook
    bonus = BONUS * (1 - completeness)

    def pulled(weights: Floats | Bools, cosines: Floats) -> Floats:
        means = unit_rows(vectors.sums(weights * cosines.clip(0) ** 2))
        return unit_rows(seeds + means)

    points = pulled(mentions.clip(max=1), to_seeds)
    cosines = vectors.cosines(points)
    by_keywords = _sizes_by_keywords(vectors, cosines + bonus * mentions, mentions)
    core_sizes = cores.sum(axis=0)
    in_codebook = core_sizes * (1 + GROWTH * completeness**3 * np.sqrt(core_sizes / total))
    weight = np.where(has_keywords, completeness**2, 1)
    sizes = (by_keywords ** (1 - weight) * in_codebook**weight).round().astype(int)

    members = cores
    for done in range(_ROUNDS + 1):
        scores = cosines + bonus * mentions
        nearest = (scores == scores.max(axis=1, keepdims=True)) | is_named
        ranked = -np.sort(-scores * nearest, axis=0)
        last = ranked[(sizes - 1).clip(0, len(ranked) - 1), np.arange(len(sizes))]
        lowest = THRESHOLD * (1 - coverage) * medians(cosines, members)
        # A little under the last member's, so that storing the centre in fewer digits keeps it.
        thresholds = np.where(sizes > 0, np.maximum(last - 1e-3, lowest).clip(0.01), CORE)
        if done < _ROUNDS:
            members = nearest & (scores >= thresholds) | (mentions > 0)
            points = pulled(members, cosines)
            cosines = vectors.cosines(points)
    return points, thresholds, bonus


def _sizes_by_keywords(vectors: Vectors, scores: Floats, mentions: Floats) -> Floats:
    """(definitions,) give the number of passages of each cluster, were it the only one."""
    clearest = np.sort(vectors.best(scores), axis=0)[-_CLEAREST:][0]
    n_near = (scores >= np.maximum(THRESHOLD * clearest, CORE)).sum(axis=0)
    n_mentions = np.count_nonzero(mentions, axis=0)
    return np.where(n_mentions > 0, np.minimum(n_near, np.sqrt(n_near * n_mentions)), n_near)
