"""The things that a user can ask of Cluster Explorer, other than plain edits."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...base.progress import Progress
from ...clusters.results import ClusteredDocuments
from ...loading import read_model, with_sentence_model
from ...text.documents import Documents
from ...text.meaning import MissingModelError
from .session import Kept, Session, painted


def save(path: str, session: Session, kept: Kept, progress: Progress) -> str:
    result = session.placed(kept, progress)
    result = result if kept.model else session.upstream.with_centres(result, progress)
    columns = session.documents.source.columns if session.documents.are_prose else ()
    result.under(replace(result.cluster_model, text_columns=columns)).save(path)
    return f"The clusters, without their documents, are saved in {path}"


def load(path: str, session: Session, kept: Kept, progress: Progress) -> Kept:
    empty = ClusteredDocuments.of(read_model(Path(path)), Documents([]))
    loaded = Kept.of(painted(empty).cluster_model, session.basis)
    with suppress(MissingModelError):  # the user is offered that; data that cannot fit is refused
        session.placed(loaded, progress)
    return loaded


def keep_own(session: Session, kept: Kept, progress: Progress) -> Kept:
    return replace(kept, basis=session.basis)


def by_words(session: Session, kept: Kept, progress: Progress) -> Kept:
    return (
        kept if kept.model is None else Kept.of(with_sentence_model(kept.model, False), kept.basis)
    )
