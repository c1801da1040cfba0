"""The jobs of a language model, as they run in a worker thread and wait there for the user."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from ...chat.conversation import Conversation, read_reply
from ...chat.fitness import start_conversation
from ...chat.server import ChatServer
from ...clusters import assisting
from ...clusters.placement import Placement
from ..common.base import TaskProgress
from .pages import CodebookEditor, Consent, Page, Paste


@dataclass(eq=False)
class Run:
    """One run of a job. It hands the dialog functions that make pages, and gets `answers` back."""

    about: str
    #: Of clusters, where 0 is automatic, or of documents.
    number: int
    answers: SimpleQueue = field(default_factory=SimpleQueue)
    conversation: Conversation = field(init=False)
    progress: TaskProgress = field(init=False)
    _n_prompts: int = 0

    def begin(self, server: ChatServer | None, progress: TaskProgress) -> None:
        """Test a server's model, and ask for consent before texts leave this computer."""
        self.progress = progress
        if server is None:
            self.conversation = start_conversation(self._pasted, None, progress)
            return
        progress.report(partial(Page, "Testing the model, with none of your texts…"))
        where = server.address
        if server.is_local and server.forwards():
            where = f"the cloud to which {server.address} passes them on"
            server.allow_forwarding = True
        waiting = partial(Page, f'Waiting for "{server.model}"…', can_stop=True)

        def consent(prompt: str, n_texts: int) -> None:
            if server.allow_forwarding or not server.is_local:
                self.ask_user(partial(Consent, where, prompt, n_texts))
            progress.report(waiting)

        self.conversation = start_conversation(server, None, lambda _: progress(0), consent)

    def ask_user(self, page: Callable[[], Page]) -> Any:
        """Show a page, and wait for its answer."""
        self.progress.report(page)
        while True:
            self.progress(0)
            with suppress(Empty):
                return self.answers.get(timeout=0.1)

    def _pasted(self, prompt: str) -> str:
        """The `ask` of copy and paste. It asks again until something in the reply fits."""
        self._n_prompts += 1
        page = partial(Paste, prompt, self._n_prompts, self.conversation.n_texts)
        reply = self.ask_user(partial(page, ""))
        while not read_reply(prompt, reply) and not self.conversation.has_failed:
            problem = "Nothing in that reply answers this prompt. Was it the reply to another?"
            reply = self.ask_user(partial(page, problem))
        return reply


def _draft(placement: Placement, run: Run) -> Placement:
    conversation = run.conversation
    drafted = assisting.draft(
        placement, conversation, run.number or "auto", run.about, run.progress
    )
    edited = run.ask_user(partial(CodebookEditor, drafted, conversation.notices))
    conversation.notices = []
    return assisting.with_codebook(placement, edited, conversation.model, run.progress, drafted)


def _check(placement: Placement, run: Run) -> Placement:
    return assisting.with_checks(placement, run.conversation, run.number, run.progress)


def _name(placement: Placement, run: Run) -> Placement:
    return assisting.with_written_names(placement, run.conversation, run.about, run.progress)


@dataclass(frozen=True)
class Job:
    title: str
    explanation: str
    work: Callable[[Placement, Run], Placement]


DRAFT = Job(
    "Draft the Clusters",
    "A language model reads examples from every cluster, and writes a codebook with names, "
    "descriptions and keywords. You can edit it before it applies.",
    _draft,
)
CHECK = Job(
    "Check Documents",
    "A language model codes the documents that teach most, and the clusters learn from that. Your "
    "own decisions overrule the model's.",
    _check,
)
NAME = Job(
    "Name and Summarise",
    "A language model reads examples from every cluster, and writes a name and a summary for "
    "each. Names that you have typed stay.",
    _name,
)
