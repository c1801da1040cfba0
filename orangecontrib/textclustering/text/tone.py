"""Judge whether a passage is praise or a complaint.

A kernel ridge regression learns that from the sentences in `tone_examples`. It does so on the
user's computer, in a few seconds, and so it suits any sentence model. A multilingual model carries
what it has learnt from these English sentences over to its other languages.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics.pairwise import rbf_kernel

from ..base.arrays import Floats, Ints, Rows
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part, silent
from ..base.schema import Stored
from ..base.threads import one_thread
from .documents import Documents
from .languages import get_language
from .markup import plain_text
from .meaning import MULTILINGUAL, SentenceModel, default_model, download, embed
from .passages import Passages
from .tagging import english_polarity, is_english_word
from .terms import non_answers
from .tokenizer import tokenize
from .tone_examples import examples, quality_tones

RIDGE, GAMMA = 0.25, 1.5
#: A sentence model puts "friendly" and "unfriendly" close together, and nearly overlooks "not".
#: So a passage's vector of length 1 is joined by the polarity of its words in two English lexicons,
#: and by whether it has a negator, with these weights.
LEXICON, NEGATION = 0.2, 0.6
#: Praise is mostly outspoken, and a complaint often a plain fact ("the lift stops at six"). So the
#: line between them lies this far on the side of praise.
BOUNDARY = 0.25
#: The languages that we read, but that the multilingual model was not trained on.
_UNKNOWN_LANGUAGES = frozenset({"bn", "eo", "eu", "ga", "st"})
#: One sentence in several languages. Only a multilingual model puts them close together.
_TRANSLATIONS = (
    "The children are sleeping in the garden",
    "Die Kinder schlafen im Garten",
    "Los niños duermen en el jardín",
    "Дети спят в саду",
)
_REACH = 4  # words, from a negator to a quality
_BLOCK = 4000  # passages that are judged at a time
_WORDS = HashingVectorizer(
    token_pattern=r"\w+", ngram_range=(1, 2), binary=True, alternate_sign=False, dtype=np.float32
)
_LETTER = re.compile(r"[^\W\d_]").search  # the examples teach nothing about emoji or figures
_learnt = Memo()


@dataclass(frozen=True)
class ToneJudge(Stored):
    #: With none, it goes by English words alone.
    model: SentenceModel | None
    language: str = "en"

    def judge(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """(texts,) give the tone of each text by itself."""
        if self.model is None and self.language != "en":
            raise InputError(
                f"Tones in {get_language(self.language).name} cannot be judged by words alone. "
                "They need the multilingual sentence model."
            )
        share = len(examples()) / (len(examples()) + len(texts))
        learning = part(progress, 0, share)
        judging = part(progress, share, 1)
        known, weights = _learnt.once(self, None, lambda: self._learn(learning), learning)
        tones = np.zeros(len(texts))
        for start in range(0, len(texts), _BLOCK):
            end = min(start + _BLOCK, len(texts))
            step = part(judging, start / len(texts), end / len(texts))
            rows = self._features(texts[start:end], self.language, step)
            with one_thread():
                polarity, opinion = (rbf_kernel(rows, known, gamma=GAMMA) @ weights).T
            # What is not like any opinion, such as "we came by bus", stays near 0.
            tones[start:end] = (polarity - BOUNDARY) * opinion.clip(0.05, 1) ** 2
        return tones.clip(-1, 1)

    def _learn(self, progress: Progress) -> tuple[Rows, Floats]:
        """Fit two targets: an example's tone, and whether it has any."""
        texts, tones, weights = zip(*examples(), strict=True)
        rows = self._features(texts, "en", progress)
        with one_thread():
            kernel = rbf_kernel(rows, gamma=GAMMA) + np.diag(RIDGE / np.array(weights))
            targets = np.column_stack((tones, np.abs(tones)))
            return rows, scipy.linalg.solve(kernel, targets, assume_a="pos")

    def _features(self, texts: Sequence[str], language: str, progress: Progress) -> Rows:
        progress(0)
        tokens = tokenize(texts, language, detect=False)
        cues = np.zeros((len(texts), 3), np.float32)
        cues[:, 0] = NEGATION * np.logical_or.reduceat(
            tokens.is_negator[tokens.sequence], tokens.offsets[:-1]
        )
        plain = [plain_text(text).replace("’", "'").lower() for text in texts]
        if self.language == "en":
            cues[:, 1] = [LEXICON * english_polarity(text) for text in plain]
            cues[:, 2] = [LEXICON * _polarity_of_qualities(text) for text in plain]
        if self.model is None:
            return sp.hstack((_WORDS.transform(plain), cues), format="csr")
        return np.hstack((embed(self.model, texts, progress), cues))

    def passage_tones(self, passages: Passages, progress: Progress = silent) -> Floats:
        """(passages,) give tones from -1 to 1. Each depends on its own document alone.

        The less clear a passage is, the more it takes on of its sentence and its document.
        """
        if not len(passages):
            return np.zeros(0)
        texts = passages.read(np.arange(len(passages)), part(progress, 0, 0.05))
        numbers: dict[str, int] = {}
        which = [numbers.setdefault(text, len(numbers)) for text in texts]
        own = self.judge(list(numbers), part(progress, 0.05, 1))[which]
        own[non_answers(passages.all_tokens()) | [not _LETTER(text) for text in texts]] = 0
        context = _means(own, passages.sentences) + _means(own, passages.owners)
        return (own + (1 - np.abs(own)) * context).clip(-1, 1).round(6)


def choose_judge(
    documents: Documents,
    at_hand: SentenceModel | None,
    meaning: bool | str = True,
    may_download: bool = True,
    progress: Progress = silent,
) -> ToneJudge:
    """Give a judge that knows the documents' language, or say why there is none.

    With `meaning=True` it uses the model `at_hand` if that knows the language, and else ours.
    """
    if not documents.are_prose:
        raise InputError("Tones are judged from texts, and these data have none.")
    language = get_language(documents.language)
    if language.code in _UNKNOWN_LANGUAGES:
        raise InputError(f"Tones cannot be judged in {language.name}.")
    name = default_model(documents)
    is_english = name != MULTILINGUAL
    model = None
    if meaning is True and at_hand is not None and (is_english or _is_multilingual(at_hand)):
        model = at_hand
    elif meaning:
        name = name if meaning is True else str(meaning)
        model = download(name, progress) if may_download else SentenceModel.find(name)
    if not (is_english and _reads_as_english(documents)) and not _is_multilingual(model):
        which = language.name if language.code != "en" else "another language than English"
        raise InputError(
            f"Some or all of the texts are in {which}, so their tones cannot be judged without "
            f'a multilingual sentence model, such as "{MULTILINGUAL}".'
        )
    return ToneJudge(model, language.code)


def _polarity_of_qualities(text: str) -> float:
    """Give the mean tone of the qualities that a text names. A negator before one reverses it."""
    english = get_language("en")
    tones = []
    for match in _quality_pattern().finditer(text):
        is_denied = any(map(english.is_negator, text[: match.start()].split()[-_REACH:]))
        tones.append(quality_tones()[match[0]] * (-1 if is_denied else 1))
    return sum(tones) / max(len(tones), 1)


@cache
def _quality_pattern() -> re.Pattern[str]:
    longest_first = sorted(quality_tones(), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(longest_first)})\b")


def _is_multilingual(model: SentenceModel | None) -> bool:
    """Translations must be far more alike than sentences about different things are."""
    if model is None:
        return False
    first, *translations, other = embed(model, [*_TRANSLATIONS, "Interest rates rose again"])
    least = min(first @ each for each in translations)
    unrelated = first @ other
    return bool(least > (1 + unrelated) / 2)


def _reads_as_english(documents: Documents) -> bool:
    """A language that we have no stop words for, such as Welsh, is taken for English."""
    sample = documents.read(np.argsort(documents.keys)[:200])
    words = re.findall(r"[^\W\d_]{3,}", " ".join(text[:500] for text in sample).lower())
    return 2 * sum(map(is_english_word, words)) >= len(words)


def _means(values: Floats, groups: Ints) -> Floats:
    """Give each value the mean of its group."""
    return (np.bincount(groups, values) / np.bincount(groups).clip(1))[groups]
