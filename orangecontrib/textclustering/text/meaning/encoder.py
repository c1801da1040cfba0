"""Turn texts into vectors with ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import islice

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.memo import Memo
from ...base.progress import Progress, silent
from .. import plain_text
from .models import SentenceModel

_WINDOW = 126  # tokens, as many as these models were trained on
_WINDOWS = 3  # of a long text: its start, middle and end
_MAX_CHARACTERS = 100_000
_REMEMBERED = 150_000  # texts


def embed(model: SentenceModel, texts: Sequence[str], progress: Progress = silent) -> Floats:
    """(texts, dimensions) unit vectors, and zeros for empty texts. No text is embedded twice."""
    model.files()
    return _encoder(model).vectors(texts, progress)


class _Encoder:
    def __init__(self, model: SentenceModel) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        network, tokenizer = model.files()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        onnxruntime.disable_telemetry_events()
        try:
            self.tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self.session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self.inputs = [each.name for each in self.session.get_inputs()]
            self.known = {hash(""): 0 * self._vector("a trial")}
        except Exception as error:  # both libraries raise bare exceptions
            raise InputError(f'"{model.name}" is damaged, or is no sentence model.') from error
        self._turn = Memo()

    def vectors(self, texts: Sequence[str], progress: Progress) -> Floats:
        with self._turn.alone(None, progress):  # so that two widgets do not embed the same texts
            if len(self.known) > _REMEMBERED:
                self.known = dict(islice(self.known.items(), 1))
            new = list(dict.fromkeys(text for text in texts if hash(text) not in self.known))
            workers = min(os.cpu_count() or 1, 8)
            with ThreadPoolExecutor(workers) as pool:
                for start in range(0, len(new), 8 * workers):
                    progress(start / len(new))
                    batch = new[start : start + 8 * workers]
                    self.known.update(
                        zip(map(hash, batch), pool.map(self._vector, batch), strict=True)
                    )
            return np.array([self.known[hash(text)] for text in ["", *texts]])[1:]

    def _vector(self, text: str) -> Floats:
        """One text at a time: an 8-bit model scales by the batch, so companions would change it."""
        prose = " ".join(plain_text(text[:_MAX_CHARACTERS]).split())
        first, *ids, last = self.tokenizer.encode(prose, padding=None, truncation=None).ids
        starts = np.arange(0, max(len(ids), 1), _WINDOW)
        if len(starts) > _WINDOWS:
            starts = np.linspace(0, len(ids) - _WINDOW, _WINDOWS).astype(int)
        total = 0
        for start in starts:
            window = np.array([[first, *ids[start : start + _WINDOW], last]], np.int64)
            given = {"input_ids": window, "attention_mask": np.ones_like(window)}
            inputs = {name: given.get(name, 0 * window) for name in self.inputs}
            mean = np.atleast_2d(self.session.run(None, inputs)[0][0]).mean(axis=0)
            total += mean * (window.size / np.linalg.norm(mean))
        return np.asarray(total * bool(ids) / np.linalg.norm(total), np.float16)


_encoder = lru_cache(2)(_Encoder)
