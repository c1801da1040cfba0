"""Turn many texts into vectors, on all cores, and remember them."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import islice

import numpy as np

from ...base.arrays import Floats
from ...base.memo import Memo
from ...base.progress import Progress, silent
from .. import plain_text
from .errors import UnusableModelError
from .models import SentenceModel
from .network import Network

_MAX_CHARACTERS = 100_000
_REMEMBERED = 150_000  # texts
_CHUNK = 8  # texts that a thread takes at once; a cancelled run waits for so many


def embed(model: SentenceModel, texts: Sequence[str], progress: Progress = silent) -> Floats:
    """(texts, dimensions) unit vectors, and zeros for empty texts. No text is embedded twice."""
    model.locate()
    return _encoder(model).vectors(texts, progress)


class _Encoder:
    def __init__(self, model: SentenceModel) -> None:
        files, recipe = model.locate()
        try:
            self.network = Network(files, recipe)
            self.known = {hash(""): 0 * self._vector("a trial")}
        except (ImportError, OSError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            reason = f"a library that runs it does not load on this computer ({cause})"
            raise UnusableModelError(model.name, reason) from error
        except Exception as error:  # both libraries raise bare exceptions
            reason = "it is damaged, or it is no sentence model"
            raise UnusableModelError(model.name, reason) from error
        self._turn = Memo()

    def vectors(self, texts: Sequence[str], progress: Progress) -> Floats:
        with self._turn.alone(None, progress):  # so that two widgets do not embed the same texts
            if len(self.known) > _REMEMBERED:
                self.known = dict(islice(self.known.items(), 1))
            new = list(dict.fromkeys(text for text in texts if hash(text) not in self.known))
            self._learn(new, progress)
            return np.array([self.known[hash(text)] for text in ["", *texts]])[1:]

    def _learn(self, texts: list[str], progress: Progress) -> None:
        chunks = [texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK)]
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        try:
            for number, vectors in enumerate(pool.map(self._chunk_vectors, chunks)):
                self.known.update(vectors)
                progress(number / len(chunks))
        finally:
            pool.shutdown(cancel_futures=True)

    def _chunk_vectors(self, texts: list[str]) -> dict[int, Floats]:
        return {hash(text): self._vector(text) for text in texts}

    def _vector(self, text: str) -> Floats:
        return self.network.vector(" ".join(plain_text(text)[:_MAX_CHARACTERS].split()))


_encoder = lru_cache(2)(_Encoder)
