"""The things that a user can ask of Cluster Explorer, other than one edit of the library's."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..base.archive import save_archive
from ..base.progress import Progress
from ..clusters import correcting, editing
from ..clusters.detail import with_detail
from ..clusters.emerging import Subject, add_subject
from ..clusters.known import Known, add_known
from ..clusters.measuring import measure
from ..clusters.placement import Placement, Which
from ..clusters.tones import with_tones
from ..loading import read_model, with_sentence_model
from ..text.documents import Documents
from ..text.meaning import MissingModelError
from .kept import Kept
from .recovery import Recovery
from .study import Study, painted

WHAT_IS_SAVED = (
    "Names, notes and the definitions that you typed, examples included, are saved as text. "
    "The documents that you checked are not."
)


def save(path: str, study: Study, kept: Kept, progress: Progress) -> str:
    result = study.editable(kept, progress)
    columns = study.documents.source.columns if study.documents.are_prose else ()
    save_archive(replace(result.model, text_columns=columns), path)
    return f"Saved in {Path(path).name}. {WHAT_IS_SAVED}"


def load(path: str, study: Study, kept: Kept, progress: Progress) -> Kept:
    empty = Placement.of(read_model(Path(path)), Documents([]))
    loaded = Kept.read(painted(empty).model, study.basis)
    with suppress(MissingModelError):  # the user is offered that; data that cannot fit is refused
        study.placed(loaded, progress)
    return loaded


def recover(recovery: Recovery, study: Study, kept: Kept, progress: Progress) -> Kept:
    """Load the work that was not saved. The old file goes once this widget has written its own."""
    if study.unsaved is None:
        return kept
    loaded = load(str(study.unsaved), study, kept, progress)
    recovery.write(loaded.content, study.fingerprint).result()
    recovery.delete(study.unsaved)
    study.unsaved = None
    return loaded


def keep_own(study: Study, kept: Kept, progress: Progress) -> Kept:
    return replace(kept, basis=study.basis)


def start_over(study: Study, kept: Kept, progress: Progress) -> Kept:
    study.upstream(progress)  # which refuses if there are no clusters to go back to
    return Kept()


def by_words(study: Study, kept: Kept, progress: Progress) -> Kept:
    return kept if kept.model is None else Kept(with_sentence_model(kept.model, False), kept.basis)


def judge_tones(
    meaning: bool | str, study: Study, kept: Kept, progress: Progress
) -> Kept | MissingModelError:
    """Give tones to the clusters, or else the model that the user would have to download."""

    def edit(result: Placement, progress: Progress) -> Placement:
        return with_tones(result, progress, download=False, meaning=meaning)

    try:
        return study.edited(kept, edit, progress)
    except MissingModelError as error:
        return error


@dataclass(frozen=True)
class Detail:
    """Finds the clusters anew. They are other ones, which no document has joined or left."""

    detail: float

    def __call__(self, study: Study, kept: Kept, progress: Progress) -> Kept:
        new = study.edited(
            kept, lambda result, _: with_detail(result, self.detail, progress), progress
        )
        assert new.model is not None
        return Kept(new.model, new.basis, found=new.model.clusters)


def with_own_clusters(
    result: Placement, known: Known, progress: Progress, alone: bool = False
) -> Placement:
    """Add clusters from their names. Unless they are to be `alone`, the others stay, and one that
    was only found gives up a name that the user wants."""
    model = result.model
    for cluster in model.clusters:
        if cluster.name in known and (alone or not cluster.typed):
            model = model.changed(cluster.id, name="")
    grown = add_known(result.with_model(model), known, progress)
    return editing.discard(grown, result.ids or []) if alone else grown


@dataclass(frozen=True)
class Answers:
    """The clusters that a user has ticked in the Check view, by row. A name makes a new cluster."""

    clusters: Mapping[int, Sequence[Which]]
    are_measuring: bool

    def __call__(self, study: Study, kept: Kept, progress: Progress) -> Kept:
        return study.edited(kept, self._checked, progress)

    def _checked(self, result: Placement, progress: Progress) -> Placement:
        typed = {cluster.name for cluster in result.model.clusters if cluster.typed}
        ticked = (each for own in self.clusters.values() for each in own)
        new: Known = {name: [] for name in ticked if isinstance(name, str) and name not in typed}
        if new:
            result = with_own_clusters(result, new, progress)
        if self.are_measuring:
            return measure(result, self.clusters)
        return correcting.check(result, self.clusters, progress)


def with_subject(result: Placement, subject: Subject) -> Placement:
    """A proposal that a user accepts is a cluster of their own."""
    grown = add_subject(result, subject)
    return grown.with_model(grown.model.changed(result.model.next_id, typed=True))


def with_own_cluster(
    result: Placement, name: str, examples: list[str], rule: str, progress: Progress
) -> Placement:
    name = " ".join(name.split())
    return editing.with_rule(with_own_clusters(result, {name: examples}, progress), name, rule)
