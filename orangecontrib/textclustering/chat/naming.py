"""Let a language model name and summarise some groups of texts."""

from collections.abc import Sequence
from dataclasses import replace

from ..base.progress import Progress, nth
from .conversation import Conversation, Task, as_json, fitted, one_line, study_of
from .examples import Examples, as_data, in_pieces
from .server import BYTES_PER_TOKEN

_REPLY_TOKENS = 110  # for each group
_FEWER_EXAMPLES = 6
_TASK = """You are naming groups of texts for a client's report.{study} Each line of data has one \
group's size, its frequent words and some random passages.

Give each group a name of two to five plain words in sentence case, which is ready for a chart. It \
must be true of nearly all the group's passages, so prefer a broad name to one that fits a few. It \
should say more than the subject that all groups share, and differ clearly from the others. If \
a group has no subject of its own, start its name with "General". Also give a summary of two \
sentences on what people say. Put no figures or proportions in it, and no person's name. You may \
quote a few words exactly, between “ and ”. Write in {language}.{taken}"""


def name_groups(
    conversation: Conversation,
    groups: Sequence[Examples],
    about: str,
    language: str,
    taken: Sequence[str],
    progress: Progress,
) -> dict[int, tuple[str, str]]:
    """Give a name and a summary, by the position of each group that was soundly answered."""
    found: dict[int, tuple[str, str]] = {}
    room_for_names = conversation.context // 3  # bytes

    def task(names: list[str]) -> Task:
        others = as_json(fitted(names[-room_for_names // 30 :], room_for_names * 9 // 10, 60))
        others = f" These names are taken: {others}" if names else ""
        text = _TASK.format(study=study_of(about), language=language, taken=others)
        return Task(text, {"name": "…", "summary": "…"}, "the number n of the group")

    def divided(own: Sequence[Examples]) -> list[list[int]]:
        room = conversation.room(task([""]), 0) - room_for_names
        return in_pieces(own, room, _REPLY_TOKENS * BYTES_PER_TOKEN)

    # Fewer examples of each are better than a second prompt, which names only some of the groups.
    fewer = [replace(group, texts=group.texts[:_FEWER_EXAMPLES]) for group in groups]
    if len(divided(groups)) > len(divided(fewer)) == 1:
        groups = fewer
    conversation.n_texts = sum(len(group.texts) for group in groups)
    pieces = divided(groups)
    for done, piece in enumerate(pieces):
        asked = task([*taken, *(name for name, _ in found.values())])
        own = [groups[position] for position in piece]
        data = as_data(own, conversation.room(asked, _REPLY_TOKENS * len(own)))
        for number, item in conversation.request(
            asked, data, nth(progress, done, len(pieces))
        ).items():
            if number <= len(piece) and (name := one_line(item.get("name"), 80)):
                found[piece[number - 1]] = name, one_line(item.get("summary"), 600)
    conversation.require(found)
    if len(found) < len(groups):
        conversation.notices.append(
            f"The model named {len(found)} of the {len(groups)} clusters. The others are unchanged."
        )
    return found
