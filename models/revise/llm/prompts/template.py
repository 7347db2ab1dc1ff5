"""Prompts that are Jinja files, and that ask for the shown code back, improved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import jinja2
import jinja2.meta
import jinja2.sandbox

from models.chat.protocol import Message, ModelError
from models.errors import NitmendError
from models.revise.code.units import enclosing_span
from models.revise.history import Example
from models.revise.languages import language_of
from models.revise.lines import Span, replacement_for
from models.revise.llm.answer import candidates_from_answer
from models.revise.llm.edit import bare_lines
from models.revise.request import Candidate, Request

MAX_CODE_CHARACTERS = 12_000
MAX_COMMENT_CHARACTERS = 4_000
MAX_THREAD_COMMENTS = 6
VARIABLES = ("language", "path", "code", "lines", "comment", "thread", "examples")
_LANGUAGE_NAMES = {
    "cpp": "C++",
    "csharp": "C#",
    "javascript": "JavaScript",
    "php": "PHP",
    "tsx": "TypeScript",
    "typescript": "TypeScript",
}
_JINJA = jinja2.sandbox.SandboxedEnvironment(trim_blocks=True, undefined=jinja2.StrictUndefined)


def persona_template() -> jinja2.Template:
    return _JINJA.from_string(Path(__file__).with_name("persona.jinja").read_text("utf-8"))


def persona_messages(persona: jinja2.Template | None, path: str) -> list[Message]:
    return [Message("system", persona.render(language=_language_name(path)))] if persona else []


@dataclass(frozen=True)
class CodeQuestion:
    request: Request
    shown: Span
    messages: list[Message]
    max_tokens: int

    def read(self, answer: str) -> list[Candidate]:
        return candidates_from_answer(self.request, self.shown, answer)

    def answer_for(self, revised: str) -> str | None:
        lines = replacement_for(self.shown, bare_lines(self.request.source), bare_lines(revised))
        return None if lines is None else fenced(lines)

    def guess(self, begun: str) -> str:
        return ""


class TemplatePrompt:
    def __init__(self, path: Path, persona: jinja2.Template | None) -> None:
        self._path = path
        self._persona = persona
        try:
            text = path.read_text("utf-8-sig")
            used = jinja2.meta.find_undeclared_variables(_JINJA.parse(text))
            self._template = _JINJA.from_string(text)
        except OSError as error:
            raise NitmendError(
                f"Cannot read the prompt {path}: {error.strerror}. "
                "Name json, P1, P2, P3, tuned or a Jinja file."
            ) from error
        except UnicodeDecodeError as error:
            raise NitmendError(f"The prompt {path} is not UTF-8. Save it as UTF-8.") from error
        except jinja2.TemplateSyntaxError as error:
            raise NitmendError(f"{path}, line {error.lineno}: {error.message}") from error
        if unknown := sorted(used - set(VARIABLES)):
            raise NitmendError(
                f"The prompt {path} uses `{unknown[0]}`. It may use: {', '.join(VARIABLES)}."
            )
        if "code" not in used:
            raise NitmendError(f"The prompt {path} never shows the code. Add {{{{ code }}}}.")

    def ask(self, request: Request, examples: Sequence[Example] = ()) -> CodeQuestion:
        shown = _shown(request)
        fields = _fields(request, shown)
        shots = [
            _fields(shot.request, Span(1, len(bare_lines(shot.request.source))))
            | {"revised": fenced(bare_lines(shot.revised))}
            for shot in examples
        ]
        turns = request.thread[-MAX_THREAD_COMMENTS:]
        thread = [turn.body[:MAX_COMMENT_CHARACTERS] for turn in turns]
        try:
            text = self._template.render(fields, thread=thread, examples=shots)
        except (jinja2.TemplateError, TypeError) as error:
            raise ModelError(
                f"The prompt {self._path} fails: {error}.", unavailable=True
            ) from error
        messages = [*persona_messages(self._persona, request.path), Message("user", text)]
        # Code takes about a token for three characters; the rest is room to grow and to chat.
        return CodeQuestion(request, shown, messages, 512 + len(fields["code"]) // 2)


def _shown(request: Request) -> Span:
    lines = bare_lines(request.source)
    commented = Span(request.start_line, request.end_line)
    for span in (enclosing_span(request.path, request.source, commented), commented):
        if sum(map(len, span.of(lines))) <= MAX_CODE_CHARACTERS:
            return span
    raise ModelError(
        f"The commented lines hold over {MAX_CODE_CHARACTERS:,} characters. Comment on fewer.",
        unavailable=False,
    )


def _fields(request: Request, shown: Span) -> dict[str, str]:
    lines = bare_lines(request.source)
    commented = Span(request.start_line, request.end_line)
    return {
        "language": _language_name(request.path),
        "path": request.path,
        "code": fenced(shown.of(lines)),
        "lines": "" if commented.covers(shown) else fenced(commented.of(lines)),
        "comment": request.comment.replace("\r\n", "\n").strip()[:MAX_COMMENT_CHARACTERS],
    }


def _language_name(path: str) -> str:
    if (language := language_of(path)).scopes:
        return _LANGUAGE_NAMES.get(language.name, language.name.title())
    name = PurePosixPath(path)
    return name.suffix[1:] or name.name or "source"


def fenced(lines: list[str]) -> str:
    longest = max((len(run) for line in lines for run in re.findall("`+", line)), default=0)
    fence = "`" * max(3, longest + 1)
    return "\n".join([fence, *lines, fence])
