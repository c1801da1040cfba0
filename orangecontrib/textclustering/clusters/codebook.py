"""The clusters as a codebook, and the edits that a codebook asks for."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

import pandas as pd

from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.progress import Progress, part, silent
from ..base.wording import quoted
from ..text.codebook import ROLES, Codebook, Entry, split_keywords
from ..text.languages import fold
from ..text.masking import mask_contacts
from .editing import with_rule
from .known import add_known, definitions_of, redefined
from .model import Cluster, ClusterModel, Definition
from .names import quotes_of, with_names
from .nodes import AnyOf, Classifier
from .placement import Placement

#: Starts an example that only illustrates its cluster, and is no part of the definition.
QUOTED = "Quoted: "
_MOST_DIGITS = 6  # of a number that a new cluster keeps


def codebook_table(placement: Placement, progress: Progress = silent) -> pd.DataFrame:
    """Give a row for each cluster. One with no examples gets quotes, if there are texts."""
    model = placement.model
    quotes: dict[int, list[str]] = {}
    if placement.encoded is not None and len(placement.keys):
        bare = [leaf for leaf in model.all_leaves() if not leaf.definition.examples]
        for leaf, own in zip(bare, quotes_of(placement, bare, progress), strict=True):
            quotes[leaf.id] = [QUOTED + " ".join(quote.text.split()) for quote in own]
    rows = [
        (
            cluster.id + 1,
            _parent_name(model, cluster),
            cluster.name,
            cluster.definition.description,
            "; ".join(cluster.definition.keywords),
            "\n".join(map(mask_contacts, quotes.get(cluster.id, cluster.definition.examples))),
            cluster.rule,
        )
        for top in model.children(None)
        for cluster in model.branch(top.id)
    ]
    return pd.DataFrame(rows, columns=[role.capitalize() for role in ROLES])


def known_of(codebook: Codebook) -> dict[str, Definition]:
    """Give the definitions of the entries that are no parents of others."""
    entries = codebook.entries
    parents = {entry.parent for entry in entries if entry.parent}
    names = set(map(fold, parents))
    leaves = [e for e in entries if fold(e.name) not in names and e.number not in parents]
    return {entry.name: _new_definition(entry) for entry in leaves}


def arranged(placement: Placement, codebook: Codebook) -> tuple[Placement, list[str]]:
    """Give the parents, rules and numbers of a codebook to the new clusters of `known_of`."""
    by_name = {cluster.name: cluster.id for cluster in placement.model.clusters}
    ids = {name: by_name[name] for name in known_of(codebook)}
    result, notices = _arranged(placement, codebook.entries, ids, placement.model, 0)
    return with_names(result), codebook.notices + notices


def apply_codebook(
    placement: Placement,
    codebook: Codebook,
    by_number: bool | None = None,
    progress: Progress = silent,
) -> tuple[Placement, list[str]]:
    """Rename, define, add and move clusters as a codebook says, and tell what has changed.

    Rows are matched with clusters by their number, and else by their name. A cluster that has no
    row stays. A new parent's own documents go to a child, which is yet to be named.
    """
    former = model = placement.model
    if by_number is None:
        by_number = has_own_numbers(former, codebook)
    ids = _matches(former, codebook.entries, by_number)
    entries = codebook.entries
    if not by_number:  # a gap in somebody's own sheet deletes nothing
        entries = [Entry(**{role: c for role, c in vars(e).items() if c}) for e in entries]
    renamed = {id_: name for name, id_ in ids.items() if name != former[id_].name}
    for id_ in renamed:  # so that two clusters can swap their names
        model = model.changed(id_, name="")
    for id_, name in renamed.items():
        model = model.rename(id_, name)
    definitions = {}
    for entry in entries:
        if entry.name in ids and (own := former[ids[entry.name]]).classifier:
            definition = _edited_definition(entry, own.definition)
            if definition != own.definition:
                definitions[own.id] = replace(definition, is_drafted=False)
    result = placement.with_model(model)
    if definitions:
        result = redefined(result, definitions, part(progress, 0, 0.5))
    if new := {name: each for name, each in known_of(codebook).items() if name not in ids}:
        result = add_known(result, new, part(progress, 0.5, 1))
        ids |= dict(zip(new, count(former.next_id)))
    result, notices = _arranged(result, entries, ids, former, former.next_id)
    if any(entry.number for entry in entries) and not by_number:
        notices.append("Its numbers are not those of these clusters, so names were matched.")
    return result, codebook.notices + notices + _changes(former, result.model, set(ids.values()))


def has_own_numbers(model: ClusterModel, codebook: Codebook) -> bool:
    """Tell whether a codebook numbers its rows as these clusters are numbered.

    Somebody's own codes 1, 2 and 3 must not rename clusters that merely have those numbers.
    """
    numbers = {cluster.name: str(cluster.id + 1) for cluster in model.clusters}
    agree = [numbers[e.name] == e.number for e in codebook.entries if e.name in numbers]
    if codebook.has_own_headings:
        return 2 * sum(agree) >= len(agree)
    return 2 * sum(agree) > sum(entry.number in numbers.values() for entry in codebook.entries)


def _matches(model: ClusterModel, entries: list[Entry], by_number: bool) -> dict[str, int]:
    """Give the id of the cluster that each entry is about, if any, by the entry's name."""
    free = {str(cluster.id + 1): cluster for cluster in model.clusters}
    numbered = [entry for entry in entries if by_number and entry.number in free]
    ids = {}
    for entry in numbered:
        if entry.number not in free:
            raise InputError(
                f"Two rows of the codebook have the number {entry.number}. Leave the number of "
                "a new cluster empty."
            )
        ids[entry.name] = free.pop(entry.number).id
    for spelling in (str, fold):
        left = {spelling(c.name): c.id for c in free.values() if c.id not in ids.values()}
        for entry in entries:
            if entry.name not in ids and spelling(entry.name) in left:
                ids[entry.name] = left.pop(spelling(entry.name))
    return ids


def _new_definition(entry: Entry) -> Definition:
    """With only one column for both, keywords and examples are told apart by their length."""
    keywords = split_keywords(entry.keywords or "")
    examples = [line.removeprefix(QUOTED) for line in (entry.examples or "").splitlines()]
    definition = Definition(entry.name, tuple(keywords), tuple(examples))
    if None in (entry.keywords, entry.examples):
        [definition] = definitions_of({entry.name: keywords + examples}).values()
    return replace(definition, description=" ".join((entry.description or entry.name).split()))


def _edited_definition(entry: Entry, definition: Definition) -> Definition:
    """A cell that is as it was written leaves its part as it is, and so does a masked example."""
    if entry.description is not None:
        definition = replace(definition, description=" ".join(entry.description.split()))
    if entry.keywords is not None and entry.keywords != "; ".join(definition.keywords):
        definition = replace(definition, keywords=tuple(split_keywords(entry.keywords)))
    masked = list(map(mask_contacts, definition.examples))
    if entry.examples is not None and entry.examples != "\n".join(masked):
        whole = dict(zip(masked, definition.examples, strict=True))
        lines = [line for line in entry.examples.splitlines() if not line.startswith(QUOTED)]
        definition = replace(definition, examples=tuple(whole.get(line, line) for line in lines))
    return definition


def _arranged(
    placement: Placement,
    entries: list[Entry],
    ids: dict[str, int],
    former: ClusterModel,
    first_new: int,
) -> tuple[Placement, list[str]]:
    """Make the groups that are lacking, and give the clusters their rules, parents and numbers.

    `ids` are by the entries' names. A parent may have the name that it had in the `former` model.
    """
    model, ids, groups = _with_groups(placement.model, entries, ids, former)
    parents: dict[int, int | None] = {}
    noted = []
    for entry in entries:
        own = model[ids[entry.name]]
        # Children may go on naming a parent that was renamed in its own row.
        was_under = _parent_name(former, former[own.id]) if own.id < first_new else ""
        if entry.parent not in (None, was_under):
            parent = groups.get(entry.parent or "")
            parents.update({own.id: parent} if parent != own.parent else {})
        if own.classifier is None or own.id >= placement.model.next_id:
            texts = _edited_definition(entry, own.definition).texts
            if lines := [t for t in texts if t not in own.definition.texts and t not in own.note]:
                model = model.changed(own.id, note="\n".join([own.note, *lines]).strip())
                noted.append(own.name)
    result = placement.with_model(model)
    for entry in entries:
        if entry.rule is not None and entry.rule != model[ids[entry.name]].rule:
            try:
                result = with_rule(result, ids[entry.name], entry.rule)
            except InputError as error:
                raise InputError(f'The rule of "{entry.name}" is faulty. {error}') from error
    numbers = {ids[entry.name]: entry.number or "" for entry in entries}
    model = _numbered(result.model.with_parents(parents), numbers, first_new)
    notice = f"A group has no definition, so the texts of {quoted(noted)} are in its note."
    return result.with_model(model), [notice] if noted else []


def _with_groups(
    model: ClusterModel, entries: list[Entry], ids: dict[str, int], former: ClusterModel
) -> tuple[ClusterModel, dict[str, int], dict[str, int]]:
    """Add the parents that are no clusters yet. Give the ids of all entries, and of all parents."""
    ids = dict(ids)
    groups = {}
    for name in [entry.name for entry in entries if entry.name not in ids]:
        ids[name] = model.next_id
        taken = [cluster.name for cluster in model.clusters]
        model = model.extended([Classifier(AnyOf())], free_names([name], taken), typed=True)
    by_number = {entry.number: ids[entry.name] for entry in entries}
    for name in filter(None, dict.fromkeys(entry.parent for entry in entries)):
        by_name = {fold(c.name): c.id for c in (*former.clusters, *model.clusters)}
        groups[name] = (by_number | ids).get(name, by_name.get(fold(name), model.next_id))
        if groups[name] == model.next_id:
            model = model.extended([Classifier(AnyOf())], [name], typed=True)
    return model, ids, groups


def _numbered(model: ClusterModel, numbers: Mapping[int, str], first_new: int) -> ClusterModel:
    """Give the new clusters their `numbers` from the codebook, unless those have been used."""
    new = [cluster.id for cluster in model.clusters if cluster.id >= first_new]
    ids: dict[int | None, int] = {}
    for id_ in new:
        number = numbers.get(id_, "")
        wished = int(number) - 1 if number.isdecimal() and len(number) <= _MOST_DIGITS else -1
        if wished >= first_new and wished not in ids.values():
            ids[id_] = wished
    free = count(max(ids.values(), default=first_new - 1) + 1)
    ids |= {id_: next(free) for id_ in new if id_ not in ids}
    return model.having(
        replace(c, id=ids.get(c.id, c.id), parent=ids.get(c.parent, c.parent))
        for c in model.clusters
    )


def _changes(former: ClusterModel, model: ClusterModel, listed: set[int]) -> list[str]:
    """Name the clusters that have changed in each way, and those that the codebook lacks."""
    before = {cluster.id: cluster for cluster in former.clusters}
    pairs = [(before.pop(c.id), c) for c in model.clusters if c.id in before]
    changes = {
        "Renamed": [f'{old.name}" to "{new.name}' for old, new in pairs if old.name != new.name],
        "Moved": [new.name for old, new in pairs if old.parent != new.parent],
        "Defined anew": [new.name for old, new in pairs if old.definition != new.definition],
        "With another rule": [new.name for old, new in pairs if old.rule != new.rule],
        "Added": [c.name for c in model.clusters if c.id >= former.next_id and c.name],
        "Left empty, and so removed": [cluster.name for cluster in before.values()],
        "Not in the codebook, and kept": [
            new.name for _, new in pairs if listed.isdisjoint(c.id for c in model.branch(new.id))
        ],
    }
    return [f"{change}: {quoted(names)}." for change, names in changes.items() if names]


def _parent_name(model: ClusterModel, cluster: Cluster) -> str:
    return "" if cluster.parent is None else model[cluster.parent].name
