"""A quick test of a server's model, on answers of the fictional survey and none of the user's."""

from collections.abc import Callable
from numbers import Integral

from ..base.errors import InputError
from ..base.progress import Progress
from .coding import code_texts, coding_task
from .conversation import LEAST_CONTEXT, USUAL_CONTEXT, Ask, Conversation
from .server import ChatServer

THEMES = ["Parking", "Prices", "Staff", "Swimming pool", "Changing rooms", "Gym equipment", "Café"]
#: Each text with the positions of its themes. The labels are model-labelled.
TEXTS = {
    "The coffee is awful.": {6},
    "Pool is great, changing rooms not so much.": {3, 4},
    "Membership costs far too much now.": {1},
    "The exercise bikes squeak and the screens don't work.": {5},
    "The young man on reception was very patient with me.": {2},
    "No thanks": set(),
    "Lovely staff, dreadful parking.": {0, 2},
    "Swimming lanes are still too busy in the mornings.": {3},
    "There should be a bigger discount for pensioners.": {1},
    "Closing at 6pm on Sundays is too early.": set(),
    "Not enough family changing cubicles, we queue dripping wet.": {4},
    "The car park is too small for the number of members.": {0},
}
#: A model must get so many of the texts exactly right.
_ENOUGH = 9


def start_conversation(
    ask: Ask,
    context: int | None,
    progress: Progress,
    consent: Callable[[str, int], None] | None = None,
) -> Conversation:
    """Begin a job. A server's model is tested first, unless it has passed before."""
    if not callable(ask):
        raise InputError("ask must be a function from a prompt to a reply, such as a ChatServer.")
    if context is None:
        context = ask.context if isinstance(ask, ChatServer) else USUAL_CONTEXT
    if not isinstance(context, Integral) or context < LEAST_CONTEXT:
        raise InputError(f"The context must be at least {LEAST_CONTEXT:,} tokens, not {context!r}.")
    if isinstance(ask, ChatServer) and not ask.is_fit:
        check_fitness(ask, progress)
    return Conversation(ask, context, consent)


def check_fitness(server: ChatServer, progress: Progress) -> None:
    """Refuse a model that would spoil good clusters."""
    conversation = Conversation(server, server.context)
    task = coding_task(conversation, [(theme, "") for theme in THEMES])
    codes = code_texts(conversation, task, len(THEMES), list(TEXTS), progress)
    if conversation.has_failed:
        raise InputError(conversation.notices[0])
    right = list(TEXTS.values())
    n_right = sum(set(themes) == right[position] for position, themes in codes.items())
    if n_right < _ENOUGH:
        raise InputError(
            f'The model "{server.model}" is too weak: it coded {n_right} of {len(TEXTS)} test '
            f"answers rightly, and {_ENOUGH} are needed. None of your texts was sent, and the "
            "clusters stay as they were. Choose a larger model."
        )
    server.is_fit = True
