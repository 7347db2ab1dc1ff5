"""Run the small encoder with ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from models.errors import NitmendError
from models.tone.sentiment_model import Matrix
from models.tone.small.windows import Window, Windower

GRAPH = "encoder.onnx"
TOKENIZER = "tokenizer.json"
_MOST_THREADS = 8


class Reading(NamedTuple):
    """A row per text."""

    logits: Matrix
    embeddings: Matrix


class SmallEncoder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._session = onnxruntime.InferenceSession(
                folder / GRAPH, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a narrower base class.
            raise NitmendError(
                f"The encoder in {folder} is missing or damaged. Restore it or train it again."
            ) from error
        self._windower = Windower(self._tokenizer)

    def knows(self, word: str) -> bool:
        return self._tokenizer.token_to_id(word) is not None

    def read(self, texts: Sequence[str]) -> Reading:
        """Read one text or more."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            logits, embeddings = zip(
                *pool.map(self._read_one, self._windower.windows(texts)), strict=True
            )
        return Reading(np.array(logits), np.array(embeddings))

    def _read_one(self, windows: Sequence[Window]) -> tuple[Matrix, Matrix]:
        # Quantisation scales by the whole input, so a batch would let neighbours move a score.
        outputs = [
            self._session.run(None, {"tokens": np.array([window], dtype=np.int64)})
            for window in windows
        ]
        logits, embeddings = (np.vstack(rows) for rows in zip(*outputs, strict=True))
        return logits.max(axis=0), embeddings.mean(axis=0)
