"""Let a language model say which themes some texts have."""

from collections.abc import Sequence

from ..base.progress import Progress
from .conversation import Conversation, Task, as_json, fitted
from .server import BYTES_PER_TOKEN

#: Of one prompt. So 200 checks take two, if the context allows.
MOST_TEXTS = 100
#: The characters of a text that are sent: at most, and if there is little room.
_LONGEST, _ENOUGH = 1500, 600
_LINE_BYTES, _REPLY_TOKENS = 24, 36  # for each text
_CODEBOOK_BYTES = 20_000  # which leaves room for the most texts in the usual context

_TASK = """You are coding texts with a codebook. For each text, give the numbers of all the themes \
that it is clearly about. Most texts have one, some have several, and some have none.

The themes:
{themes}"""


def coding_task(conversation: Conversation, themes: Sequence[tuple[str, str]]) -> Task:
    """List the themes by name and description, in at most two fifths of the context."""
    lines = [f"{name}: {description}" if description else name for name, description in themes]
    room = min(conversation.context * BYTES_PER_TOKEN * 2 // 5, _CODEBOOK_BYTES)
    lines = fitted(lines, room - 6 * len(lines), 300)
    listed = "\n".join(f"{number}. {as_json(line)}" for number, line in enumerate(lines, 1))
    return Task(_TASK.format(themes=listed), {"themes": [2, 7]}, "the number n of the text")


def texts_per_prompt(conversation: Conversation, task: Task, texts: Sequence[str]) -> int:
    sizes = [min(len(text.encode(errors="replace")), _ENOUGH) for text in texts]
    each = sum(sizes) / len(sizes) + _LINE_BYTES + _REPLY_TOKENS * BYTES_PER_TOKEN
    return min(max(int(conversation.room(task, 0) / each), 1), MOST_TEXTS)


def code_texts(
    conversation: Conversation, task: Task, n_themes: int, texts: Sequence[str], progress: Progress
) -> dict[int, list[int]]:
    """Give the positions of the themes, by the position of each text that was soundly answered."""
    room = conversation.room(task, _REPLY_TOKENS * len(texts)) - _LINE_BYTES * len(texts)
    data = [{"n": n, "text": text} for n, text in enumerate(fitted(texts, room, _LONGEST), 1)]
    positions = {str(position + 1): position for position in range(n_themes)}
    codes = {}
    for number, item in conversation.request(task, data, progress).items():
        themes = item.get("themes")
        own = list(map(str, themes)) if isinstance(themes, list) else [""]
        if number <= len(texts) and positions.keys() >= set(own):
            codes[number - 1] = [positions[theme] for theme in own]
    return codes
