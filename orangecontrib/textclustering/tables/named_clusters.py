"""Name the clusters of a table: the work of Cluster Namer."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from Orange.data import Domain, StringVariable, Table
from orangecontrib.text.topics import Topic

from ..base.clustering import free_names
from ..base.progress import Progress, part
from ..base.wording import counted
from ..chat.screening import WRITTEN_BY_MODEL
from ..clusters import assisting
from ..clusters.model import NO_ANSWERS
from ..clusters.names import quotes_of, suggested_names, with_names
from ..clusters.placement import Placement
from ..clusters.written_names import WrittenNames, with_stored_names
from ..naming.options import NamingOptions
from ..naming.profiles import Profiles
from ..naming.quotes import Quote, as_text
from ..naming.thesis import nearest_to_centroids
from ..text.meaning import SentenceModel
from ..text.meaning.choice import AUTOMATIC, Meaning
from ..vectors.passages import PassageVectorizer
from .building import new_table
from .cluster_columns import safe_names
from .clustered_table import ClusteredTable
from .embedding_columns import sentence_model_of
from .naming_inputs import connected_profiles, own_profiles, read_phrases

_REFUSED = (
    "The connected centroids belong to other clusters, or are not made of terms. "
    "The clustering's own centroids are used instead."
)
_UNWRITTEN = 'No language model has named {} yet. Press "Ask a Language Model…".'


@dataclass(frozen=True, eq=False)
class NamedClusters:
    clustering: Placement
    top_words: list[dict[str, float]]
    summaries: list[list[Quote]]
    #: What a language model has said of each cluster, or else "".
    model_summaries: list[str]
    #: Those of all the clusterings that the table has.
    titles: list[str]
    description: str
    notices: tuple[str, ...]
    outputs: dict[str, Table]
    #: The model that judged the names, unless it came with the clusters.
    sentence_model: SentenceModel | None
    offer: str

    def topic(self, clusters: list[int]) -> Table:
        """Give the top words of some clusters, or else of all, for Word Cloud."""
        words = pd.DataFrame([self.top_words[i] for i in clusters] or self.top_words)
        weights = words.max().nlargest(200)
        topic = Topic.from_numpy(
            Domain([], metas=[StringVariable("Word")]),
            np.empty((len(weights), 0)),
            metas=weights.index.to_numpy(object)[:, None],
            W=weights.to_numpy(copy=True),
            attributes={"topic-method-name": "Cluster Namer"},
        )
        topic.name = "; ".join(self.clustering.names[i] for i in clusters) or "All clusters"
        return topic


def name_table(
    data: Table,
    phrases: Table | None,
    centroids: Table | None,
    choices: tuple[str, str, str],
    options: NamingOptions,
    meaning: Meaning,
    keep_terms: bool,
    written: WrittenNames | None,
    progress: Progress,
) -> NamedClusters:
    """Name a table's clusters. The `choices` are the clustering, the text and the language.

    With what a language model has `written`, the rule names only the clusters that it has not.
    """
    table = ClusteredTable.read(data, *choices, part(progress, 0, 0.4), needs_text=True)
    former = table.result

    # Clusters of raw text have had their choice of meaning. Those of columns have had none.
    inherited = sentence_model_of(former.model, data) if meaning.choice == AUTOMATIC else None
    is_open = options.rule != "thesis" and not isinstance(
        former.model.vectorizer, PassageVectorizer
    )
    chosen = None if inherited else meaning.model(table.documents, is_open)
    offer = meaning.offered(table.documents) if is_open and not (inherited or chosen) else ""
    given = None if phrases is None else read_phrases(phrases)
    options = replace(options, meaning=inherited or chosen, phrases=given)
    model = replace(former.model, naming=options)
    model = with_stored_names(former.with_model(model), written or {}).model

    top = model.children(None)
    kept = {c.id: c.name for c in model.clusters if c.typed or c.is_named_by_model}
    notices = table.notices
    n_left = sum(not (c.id in kept or c.summary or c.kind == NO_ANSWERS) for c in top)
    if written is not None and n_left:
        notices += (_UNWRITTEN.format(counted(n_left, "cluster")),)
    if options.rule == "thesis" or centroids is not None:
        profiles = own_profiles(table)
    if centroids is not None:
        connected = connected_profiles(centroids, table, profiles)
        profiles = connected or profiles
        notices += () if connected else (_REFUSED,)
    naming = part(progress, 0.4, 0.6)
    if options.rule == "thesis":
        found = nearest_to_centroids(profiles, options, naming)
    else:
        found = suggested_names(former.with_model(model), top, naming, list(kept.values()))

    # Clusters that are left with no name, as the subclusters are, get one from `with_names`.
    wishes: list[str] = []
    for cluster, name in zip(top, found, strict=True):
        taken = set(map(str.casefold, wishes))
        free = (each for each in (name.text, *name.key_phrases) if each.casefold() not in taken)
        wishes.append(kept.get(cluster.id) or next(free, name.text) or cluster.name)
    names = dict(zip(former.ids or [], free_names(wishes), strict=True)) | kept
    renamed = (replace(c, name=names.get(c.id, "")) for c in model.clusters)
    named = with_names(former.with_model(model.having(renamed)), part(progress, 0.6, 0.7))
    named = replace(named, colors=table.given.colors)

    top = named.model.children(None)
    summaries = quotes_of(named, top, part(progress, 0.7, 0.9))
    profiles = Profiles(named.units.tokens(), named.unit_memberships(top))
    words = [profiles.top_words(cluster, options.banned_words, 100) for cluster in range(len(top))]
    texts = {
        "Name": named.names,
        "Cluster": safe_names(named.names),
        "Was": former.names,
        "Runners-up": [
            "; ".join(replace(name, text=own).runners_up)
            for name, own in zip(found, named.names, strict=True)
        ],
        "Top words": [", ".join(list(own)[:10]) for own in words],
        "Summary": list(map(as_text, summaries)),
    }
    said = assisting.summaries(named, top)
    if any(said):
        texts[WRITTEN_BY_MODEL] = said
    outputs = {
        "data": table.write(named, keep_terms),
        "names": new_table("Names", {"Size": named.sizes}, texts),
    }
    description = table.description + (", named by meaning" if options.meaning else "")
    return NamedClusters(
        named, words, summaries, said, table.titles, description, notices, outputs, chosen, offer
    )
