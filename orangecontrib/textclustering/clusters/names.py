"""The step of naming. Edits leave their new clusters without a name, and this step follows them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from ..base.arrays import Bools
from ..base.clustering import free_names
from ..base.progress import Progress, part, silent
from ..naming.general import GENERAL_REMARKS, general_remarks
from ..naming.namer import NAMERS, namer_for
from ..naming.options import ClusterName, NamingOptions
from ..naming.profiles import Profiles
from ..naming.quotes import Quote, summarize
from ..naming.sample import Sample
from ..text.documents import Documents
from ..vectors.corpus import EncodedCorpus
from .model import GENERAL, NO_ANSWERS, Cluster, ClusterModel
from .placement import Placement
from .tones import tone_of


def with_names(placement: Placement, progress: Progress = silent) -> Placement:
    """Name each cluster that has no name, the top level first."""
    model = placement.model
    new = [cluster for cluster in model.clusters if not cluster.name]
    if not new:
        return placement
    at_top = [cluster for cluster in new if cluster.parent is None]
    for step, level in enumerate((at_top, [each for each in new if each.parent is not None])):
        taken = [cluster.name for cluster in model.clusters if cluster.name]
        found = suggested_names(placement, level, part(progress, step / 2, (step + 1) / 2), taken)
        model = _called(model, level, [name.text for name in found])
    named = placement.with_model(model).with_new([cluster.id for cluster in new])
    return _with_general_remarks(named, [cluster.id for cluster in at_top])


def with_numbers(placement: Placement) -> Placement:
    """Call each cluster that has no name by its number."""
    new = [cluster for cluster in placement.model.clusters if not cluster.name]
    model = _called(placement.model, new, [""] * len(new))
    return placement.with_model(model).with_new([cluster.id for cluster in new])


def with_new_names(
    placement: Placement, options: NamingOptions, progress: Progress = silent
) -> Placement:
    """Name all clusters anew, unless a user or a language model has named them, or their tone."""
    clusters = (
        each
        if each.typed or each.is_named_by_model or tone_of(each) is not None
        else replace(each, name="")
        for each in placement.model.clusters
    )
    model = replace(placement.model.having(clusters), naming=options)
    return with_names(placement.with_model(model), progress)


def suggested_names(
    placement: Placement,
    clusters: Sequence[Cluster],
    progress: Progress = silent,
    taken: Sequence[str] = (),
) -> list[ClusterName]:
    """Give names that differ from each other, and from those that are `taken`."""
    options = placement.model.naming
    if not clusters or not placement.texts.are_prose:
        return [ClusterName("", [])] * len(clusters)
    corpus = placement.corpus
    if NAMERS[options.rule].reads_passages:
        sample = _sample(corpus, corpus.units)
        memberships = placement.unit_memberships(clusters)
    else:
        sample = _sample(corpus, corpus.texts)
        memberships = placement.clustering_of(clusters).memberships
    namer = corpus.once("namer", options, partial(namer_for, sample, options, progress), progress)
    return namer.names(memberships, taken, progress)


def quotes_of(
    placement: Placement, clusters: Sequence[Cluster], progress: Progress = silent
) -> list[list[Quote]]:
    """Choose a few quotes for each cluster."""
    if not placement.texts.are_prose:
        return [[] for _ in clusters]
    return summarize(passage_sample(placement), placement.unit_memberships(clusters), progress)


def profiles_of(placement: Placement, memberships: Bools) -> Profiles:
    """Give the words that are typical of the documents of some clusters."""
    key = memberships.shape, np.packbits(memberships).tobytes()
    make = partial(Profiles, placement.corpus.texts.tokens(), memberships)
    return placement.corpus.once("profiles", key, make)


def passage_sample(placement: Placement) -> Sample:
    return _sample(placement.corpus, placement.corpus.passages)


def _sample(corpus: EncodedCorpus, texts: Documents) -> Sample:
    return corpus.once(("sample", texts is corpus.texts), None, partial(Sample, texts))


def _called(model: ClusterModel, clusters: Sequence[Cluster], wishes: list[str]) -> ClusterModel:
    """Give some clusters names that are free. A cluster with no wish gets its number."""
    wishes = [wish or _number(model, c) for c, wish in zip(clusters, wishes, strict=True)]
    taken = [cluster.name for cluster in model.clusters]
    names = dict(zip((cluster.id for cluster in clusters), free_names(wishes, taken), strict=True))
    return model.having(
        replace(c, name=names[c.id], is_named_by_model=False) if c.id in names else c
        for c in model.clusters
    )


def _number(model: ClusterModel, cluster: Cluster) -> str:
    """Give C2, or C2.1 for its first child."""
    place = [each.id for each in model.children(cluster.parent)].index(cluster.id) + 1
    if cluster.parent is None:
        return f"C{place}"
    return f"{_number(model, model[cluster.parent])}.{place}"


def _with_general_remarks(placement: Placement, ids: list[int]) -> Placement:
    """Say so in the names of those of some clusters that only repeat the study's subject."""
    model = placement.model
    own = [model[id_] for id_ in ids if model[id_].kind != NO_ANSWERS]
    if not own or model.naming.rule == "thesis" or not placement.texts.are_prose:
        return placement
    memberships = placement.unit_memberships(model.children(None))
    names = [cluster.name for cluster in own]
    sample = _sample(placement.corpus, placement.units)
    flags = general_remarks(sample, memberships, names, model.naming.meaning)
    for cluster, is_general in zip(own, flags, strict=True):
        model = model.changed(cluster.id, kind=GENERAL if is_general else "")
    general = list(compress(own, flags))
    wishes = [f"{GENERAL_REMARKS}: {cluster.name}" for cluster in general]
    return placement.with_model(_called(model, general, wishes))
