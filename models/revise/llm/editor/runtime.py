"""Running an editor with ONNX Runtime, and so without torch."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from models.inference import open_session
from models.revise.llm.editor.changes import change_of
from models.revise.llm.editor.folder import GRAPH, TOKENIZER, damaged, read_shape
from models.revise.llm.editor.inputs import Reader
from models.revise.llm.editor.moves import revised_by
from models.revise.llm.editor.opinion import Logits, Opinion
from models.revise.llm.editor.view import View
from models.revise.request import Request

_MAX_ANSWERS = 2


@dataclass(frozen=True)
class Appraisal:
    """What the editor makes of one request."""

    view: View
    opinion: Opinion

    def revisions(self) -> list[str]:
        """Its own likeliest edits: whole sources with plain line feeds, best first."""
        results = dict.fromkeys(revised_by(self.view, move) for move in self.opinion.likeliest())
        return [text for text in results if text != self.view.text][:_MAX_ANSWERS]

    def evidence(self, revised: str) -> dict[str, float]:
        return self.opinion.evidence(change_of(self.view, revised))


class Editor:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        read_shape(folder)
        try:
            self._reader = Reader(Tokenizer.from_file(str(folder / TOKENIZER)))
            self._session = open_session(folder / GRAPH)
        except Exception as error:  # Neither library has a narrower base class.
            raise damaged(folder) from error

    def read(self, request: Request) -> Appraisal | None:
        """None if the editor cannot view the request."""
        view = View.of(request)
        if view is None:
            return None
        inputs = self._reader.inputs(view)._asdict()
        feed = {name: array[None].astype(np.int64) for name, array in inputs.items()}
        logits = Logits(*(output[0] for output in self._session.run(None, feed)))
        return Appraisal(view, Opinion(logits, view.code))
