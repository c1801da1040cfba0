"""Find the clusters that only repeat the subject of the whole study, as "Hotel" does in reviews."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, dense, unit_rows
from ..text.languages import fold
from ..text.meaning.encoder import embed
from ..text.meaning.models import SentenceModel
from ..text.opinions import opinion_words
from ..text.terms import FEW_TEXTS
from ..text.words import find_words
from .sample import Sample

GENERAL_REMARKS = "General remarks"
#: A word is general if this share of the documents have it, and the median cluster has it at this
#: share of the corpus's rate.
_COMMON, _EVEN = 0.05, 0.75
#: A word for the study's subject has this cosine with the mean of all texts or, with no sentence
#: model, is in this share of them. No other word is much more so.
_TYPICAL, _VERY_COMMON = 0.55, 0.3


def general_remarks(
    sample: Sample, memberships: Bools, names: Sequence[str], model: SentenceModel | None
) -> list[bool]:
    """Tell for each name whether it has a word for the study's subject, and nothing more specific.

    `memberships` has all clusters of one level, over the sample's documents or passages.
    """
    tokens = sample.tokens
    members = memberships[sample.rows]
    members = members[:, members.any(axis=0)]
    everyone = sample.grouping(np.ones(len(memberships), bool))
    frequencies = (everyone @ sample.terms).getnnz(axis=0)
    common = np.flatnonzero(frequencies >= max(_COMMON * everyone.shape[0], FEW_TEXTS))
    if members.shape[1] < 4 or not len(common):  # a median of fewer says little
        return [False] * len(names)
    rates = dense(sp.csr_matrix(members.T / members.sum(axis=0)[:, None]) @ sample.terms[:, common])
    elsewhere = np.median(np.sort(rates, axis=0)[:-1], axis=0)
    is_even = elsewhere >= _EVEN * tokens.document_frequency[common] / len(tokens)
    if model is None:
        typicality = frequencies[common] / everyone.shape[0]
        is_subject = (typicality >= _VERY_COMMON) & is_even
    else:
        words = embed(model, [tokens.usual_spellings[stem] for stem in common])
        typicality = words @ unit_rows(sample.mean_vector(model)[None])[0]
        is_subject = (typicality >= _TYPICAL) & (elsewhere > 0)
    is_subject &= typicality >= 0.95 * typicality.max()
    stems = [tokens.stems[stem] for stem in common]
    subjects = set(compress(stems, is_subject))
    general = subjects.union(compress(stems, is_even))

    def is_general(name: str) -> bool:
        language = tokens.language
        words = {stem: fold(name[start:end]) for start, end, stem in find_words(name, language)}
        terms = {stem for stem, word in words.items() if word not in language.stop_words}
        others = [
            words[stem] for stem in terms - general if words[stem] not in language.vague_words
        ]
        are_opinions = all(opinion_words(others, language.code))
        return len(terms) <= 2 and are_opinions and bool(terms & subjects)

    return list(map(is_general, names))
