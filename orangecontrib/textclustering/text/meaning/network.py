"""Run a sentence model's tokenizer and network on one text."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ...base.arrays import Floats
from .files import ModelFiles
from .recipes import Recipe
from .windows import require_cpp_runtime

# ONNX Runtime stores a device id and queues an event as it starts, before any call can stop it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_WINDOW = 126  # tokens, as many as these models were trained on
_WINDOWS = 3  # of a long text: its start, middle and end
_UNKNOWN_LETTER = "\N{CUNEIFORM SIGN A}"
_WORD = re.compile(r"\w+")


class Network:
    """A loaded model, which several threads may use at once."""

    def __init__(self, files: ModelFiles, recipe: Recipe) -> None:
        require_cpp_runtime()
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self.session = onnxruntime.InferenceSession(
            files.network, options, ["CPUExecutionProvider"]
        )
        self.input_names = [each.name for each in self.session.get_inputs()]
        self.output_names = [self.session.get_outputs()[0].name]
        self.recipe = recipe
        self.token_ids = _tokenizer(files.tokenizer)
        #: The start token and the prefix open every window.
        self.n_opening = len(self.token_ids(recipe.prefix.strip())) - 1
        self.unknown = set(self.token_ids(_UNKNOWN_LETTER))

    def vector(self, text: str) -> Floats:
        """Give a unit vector, or zeros for a text with no word that the model can read.

        Texts go one at a time, because an 8-bit model scales by the batch.
        """
        *ids, closing = self.token_ids(self.recipe.prefix + text if text else "")
        opening = ids[: self.n_opening]
        body = ids[self.n_opening :]
        if self._has_no_known_word(text, body):
            body = []
        starts = list(range(0, max(len(body), 1), _WINDOW))
        if len(starts) > _WINDOWS:
            starts = np.linspace(0, len(body) - _WINDOW, _WINDOWS).astype(int).tolist()
        total = 0
        for start in starts:
            window = [*opening, *body[start : start + _WINDOW], closing]
            pooled = self._pooled(window)
            total += pooled * (len(window) / np.linalg.norm(pooled))
        return np.asarray(total * bool(body) / np.linalg.norm(total), np.float16)

    def _has_no_known_word(self, text: str, ids: list[int]) -> bool:
        """To a model that lacks them, 👍 and 👎 are the same unknown token."""
        if self.unknown.isdisjoint(ids) and _WORD.search(text):
            return False
        return self.unknown.issuperset(self.token_ids(" ".join(_WORD.findall(text))))

    def _pooled(self, window: list[int]) -> Floats:
        ids = np.array([window], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        inputs = {name: known[name] for name in self.input_names}
        tokens = np.atleast_2d(self.session.run(self.output_names, inputs)[0][0])
        return tokens[0] if self.recipe.pooling == "cls" else tokens.mean(axis=0)


def _tokenizer(path: Path) -> Callable[[str], list[int]]:
    """transformers holds tokenizers below 1.0, and that version shares no call that encodes."""
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_file(str(path))
    if tokenizers.__version__.startswith("0."):
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return lambda text: tokenizer.encode(text).ids
    compiled = tokenizer.compile()
    return lambda text: compiled.encode(text, padding=None, truncation=None).ids
