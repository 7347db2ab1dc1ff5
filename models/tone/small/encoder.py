"""Run the small encoder with ONNX Runtime."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from models.errors import NitmendError
from models.inference import open_session
from models.tone.sentiment_model import Matrix
from models.tone.small.windows import Window, Windower

GRAPH = "encoder.onnx"
TOKENIZER = "tokenizer.json"
_MOST_THREADS = 8
_BATCH_TOKENS = 512


class Reading(NamedTuple):
    """A row per text."""

    logits: Matrix
    embeddings: Matrix


class SmallEncoder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            # Once the fixed scales are folded, a product no longer fuses with its scale and bias.
            self._session = open_session(folder / GRAPH, without=["ConstantFolding"])
        except Exception as error:  # Neither library has a narrower base class.
            raise NitmendError(
                f"The encoder in {folder} is missing or damaged. Restore it or train it again."
            ) from error
        self.windower = Windower(self._tokenizer)
        # The encoder in a folder saved by an earlier release reads one window at a time.
        self._takes_batches = self._session.get_inputs()[0].shape[0] != 1

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)

    def knows(self, word: str) -> bool:
        return self._tokenizer.token_to_id(word) is not None

    def read(self, texts: Sequence[str]) -> Reading:
        """Read one text or more."""
        return self.read_windows(self.windower.windows(texts))

    def read_windows(self, texts: Sequence[Sequence[Window]]) -> Reading:
        windows = [window for text in texts for window in text]
        order = sorted(range(len(windows)), key=lambda number: -len(windows[number]))
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            outputs = pool.map(self._run, self._batches(windows[number] for number in order))
            logits, embeddings = (
                np.vstack(rows)[np.argsort(order)] for rows in zip(*outputs, strict=True)
            )
        ends = np.cumsum([len(text) for text in texts])[:-1]
        return Reading(
            np.array([rows.max(axis=0) for rows in np.split(logits, ends)]),
            np.array([rows.mean(axis=0) for rows in np.split(embeddings, ends)]),
        )

    def _batches(self, by_length: Iterable[Window]) -> Iterator[list[Window]]:
        """Windows of one length go together, so that the weights are fetched once for all."""
        for length, alike in groupby(by_length, len):
            windows = list(alike)
            size = _BATCH_TOKENS // length if self._takes_batches else 1
            yield from (windows[start : start + size] for start in range(0, len(windows), size))

    def _run(self, batch: Sequence[Window]) -> Sequence[Matrix]:
        outputs: Sequence[Matrix] = self._session.run(None, {"tokens": np.array(batch, np.int64)})
        return outputs
