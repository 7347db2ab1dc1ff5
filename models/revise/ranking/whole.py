"""An edit made whole and checked: with its imports, in the file's own line endings."""

from dataclasses import dataclass

from models.revise.checks import Verdict, complete, until_fault
from models.revise.code.endings import restored
from models.revise.code.splices import apply
from models.revise.operators.edit import Edit
from models.revise.ranking.options import Slate


@dataclass(frozen=True)
class Whole:
    revised: str
    files: dict[str, str]
    verdicts: list[Verdict]

    @property
    def fault(self) -> str | None:
        return self.verdicts[-1].fault


def only_respaces(edit: Edit) -> bool:
    return edit.operator.startswith("space")


def finished(slate: Slate, edit: Edit) -> Whole:
    code, request = slate.code, slate.request
    revised = restored(request.source, apply(code.text, complete(code, edit).splices))
    files = {
        path: restored(request.files[path], apply(code.other(path).text, splices))
        for path, splices in edit.files.items()
    }
    return Whole(revised, files, until_fault(request, revised, files, only_respaces(edit)))
