"""From texts to tokens: all the steps, in order."""

from collections.abc import Iterable

import numpy as np

from ..base.limits import check_texts
from ..base.progress import Progress, part, silent
from .answers import find_declining_phrases, find_missing_codes
from .clauses import find_clauses
from .codes import is_amount
from .context import read_in_context
from .detection import Detected, detect_languages
from .languages import Language, get_language
from .pieces import cut_into_pieces, positions_in, split_at_spaces
from .speakers import find_speakers
from .tokens import Tokens, Vocabulary
from .words import CODE_MARK, NOT_MARK, SPEAKER_MARK, STOP_MARK, is_term, is_unspaced, stem_words

_BATCH = 20_000  # words between two calls of the progress callback


def tokenize(
    texts: Iterable[str], language: str = "en", progress: Progress = silent, detect: bool = True
) -> Tokens:
    """Split texts into clauses and words, and stem the words.

    Parameters
    ----------
    texts : iterable of str
    language : str
        An ISO 639-1 code.
    progress : callable
        Is called with the share of the work that is done.
    detect : bool
        Read texts that are plainly in another language as that language, with a notice.

    Returns
    -------
    Tokens
    """
    chunks = split_at_spaces(check_texts(texts), part(progress, 0, 0.5))
    stated = get_language(language)
    detected = detect_languages(chunks, stated) if detect else Detected(stated)
    main = detected.main

    pieces = cut_into_pieces(chunks, main, part(progress, 0.55, 0.8))
    clauses, ends_sentence = find_clauses(pieces)
    is_non_answer = find_declining_phrases(pieces, main) | find_missing_codes(chunks)
    speakers, speakers_of_corpus = find_speakers(pieces, main)

    stemmed = []
    for start in range(0, len(pieces.spellings), _BATCH):
        progress(0.85 + 0.15 * start / len(pieces.spellings))
        stemmed += stem_words(pieces.spellings[start : start + _BATCH], main)
    terms = {stem for stem in set(stemmed) if is_term(stem) and not is_amount(stem)}
    plain = _vocabulary(pieces.spellings, stemmed, terms, main)
    words, to_negator, variants = read_in_context(pieces, plain, speakers, is_non_answer)

    origins = [each.origin for each in variants]
    spellings = pieces.spellings + [pieces.spellings[origin] for origin in origins]
    terms.update(each.stem for each in variants if each.stem[0] != SPEAKER_MARK)
    vocabulary = _vocabulary(spellings, stemmed + [each.stem for each in variants], terms, main)
    stems = vocabulary.stems
    plain_stems = np.arange(len(stems))
    plain_stems[vocabulary.stem_of[len(stemmed) :]] = vocabulary.stem_of[origins]
    return Tokens(
        **vars(vocabulary),
        labels=pieces.spellings + [each.label for each in variants],
        in_capitals=np.array([word.isupper() for word in spellings]),
        plain=plain_stems,
        unspaced=vocabulary.beyond_ascii(is_unspaced)[plain_stems],
        is_negated=np.array([stem[:1] == NOT_MARK for stem in stems]),
        is_version=np.array([CODE_MARK in stem[1:-1] for stem in stems]),
        is_negator=np.array(
            [stem[:1] == STOP_MARK and main.is_negator(stem[1:]) for stem in stems]
        ),
        words=words,
        glued=pieces.glued,
        to_negator=to_negator,
        offsets=pieces.offsets,
        clauses=clauses,
        ends_sentence=ends_sentence,
        in_non_answer=np.repeat(is_non_answer, np.diff(pieces.offsets)),
        speakers=frozenset(stem_words(speakers_of_corpus, main)),
        other_languages=detected.others,
        is_mixed=detected.is_mixed,
        notices=detected.notices,
    )


def _vocabulary(
    spellings: list[str], stemmed: list[str], terms: set[str], language: Language
) -> Vocabulary:
    """`stemmed` has the stem of each spelling, and `terms` has those that are terms."""
    stems = sorted(dict.fromkeys(stemmed))  # nearly in order already, unlike a set
    is_stop = np.array([stem[:1] == STOP_MARK for stem in stems])
    are_terms = np.array([stem in terms for stem in stems])
    return Vocabulary(language, spellings, stems, positions_in(stems, stemmed), is_stop, are_terms)
