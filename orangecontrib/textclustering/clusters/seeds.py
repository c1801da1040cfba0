"""The vector that stands for a cluster's definition."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Floats, dense, unit_rows
from ..base.errors import InputError
from ..text import TermCounts
from ..text.documents import Documents
from ..text.meaning import embed
from ..text.opinions import tone_directions
from .model import Definition
from .spaces import Columns, OwnTokens, Space, TermSpace
from .text_space import IDF_POWER, TextSpace

#: The weight of a definition's words, against their weight in a passage. It grows with the square
#: root of the number of keywords, since a user who lists words means those words.
WORDS = 0.5
#: So many times a definition's tone is added to it. Sentence models put "rude" near "polite".
TONE = 4.0


def definition_terms(
    space: Space, documents: Documents, definitions: Sequence[Definition]
) -> list[str]:
    """Give the terms of the descriptions and keywords, which count however rare they are."""
    texts = [text for each in definitions for text in (each.description, *each.keywords)]
    return _counts(space, documents, texts).keys


def seed_vectors(space: Space, documents: Documents, definitions: Sequence[Definition]) -> Floats:
    """(definitions, features) give a unit vector for each definition."""
    assert isinstance(space, TextSpace | TermSpace)
    texts = [text for definition in definitions for text in definition.texts]
    owners = np.repeat(np.arange(len(definitions)), [len(each.texts) for each in definitions])
    adding = sp.csr_matrix((np.ones(len(texts)), (owners, np.arange(len(texts)))))
    counts = _counts(space, documents, texts)
    terms = adding @ unit_rows(sp.csr_matrix(counts.for_keys(space.keys), dtype=float))
    if isinstance(space, TermSpace):
        return unit_rows(dense(terms) * space.weighting.idf_)[:, space.weighting.kept_]
    words = unit_rows(dense(terms) * space.weights ** (1 / IDF_POWER))
    if space.sentence_model is None or not space.meaning_share:
        return np.hstack((np.zeros((len(words), space.dimensions)), words))

    model = space.sentence_model
    vectors = embed(model, texts).astype(float) * ~counts.non_answers[:, None]
    meaning = unit_rows(adding @ vectors)
    [common] = unit_rows(space.origin[None])  # what all documents share tells none apart
    meaning -= np.outer(meaning @ common, common)
    praise, complaint = tone_directions(model)
    [tone] = unit_rows((praise - complaint)[None])
    meaning = unit_rows(meaning + TONE * np.outer(meaning @ tone, tone))
    weights = WORDS * np.sqrt([1 + len(each.keywords) for each in definitions])[:, None]
    share = space.meaning_share
    return unit_rows(np.hstack((meaning * share**0.5, words * weights * (1 - share) ** 0.5)))


def means_no_answer(name: str, documents: Documents) -> bool:
    """As a text, "No answer" may be a complaint. As a cluster's name it means the non-answers."""
    own = Documents([name], documents.language, fixed=True)
    return name.strip("() ").casefold() == "no answer" or bool(own.counts().non_answers[0])


def _counts(space: Space, documents: Documents, texts: Sequence[str]) -> TermCounts:
    counter = getattr(space, "counter", None)
    if counter is None or isinstance(counter, Columns) or not documents.are_prose:
        raise InputError("Known clusters need texts. Cluster by a text column, not by numbers.")
    texts = ["n/a" if text.strip("() ").casefold() == "no answer" else text for text in texts]
    return counter.count(
        documents.like(texts) if isinstance(counter, OwnTokens) else Documents(texts)
    )
