"""The three jobs of a language model: to draft a codebook, check documents and name clusters."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.progress import Progress, part
from ..chat.coding import code_texts, coding_task, texts_per_prompt
from ..chat.conversation import Conversation
from ..chat.drafting import MOST_THEMES, Theme, draft_codebook
from ..chat.examples import Examples
from ..chat.naming import name_groups
from ..chat.screening import Screen, Summary
from ..text import find_words
from ..text.documents import keys_of
from ..text.languages import LANGUAGES
from ..text.masking import mask_contacts
from .choosing import to_check
from .correcting import decide, decided, relearnt
from .decisions import Decisions, Source, among
from .known import grow_centres
from .model import NO_ANSWERS, Cluster, ClusterModel, Definition
from .names import suggested_names
from .nodes import Classifier
from .non_answers import find_non_answers
from .own import keeping, own_clusters, settled_keys
from .placement import Placement
from .teaching import learners
from .tones import tone_of

#: The passages that a draft reads, and those that a name is written from.
DRAFT_EXAMPLES, NAME_EXAMPLES = 350, 10


def draft(
    placement: Placement,
    conversation: Conversation,
    n_clusters: int | str,
    about: str,
    progress: Progress,
) -> list[Theme]:
    """Give a codebook for `with_codebook`, of which the user's own clusters are to be a part."""
    staying = _staying(placement.model)
    n_themes = None
    if n_clusters != "auto":
        if (
            not isinstance(n_clusters, Integral)
            or not 0 < int(n_clusters) - len(staying) <= MOST_THEMES
        ):
            raise InputError(
                f"n_clusters must be 'auto', or from {len(staying) + 1} to "
                f"{len(staying) + MOST_THEMES}: it counts the {len(staying)} clusters that stay."
            )
        n_themes = int(n_clusters) - len(staying)
    found = [each for each in placement.model.children(None) if each.kind != NO_ANSWERS]
    memberships = placement.unit_memberships(found)
    is_left = (placement.strongest < 0)[placement.units.owners] & placement.corpus.vectors().usable
    memberships = np.column_stack((memberships, is_left))
    sizes = np.sqrt(memberships.sum(axis=0))
    counts = np.ceil(DRAFT_EXAMPLES * sizes / max(sizes.sum(), 1)).astype(int)
    names = [*(cluster.name for cluster in found), ""]
    groups = []
    for name, members, count in zip(names, memberships.T, counts, strict=True):
        whole = _examples(placement, name, members, count)[0]
        for start in range(0, len(whole.texts), NAME_EXAMPLES):  # so that each fits in a prompt
            texts = whole.texts[start : start + NAME_EXAMPLES]
            groups.append(
                replace(whole, share=whole.share * len(texts) / len(whole.texts), texts=texts)
            )
    taken = [each.name for top in staying for each in placement.model.branch(top.id)]
    language = _language(placement)
    themes = draft_codebook(conversation, groups, n_themes, about, language, taken, progress)
    screen = Screen(placement.corpus.texts, [text for group in groups for text in group.texts])
    return [
        Theme(
            theme.name
            if screen.allows_name(theme.name) and not _is_banned(placement, theme.name)
            else "",
            theme.description if screen.allows(theme.description) else "",
            tuple(filter(screen.allows, theme.keywords)),
        )
        for theme in themes
    ]


def with_codebook(
    placement: Placement,
    themes: Sequence[Theme],
    model_name: str,
    progress: Progress,
    drafted: Sequence[Theme] | None = None,
) -> Placement:
    """Put a codebook in the place of the clusters that are not the user's own.

    If the user has edited the `drafted` themes, what differs from them counts as typed.
    """
    drafted = themes if drafted is None else drafted
    model = placement.model
    # Checked documents stay where they are. But the user has not seen the new clusters, so this is
    # no decision of theirs: it neither teaches nor counts as the truth.
    outside = Decisions(removed=settled_keys(model))
    kept = [each for top in _staying(model) for each in model.branch(top.id)]
    model = keeping(model, kept)
    themes = [theme for theme in themes if theme.name or theme.description or theme.keywords]
    definitions = [Definition(each.description or each.name, each.keywords) for each in themes]
    if not definitions:
        raise InputError("The codebook has no cluster.")
    names = [theme.name for theme in themes]
    model, centres = grow_centres(model, placement.corpus, definitions, progress, names)
    for theme, definition, centre in zip(themes, definitions, centres, strict=True):
        is_typed = all(theme.name != each.name for each in drafted)
        taken = [cluster.name for cluster in model.clusters]
        model = model.extended(
            [Classifier(centre)],
            free_names([theme.name], taken) if theme.name else (),
            typed=is_typed and bool(theme.name),
            is_named_by_model=not is_typed and bool(theme.name),
            definition=replace(definition, is_drafted=theme in drafted),
            decisions=tuple(outside if each == Source.GIVEN else Decisions() for each in Source),
        )
    new = range(placement.model.next_id, model.next_id)
    return placement.with_model(model.helped("drafted", model_name), progress).with_new(new)


def with_checks(
    placement: Placement, conversation: Conversation, n: int, progress: Progress
) -> Placement:
    """Let the model code the `n` documents that would teach most, and learn after each prompt."""
    if not isinstance(n, Integral) or n < 1:
        raise InputError(f"The number of checks is a whole number from 1, not {n!r}.")
    _language(placement)
    texts = placement.texts
    top = placement.ids or []
    clusters = learners(placement.model, top)
    task = coding_task(conversation, [(c.name, _description(c)) for c in clusters])
    # The model is not asked what a person has said, nor about "n/a".
    is_open = ~decided(placement) & ~find_non_answers(placement.corpus.texts)
    coded = (placement.model.decisions_on(c.id, [Source.LANGUAGE_MODEL]).keys for c in clusters)
    is_open &= ~among(placement.keys, frozenset.intersection(*coded))
    if not is_open.any():
        raise InputError("Every document has been checked already.")
    size = texts_per_prompt(conversation, task, texts.read(np.flatnonzero(is_open)[:1000]))
    n = min(n, len(np.unique(placement.keys[is_open])))
    conversation.n_texts = n
    n_asked = n_coded = 0
    while n_asked < n and is_open.any() and not conversation.has_failed:
        rows = to_check(placement, min(size, n - n_asked), is_open)
        step = part(progress, n_asked / n, (n_asked + len(rows)) / n)
        codes = code_texts(conversation, task, len(clusters), texts.read(rows), step)
        is_open &= ~np.isin(placement.keys, placement.keys[rows])
        n_asked += len(rows)
        n_coded += len(codes)
        if codes:
            most = None if placement.model.overlap else 1
            targets = {
                int(rows[at]): [clusters[c] for c in own[:most]] for at, own in codes.items()
            }
            placement = decide(placement, targets, clusters, Source.LANGUAGE_MODEL)
            placement = relearnt(placement, top, is_check=True)
            clusters = learners(placement.model, top)
    conversation.require(n_coded)
    if n_coded < (n if conversation.has_failed else n_asked):
        conversation.notices.append(f"The model coded {n_coded} of the {n} documents.")
    return placement.with_model(placement.model.helped("checked", conversation.model))


def without_checks(placement: Placement, progress: Progress) -> Placement:
    """Remove all decisions of a language model, with what was learnt from them."""
    model = placement.model
    keys = model.keys_decided_by([Source.LANGUAGE_MODEL])

    def untaught(part: Any) -> Any:
        if not isinstance(part, Classifier) or not part.lesson or keys.isdisjoint(part.lesson.keys):
            return part
        by_person = list(model.keys_decided_by([Source.USER]).intersection(part.lesson.keys))
        if by_person and (model.is_locked or np.isin(by_person, placement.keys).mean() <= 0.5):
            raise InputError(
                "What you taught would be lost too. Unlock the clusters if they are locked, and "
                "remove the model's decisions with the texts that you checked."
            )
        return replace(part, lesson=None)

    clusters = (each.with_decisions(Source.LANGUAGE_MODEL, Decisions()) for each in model.clusters)
    helpers = tuple(each for each in model.helpers if each[0] != "checked")
    model = replace(model.having(clusters).rewritten(untaught), helpers=helpers)
    return relearnt(placement.with_model(model, progress), placement.ids or [], bool(model.checked))


def disagreements(placement: Placement) -> Ints:
    """Give the rows that only the model has decided, and that the clusters place otherwise."""
    model = placement.model
    if not model.keys_decided_by([Source.LANGUAGE_MODEL]):
        return np.empty(0, int)
    clusters = (each.with_decisions(Source.LANGUAGE_MODEL, Decisions()) for each in model.clusters)
    differs = placement.with_model(model.having(clusters)).memberships != placement.memberships
    rows = np.flatnonzero(differs.any(axis=1) & ~decided(placement))
    return np.sort(rows[np.unique(placement.keys[rows], return_index=True)[1]])


def with_written_names(
    placement: Placement, conversation: Conversation, about: str, progress: Progress
) -> Placement:
    """Give each cluster that has a subject a summary and, unless the user has typed one, a name."""
    model = placement.model
    language = _language(placement)
    clusters = [
        cluster
        for cluster in model.clusters
        if cluster.kind != NO_ANSWERS
        and tone_of(cluster) is None
        and placement.members(cluster.id).any()
    ]
    if not clusters:
        raise InputError("No cluster has any text to be named by.")
    suggested = suggested_names(placement, clusters, part(progress, 0, 0.05))
    phrases = [", ".join(name.key_phrases[:6]) for name in suggested]
    examples = [
        _examples(placement, own, members, NAME_EXAMPLES)
        for own, members in zip(phrases, placement.unit_memberships(clusters).T, strict=True)
    ]
    groups = [group for group, _ in examples]
    typed = [cluster.name for cluster in model.clusters if cluster.typed]
    found = name_groups(conversation, groups, about, language, typed, part(progress, 0.05, 1))
    screen = Screen(placement.corpus.texts, [text for group in groups for text in group.texts])
    replies = {
        clusters[at].id: (
            name if screen.allows_name(name) else "",
            screen.summary(text, examples[at][1]),
        )
        for at, (name, text) in found.items()
    }
    if n_empty := sum(not summary.text for _, summary in replies.values()):
        conversation.notices.append(
            f"The model gave no usable summary for {n_empty} of the {len(clusters)} clusters."
        )
    return with_replies(placement, replies, [conversation.model])


def with_replies(
    placement: Placement, replies: Mapping[int, tuple[str, Summary]], authors: Sequence[str]
) -> Placement:
    """Give clusters, by id, a summary and a name. A name with a banned word is passed over."""
    model = placement.model
    wishes = {}
    for id_, (name, summary) in replies.items():
        if summary.text:
            model = model.changed(id_, summary=summary)
        if name and not model[id_].typed and not _is_banned(placement, name):
            wishes[id_] = name
    taken = [cluster.name for cluster in model.clusters if cluster.id not in wishes]
    for id_, name in zip(wishes, free_names(list(wishes.values()), taken), strict=True):
        model = model.changed(id_, name=name, is_named_by_model=True)
    for author in authors:
        model = model.helped("named", author)
    return placement.with_model(model)


def summaries(placement: Placement, clusters: Sequence[Cluster]) -> list[str]:
    """Give what a model has said of each cluster, with its quotations; or else ""."""
    by_key: dict[int, str] = {}
    if (
        len(placement.keys)
        and placement.encoded
        and any(c.summary and c.summary.quotations for c in clusters)
    ):
        texts = placement.texts.texts
        by_key = placement.corpus.once(
            "texts by key", None, lambda: dict(zip(keys_of(texts).tolist(), texts, strict=True))
        )
    return [cluster.summary.shown(by_key) if cluster.summary else "" for cluster in clusters]


def _is_banned(placement: Placement, name: str) -> bool:
    language = placement.texts.tokens().language

    def stems(text: str) -> set[str]:
        return {stem for *_, stem in find_words(text, language)}

    banned = filter(None, map(stems, placement.model.naming.banned_words))
    return any(map(stems(name).issuperset, banned))


def _staying(model: ClusterModel) -> list[Cluster]:
    """Give the clusters at the top that a user has worked on, and that of the non-answers."""
    own = {cluster.id for cluster in own_clusters(model)}
    return [top for top in model.children(None) if top.id in own or top.kind == NO_ANSWERS]


def _examples(
    placement: Placement, phrases: str, members: Bools, count: int
) -> tuple[Examples, list[int]]:
    """Choose random members by their keys, and give the passages of each, with its row."""
    units = placement.units
    passages = np.flatnonzero(members & ~find_non_answers(placement.corpus.texts)[units.owners])
    rows = np.unique(units.owners[passages])
    distinct = rows[np.unique(placement.keys[rows] % 1_000_003, return_index=True)[1]]
    # Each group starts elsewhere, so that a document with many subjects is not shown for them all.
    chosen = np.roll(distinct, -len(passages) * 7919)[:count]
    passages = passages[np.isin(units.owners[passages], chosen)]
    parts = defaultdict(list)
    for row, text in zip(units.owners[passages].tolist(), units.read(passages), strict=True):
        parts[row].append(text)
    texts = []
    for row, own in parts.items():
        whole = placement.texts.read(np.array([row]))[0]
        # A telephone number may be divided between passages, and its parts would not be masked.
        texts.append(" … ".join(own) if mask_contacts(whole) == whole else whole)
    return Examples(len(rows) / len(placement.keys), mask_contacts(phrases), texts), list(parts)


def _description(cluster: Cluster) -> str:
    definition = cluster.definition
    words = (definition.description, ", ".join(definition.keywords))
    return " ".join(each for each in words if each != cluster.name).strip()


def _language(placement: Placement) -> str:
    if not placement.texts.are_prose:
        raise InputError("A language model needs texts. Choose a text column.")
    return LANGUAGES[placement.corpus.texts.language].name
