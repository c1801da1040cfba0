"""Open saved clusters, of this version or of an earlier one."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from .base.archive import read_archive
from .base.errors import InputError, warn_of
from .base.schema import FILE_KINDS, restore
from .clusters.model import ClusterModel
from .clusters.nodes import Centre, Classifier
from .clusters.placement import Placement
from .clusters.tones import ByTone
from .legacy import version_3
from .legacy.version_2 import from_file
from .okm.centres import Centres
from .result import ClusteredDocuments
from .text.documents import Documents
from .text.meaning import SentenceModel, download
from .text.tone import ToneJudge
from .vectors.passages import PassageVectorizer


def load_clusters(path: str | Path, meaning: bool | str | None = None) -> ClusteredDocuments:
    """Give the clusters that `save` wrote, with no documents in them.

    Parameters
    ----------
    path : str or Path
    meaning : bool or str, optional
        For clusters whose sentence model is not on this computer: True to download it, its folder,
        or False for words alone. By default, placing texts is then an error that says so.

    Returns
    -------
    ClusteredDocuments
        Its `predict`, `place` and `on` put texts in the clusters.
    """
    model = read_model(Path(path))
    warn_of(model.notices)
    if meaning is not None:
        model = with_sentence_model(model, meaning)
    return ClusteredDocuments(Placement.of(model, Documents([])))


def read_model(file: Path | IO[bytes]) -> ClusterModel:
    what = f'"{file}"' if isinstance(file, Path) else "The stored model"
    try:
        model: ClusterModel = read_archive(file, what, _make)
        _check_tree(model)
        with suppress(InputError):  # it may need a table
            Placement.of(model, Documents(["a trial, which shows that the parts fit"]))
    except InputError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{what} cannot be opened: {error.strerror}.") from error
    except Exception as error:  # damage can show in any part, and in any way
        raise InputError(f"{what} is damaged, or is no file of saved clusters.") from error
    return model


def with_sentence_model(model: ClusterModel, meaning: bool | str) -> ClusterModel:
    """True downloads the sentence model that was used, and a folder says where it is. False does
    without it, and places texts by their words."""
    vectorizer, naming, judge = model.vectorizer, model.naming, model.tone_judge
    if judge is not None and judge.model is not None and meaning is True:
        download(judge.model.name)
    elif meaning is False:
        model = replace(model.rewritten(_tones_by_words), tone_weights=())
    used = vectorizer.sentence_model or naming.meaning
    if used is None:
        return model
    found: SentenceModel | None = None
    if meaning:
        name = download(used.name if meaning is True else str(meaning)).name
        found = SentenceModel(name, used.digest)
        found.files()
    model = replace(model, naming=replace(naming, meaning=naming.meaning and found))
    if not isinstance(vectorizer, PassageVectorizer) or vectorizer.sentence_model is None:
        return model
    return (
        replace(model, vectorizer=replace(vectorizer, sentence_model=found))
        if found
        else _by_words(model)
    )


def _by_words(model: ClusterModel) -> ClusterModel:
    """Take the meaning out of every centre. Words alone give lower strengths, so the thresholds
    fall too. Decisions stay, but what was learnt from them by meaning cannot be used."""
    vectorizer = model.vectorizer
    assert isinstance(vectorizer, PassageVectorizer)
    fall = (1 - vectorizer.meaning_share) ** 0.5

    def by_words(part: Any) -> Any:
        match part:
            case Classifier():
                return replace(part, lesson=None)
            case Centre():
                return replace(part, threshold=part.threshold * fall)
            case Centres():
                return replace(part, points=part.points[:, vectorizer.dimensions :])
        return part

    model = model.rewritten(by_words)
    clusters = (replace(each, usual_strength=each.usual_strength * fall) for each in model.clusters)
    words = replace(vectorizer, sentence_model=None, origin=np.zeros(0), meaning_share=0.0)
    return replace(model.having(clusters), vectorizer=words)


def _tones_by_words(part: Any) -> Any:
    match part:
        case ToneJudge():
            return replace(part, model=None)
        case ByTone():
            return replace(part, weights=())
    return part


def _make(version: int, kind: str, values: dict) -> Any:
    if version < 3:
        return from_file(kind, values)
    if kind not in (*FILE_KINDS, *version_3.FORMER_FILE_KINDS):
        raise ValueError(f"A file cannot hold a {kind}.")
    return restore(version, kind, values)


def _check_tree(model: ClusterModel) -> None:
    ids = [cluster.id for cluster in model.clusters]
    if len(set(ids)) < len(ids) or model.next_id <= max(ids):
        raise ValueError("An id is repeated.")
    if sum(len(model.branch(top.id)) for top in model.children(None)) < len(ids):
        raise ValueError("A parent is unknown.")
    if not all(leaf.classifier for leaf in model.all_leaves()):
        raise ValueError("A cluster has neither children nor centres.")
