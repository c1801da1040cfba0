"""Let a language model write a codebook from examples: in one prompt, or in pieces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from ..base.progress import Progress, nth
from .conversation import Conversation, Task, as_json, fitted, one_line, study_of
from .examples import Examples, as_data, in_pieces

MOST_THEMES = 100
_AUTOMATIC = "as many themes as the texts have distinct subjects, which is usually 12 to 30,"
_THEME_TOKENS, _MERGED_TOKENS = 85, 32  # of a reply, for each theme

_RULES = """A theme is a subject that many of the texts raise, such as "Job losses". The subject \
that all the texts share is no theme, and neither is "Other". Themes should not repeat each other, \
and together they should cover most texts, so give common subjects their own themes before rare \
ones. A name has two to four plain words in sentence case, and is ready for a chart. Write in \
{language}, and use no person's name."""
_DRAFT = """You are drafting a codebook for a collection of texts.{study} A program has put them \
into rough groups. Each line of data has one group's size, its frequent words and some random \
passages. Groups may be mixed, or be about the same thing.

Write {count} for these texts. {rules} For each theme, give one sentence that says what its texts \
say, and four to eight keywords or short phrases that the texts themselves use for it.{taken}"""
_MERGE = """You are finishing a codebook for a collection of texts.{study} Each line of data is a \
theme that was proposed for a part of the texts, and many are much alike.

Merge them into {count} for the whole collection. {rules} For each, list the numbers n of the \
proposed themes that it takes in.{taken}"""
_NUMBER = "1 for your first theme, 2 for the next, and so on"


@dataclass(frozen=True)
class Theme:
    name: str
    description: str
    keywords: tuple[str, ...]


def draft_codebook(
    conversation: Conversation,
    groups: Sequence[Examples],
    n_themes: int | None,
    about: str,
    language: str,
    taken: Sequence[str],
    progress: Progress,
) -> list[Theme]:
    """Give at most `n_themes`, or as many as the model finds, beside those that are `taken`."""

    def task(template: str, count: int | None, **example: Any) -> Task:
        others = as_json(fitted(taken, conversation.context // 4, 60))
        text = template.format(
            study=study_of(about),
            count=f"exactly {count} themes" if count else _AUTOMATIC,
            rules=_RULES.format(language=language),
            taken=f" The codebook already has these, so leave them out: {others}" if taken else "",
        )
        return Task(text, {"name": "…", **example}, _NUMBER)

    def draft(own: Sequence[Examples], count: int | None, step: Progress) -> list[Theme]:
        asked = task(_DRAFT, count, description="…", keywords=["…", "…"])
        data = as_data(own, conversation.room(asked, _THEME_TOKENS * (count or 35)))
        return _distinct(map(_theme, conversation.request(asked, data, step).values()), taken)

    conversation.n_texts = sum(len(group.texts) for group in groups)
    wanted = n_themes or 35
    room = conversation.room(task(_DRAFT, None, description="…"), 20)
    if len(in_pieces(groups, room - 3 * _THEME_TOKENS * wanted)) == 1 and len(groups) > 1:
        themes = draft(groups, n_themes, progress)
    else:
        pieces = in_pieces(groups, room * 3 // 5)
        most = max(room * 2 // 5 // 3 // _THEME_TOKENS, 1)
        count = min(max(ceil(1.5 * wanted / len(pieces)), 6), most)
        proposed = []
        for done, piece in enumerate(pieces):
            own = [groups[position] for position in piece]
            proposed += draft(own, count, nth(progress, done, len(pieces) + 1))
        merging = task(_MERGE, n_themes, takes=[3, 12])
        themes = _merged(
            conversation, merging, proposed, wanted, nth(progress, len(pieces), len(pieces) + 1)
        )
    themes = _distinct(themes, taken)[: n_themes or MOST_THEMES]
    if not themes and not conversation.notices:
        conversation.notices.append("The model proposed no cluster beside those that stay.")
    conversation.require(themes)
    if n_themes and len(themes) < n_themes:
        conversation.notices.append(f"The reply had {len(themes)} of the {n_themes} clusters.")
    return themes


def _merged(
    conversation: Conversation, task: Task, proposed: list[Theme], wanted: int, progress: Progress
) -> list[Theme]:
    """If the model does not merge the proposed themes, they stand as they are."""
    if not proposed:
        return []
    room = conversation.room(task, min(_MERGED_TOKENS * wanted, conversation.context // 2))
    proposed = proposed[: room // 48]
    lines = [f"{theme.name}: {', '.join(theme.keywords)}" for theme in proposed]
    lines = fitted(lines, room - 22 * len(lines), 120)
    data = [{"n": number, "theme": line} for number, line in enumerate(lines, 1)]
    by_number = {str(number): theme for number, theme in enumerate(proposed, 1)}
    merged = []
    for item in conversation.request(task, data, progress).values():
        if parts := [by_number[str(n)] for n in _list(item.get("takes")) if str(n) in by_number]:
            keywords = [
                each
                for rank in range(8)
                for part in parts
                for each in part.keywords[rank : rank + 1]
            ]
            names = "; ".join(dict.fromkeys(part.name for part in parts))
            description = parts[0].description if len(parts) == 1 else f"{names}."
            merged.append(_theme({**item, "description": description, "keywords": keywords}))
    return merged or proposed


def _theme(item: dict[str, Any]) -> Theme:
    keywords = dict.fromkeys(one_line(each, 50) for each in _list(item.get("keywords")))
    name = one_line(item.get("name"), 80)
    return Theme(name, one_line(item.get("description"), 300), tuple(filter(None, keywords))[:12])


def _list(value: object) -> list:
    return value if isinstance(value, list) else []


def _distinct(themes: Iterable[Theme], taken: Sequence[str]) -> list[Theme]:
    seen = {"", "…", *map(str.casefold, taken)}
    kept = []
    for theme in themes:
        if theme.name.casefold() not in seen:
            seen.add(theme.name.casefold())
            kept.append(theme)
    return kept
