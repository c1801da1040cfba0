"""What the full page's script lists and searches."""

import json
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats, largest
from ..text import plain_text
from ..text.languages import fold, without_accents
from ..text.search import site_stems
from ..text.words import site_name, stem_words
from .content import Report
from .findings import Finding


def page_data(report: Report, findings: Sequence[Finding]) -> str:
    """Give the documents as JSON, with each word's stem, so that the page searches as we do."""
    everything, top, included = report.everything, report.top, report.base.included
    texts, tokens = report.result.texts.texts, report.result.texts.all_tokens()
    words = [*tokens.spellings, *filter(None, map(site_name, tokens.spellings))]
    stems = stem_words(words, tokens.language)
    pairs = {without_accents(fold(word)): stem for word, stem in zip(words, stems, strict=True)}
    columns = zip(everything.memberships.T, everything.strengths.T, strict=True)
    data = {
        "texts": list(texts),
        "prose": {row: own for row, text in enumerate(texts) if (own := plain_text(text)) != text},
        "outside": np.flatnonzero(~included).tolist(),
        "names": everything.names,
        "members": [_strongest_first(own & included, strengths) for own, strengths in columns],
        "findings": [
            {
                "label": f"{top.names[each.cluster]}, {each.place}".removesuffix(", "),
                "rows": _strongest_first(each.documents, top.strengths[:, each.cluster]),
            }
            for each in findings
        ],
        "stems": list(pairs.items()),
        "sites": list(site_stems(tokens).items()),
        "elisions": tokens.language.elisions.replace("'", "").split(),
    }
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _strongest_first(documents: Bools, strengths: Floats) -> list[int]:
    rows = np.flatnonzero(documents)
    return rows[largest(strengths[rows], len(rows))].tolist()
