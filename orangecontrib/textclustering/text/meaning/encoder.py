"""Turn many texts into vectors, on all cores, and remember them."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np

from ...base.arrays import Floats
from ...base.memo import Memo
from ...base.progress import Progress, silent
from ..markup import plain_text
from .errors import UnusableModelError
from .models import SentenceModel
from .network import Network

_MAX_CHARACTERS = 100_000
_REMEMBERED = 150_000  # texts
_CHUNK = 8  # texts that a thread takes at once; a cancelled run waits for so many


def embed(model: SentenceModel, texts: Sequence[str], progress: Progress = silent) -> Floats:
    """Give the sentence embedding of each text. No text is embedded twice.

    Parameters
    ----------
    model : SentenceModel
    texts : sequence of str
    progress : callable
        Is called with the share of the work that is done.

    Returns
    -------
    array of shape (texts, dimensions)
        Unit vectors, and zeros for empty texts. None depends on the other texts.
    """
    model.locate()
    return _encoder(model).vectors(texts, progress)


class _Encoder:
    def __init__(self, model: SentenceModel) -> None:
        files, recipe = model.locate()
        try:
            self.network = Network(files, recipe)
            self.width = len(self.network.vector("a trial"))
        except (ImportError, OSError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            reason = f"a library that runs it does not load on this computer ({cause})"
            raise UnusableModelError(model.name, reason) from error
        except Exception as error:  # both libraries raise bare exceptions
            reason = "it is damaged, or it is no sentence model"
            raise UnusableModelError(model.name, reason) from error
        #: The vectors, by the hashes of their texts.
        self.known: dict[int, Floats] = {}
        self._turn = Memo()

    def vectors(self, texts: Sequence[str], progress: Progress) -> Floats:
        with self._turn.alone(None, progress):  # so that two widgets do not embed the same texts
            if len(self.known) > _REMEMBERED:
                self.known.clear()
            new = list(dict.fromkeys(text for text in texts if hash(text) not in self.known))
            chunks = [new[start : start + _CHUNK] for start in range(0, len(new), _CHUNK)]
            pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
            try:
                for done, _ in enumerate(pool.map(self._embed, chunks)):
                    progress(done / len(chunks))
            finally:
                pool.shutdown(cancel_futures=True)
            vectors = [self.known[hash(text)] for text in texts]
            return np.array(vectors, np.float16).reshape(-1, self.width)

    def _embed(self, texts: list[str]) -> None:
        for text in texts:
            words = plain_text(text)[:_MAX_CHARACTERS].split()
            self.known[hash(text)] = self.network.vector(" ".join(words))


_encoder = lru_cache(2)(_Encoder)
