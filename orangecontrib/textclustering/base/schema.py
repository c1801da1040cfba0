"""The stored format: what files of clusters and pickles hold, under names that never change.

A stored object is its *kind* and its *keys*. A class or a field can be renamed or moved by changing
its entry in `KINDS`. A key may be added if its field has a default. Any other change
needs a new `VERSION`, with a conversion in `legacy/`.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from .errors import InputError

#: Files of version 2 call themselves 1, since version 1 had no files.
VERSION = 4
_PACKAGE = __name__.removesuffix(".base.schema")
#: An estimator's parameters and fitted attributes are public, and so are stored under their names.
_AS_THEY_ARE = "*"

#: For each kind: its class and its keys. "key=field" is a key whose field has another name.
#: A file of clusters is made of these alone.
FILE_KINDS = {
    "model": (
        "clusters.model.ClusterModel",
        "clusters space=vectorizer next_id okm naming text_columns checked is_locked rows "
        "n_rows tokenizer conversion frames tone_judge tone_weights helpers questions",
    ),
    "cluster": (
        "clusters.model.Cluster",
        "id name classifier parent typed usual_strength note color strictness definition rule "
        "cluster_kind=kind decisions measurement tones is_named_by_model summary",
    ),
    "decisions": ("clusters.decisions.Decisions", "added removed"),
    "measurement": ("clusters.samples.Measurement", "meaning drawn known members"),
    "exact keys": ("legacy.version_3.ExactKeys", "keys samples"),
    "tone judge": ("text.tone.ToneJudge", "model language"),
    "by tone": ("clusters.tones.ByTone", "parent judge tone=kind weights"),
    "definition": ("clusters.model.Definition", "description keywords examples is_drafted"),
    "summary": ("chat.screening.Summary", "text quotations"),
    "classifier": ("clusters.nodes.Classifier", "node lesson strictness usual_margin"),
    "centre": ("clusters.nodes.Centre", "run index threshold is_defined phrases bonus"),
    "any of": ("clusters.nodes.AnyOf", "nodes"),
    "part": ("clusters.nodes.Subcluster", "parent centre"),
    "outside": ("clusters.nodes.Outside", "node others"),
    "lesson": ("clusters.nodes.Lesson", "keys directions index coefficients weights threshold"),
    "centres": ("okm.centres.Centres", "points metric penalty usual_error origin weights"),
    "text space": (
        "vectors.passages.PassageVectorizer",
        "counter keys weights unknown_weight has_passages has_thresholds context repeated "
        "sentence_model origin meaning_share ignored",
    ),
    "term space": ("vectors.rows.WeightedTerms", "counter keys weighting"),
    "columns": ("vectors.rows.Columns", "names of_texts fill offset scale"),
    "words": ("vectors.counters.Words", "language"),
    "plain words": ("legacy.version_1_words.PlainWords", "language stop_words"),
    "own tokens": ("vectors.counters.OwnTokens", ""),
    "estimator": ("okm.k_means.OverlappingKMeans", _AS_THEY_ARE),
    "weighting": ("text.weighting.TermWeighting", _AS_THEY_ARE),
    "sentence model": ("text.meaning.models.SentenceModel", "name digest"),
    "naming": (
        "naming.options.NamingOptions",
        "rule source min_frequency banned_words fuller_names phrases scheme meaning",
    ),
}
_CLUSTERING = "memberships strengths names ids preferred usual colors parents"
#: Pickled results and tables also hold these.
KINDS = FILE_KINDS | {
    "clustering": ("base.clustering.Clustering", _CLUSTERING),
    "result": ("result.ClusteredDocuments", "placement tones=_pickled_tones"),
    "placement": (
        "clusters.placement.Placement",
        "memberships names ids preferred usual colors parents "
        "model scores hits keys leaf_memberships estimator questions",
    ),
    "questions": ("text.study.Questions", "names positions respondents"),
    "by method": ("clusters.nodes.ByMethod", "method index"),
    "scores": ("clusters.scoring.Scores", "margins strengths taken best"),
    "no space": ("vectors.rows.RowVectorizer", ""),
    "result by topics": (
        "clusters.by_topics.ClustersByTopics",
        f"{_CLUSTERING} centres cluster_model notices",
    ),
    "by proximity": ("clusters.by_topics.ByProximity", "reader keys weights overlap"),
    "topic words": ("clusters.by_topics.TopicWords", "reader"),
    "topic reader": ("topics.corpus.TopicReader", "language cutoff phrases"),
    "cut-off": ("topics.cutoff.CutOff", "rule value"),
    "column": ("tables.computed.Column", "recipe=compute_shared key variable"),
    "cluster recipe": (
        "tables.cluster_columns.ClusterRecipe",
        "key=_key reader model combinations",
    ),
    "term recipe": ("tables.term_columns.TermRecipe", "key=_key reader space"),
    "embedding recipe": ("tables.embedding_columns.EmbeddingRecipe", "key=_key reader model"),
    "table reader": ("tables.documents.TableReader", "text preprocessing variables clusters"),
    "text source": ("tables.texts.TextSource", "columns language stated_by notices"),
    "preprocessing": ("tables.preprocessed.Preprocessing", "steps vocabulary ngram_range"),
    "cluster columns": (
        "tables.read_clusters.ClusterColumns",
        "title kind variables is_result threshold",
    ),
    "given": ("tables.clustered_table.Given", "columns"),
}
#: By an earlier version and a kind, the function that makes today's object of its values. `legacy`
#: fills this in.
CONVERSIONS: dict[tuple[int, str], Callable[[dict[str, Any]], Any]] = {}
_KIND_OF_PATH = {f"{_PACKAGE}.{path}": kind for kind, (path, _) in KINDS.items()}


class Stored:
    """Lets a class be pickled as its kind and its keys."""

    def _for_storage(self) -> Any:
        """Give this object, or a copy without what must not be stored."""
        return self

    def __reduce_ex__(self, protocol: Any) -> Any:
        kind = kind_of(self)
        if kind is None:  # somebody's subclass
            return super().__reduce_ex__(protocol)
        return restore, (VERSION, kind, values_of(self))


def kind_of(value: object) -> str | None:
    return _KIND_OF_PATH.get(f"{type(value).__module__}.{type(value).__name__}")


def values_of(value: Stored) -> dict[str, Any]:
    """Give an object's values by their keys."""
    kind = kind_of(value)
    stored = value._for_storage()
    assert kind is not None
    if KINDS[kind][1] == _AS_THEY_ARE:
        return dict(vars(stored))
    return {key: getattr(stored, name) for key, name in fields_of(kind).items()}


def restore(version: int, kind: str, values: dict[str, Any]) -> Any:
    """Make an object from its stored values. Pickles name this function, so it must stay here."""
    if version > VERSION:
        raise InputError("This was saved by a later version of Text Clustering. Update the add-on.")
    if (version, kind) in CONVERSIONS:
        return CONVERSIONS[version, kind](values)
    cls = class_of(kind)
    if KINDS[kind][1] != _AS_THEY_ARE:
        values = {fields_of(kind)[key]: value for key, value in values.items()}
    if hasattr(cls, "__dataclass_fields__"):
        return cls(**values)
    restored = object.__new__(cls)
    vars(restored).update(values)
    return restored


@cache
def class_of(kind: str) -> Any:
    module, _, name = KINDS[kind][0].rpartition(".")
    return getattr(import_module(f"{_PACKAGE}.{module}"), name)


@cache
def fields_of(kind: str) -> dict[str, str]:
    """Give the field for each key."""
    return {each.split("=")[0]: each.split("=")[-1] for each in KINDS[kind][1].split()}
