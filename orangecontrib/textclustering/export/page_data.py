"""What the full page's script lists and searches."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..base.arrays import Bools, Floats, largest
from ..text import plain_text
from ..text.languages import fold, without_accents
from ..text.search import site_stems
from ..text.words import site_name, stem_words
from .content import Report
from .findings import Finding


def page_data(report: Report, findings: Sequence[Finding]) -> dict[str, Any]:
    """Give the documents with each word's stem, so that the page searches as we do."""
    everything = report.everything
    strengths = dict(zip(report.names, everything.strengths.T, strict=True))
    included = report.included
    texts = report.result.texts.texts
    tokens = report.result.texts.all_tokens()
    words = [*tokens.spellings, *filter(None, map(site_name, tokens.spellings))]
    stems = stem_words(words, tokens.language)
    pairs = {without_accents(fold(word)): stem for word, stem in zip(words, stems, strict=True)}
    columns = zip(report.names, everything.memberships.T, strict=True)
    return {
        "texts": list(texts),
        "prose": {row: own for row, text in enumerate(texts) if (own := plain_text(text)) != text},
        "outside": np.flatnonzero(~included).tolist(),
        "names": report.names,
        "members": {id_: _strongest_first(own & included, strengths[id_]) for id_, own in columns},
        "findings": [
            {
                "label": f"{report.names[each.cluster]}, {each.place}".removesuffix(", "),
                "rows": _strongest_first(each.documents, strengths[each.cluster]),
            }
            for each in findings
        ]
        + [
            {"label": own.question, "rows": np.flatnonzero(own.included).tolist()}
            for own in report.by_question
        ],
        "nouns": {noun: report.nouns(noun) for noun in ("cluster", "document", "documents")},
        "stems": list(pairs.items()),
        "sites": list(site_stems(tokens).items()),
        "elisions": tokens.language.elisions.replace("'", "").split(),
    }


def _strongest_first(documents: Bools, strengths: Floats) -> list[int]:
    rows = np.flatnonzero(documents)
    return rows[largest(strengths[rows], len(rows))].tolist()
