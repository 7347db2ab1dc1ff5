"""The compact format for fine-tuned models, which write only the lines that change.

    z int size() {           the lines before the comment end at z
    A     int n = count();   the commented lines are capitals
    a     return n;          the lines after them start at a
    Review: inline this
    Edit:

The answer names each run of lines by its first and last label, then gives what replaces it:

    - A a
    +     return count();

Trained models depend on every character of this. A change needs a new format name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from os.path import commonprefix
from string import ascii_lowercase, ascii_uppercase

import jinja2

from models.chat.protocol import Message, ModelError
from models.revise.history import Example
from models.revise.lines import Span, replacement_for
from models.revise.llm.edit import Edit, apply_edits, bare_lines
from models.revise.llm.prompts.template import persona_messages
from models.revise.llm.reading.indentation import indent_of
from models.revise.request import Candidate, Request

MAX_ANSWER_TOKENS = 128
MAX_CODE_CHARACTERS = 2400
MAX_COMMENT_CHARACTERS = 400
# Lines, and characters without indentation.
_BEFORE = (3, 160)
_AFTER = (10, 280)
_HEADER = re.compile(r"- ([A-Za-z]) ([A-Za-z])\s*")
_URL = re.compile(r"https?://\S{30,}")


@dataclass(frozen=True)
class LabelledQuestion:
    request: Request
    shown: Span
    labels: str
    lines: list[str]
    """The shown lines, less `margin` and trailing space."""
    margin: str
    messages: list[Message]
    max_tokens: int = MAX_ANSWER_TOKENS

    def read(self, answer: str) -> list[Candidate]:
        revised = apply_edits(self.request.source, self._parse(answer))
        return [] if revised == self.request.source else [Candidate(revised, "model.answer")]

    def _parse(self, answer: str) -> list[Edit]:
        """Nothing, unless the whole answer is well formed."""
        runs: list[tuple[int, int, list[str]]] = []
        for line in answer.strip().replace("\r\n", "\n").split("\n"):
            if header := _HEADER.fullmatch(line):
                first, last = self.labels.find(header[1]), self.labels.find(header[2])
                if not (runs[-1][1] if runs else 0) <= first <= last:
                    return []
                runs.append((first, last + 1, []))
            elif runs and (line.startswith("+ ") or line == "+"):
                runs[-1][2].append(line[2:].rstrip())
            else:
                return []
        source = self.shown.of(bare_lines(self.request.source))
        offset = self.shown.first - 1
        edits = []
        for start, stop, lines in runs:
            # A line that is only repeated keeps its trailing space.
            kept = dict(zip(self.lines[start:stop], source[start:stop], strict=True))
            new = tuple(kept.get(line, line and self.margin + line) for line in lines)
            edits.append(Edit(offset + start, offset + stop, new))
        return edits

    def answer_for(self, revised: str) -> str | None:
        source, target = (
            [line.rstrip() for line in bare_lines(text)] for text in (self.request.source, revised)
        )
        new = replacement_for(self.shown, source, target)
        if new is None or not all(line.startswith(self.margin) for line in new if line):
            return None
        new = [line.removeprefix(self.margin) for line in new]
        runs: list[list[int]] = []
        for tag, i, j, k, m in SequenceMatcher(None, self.lines, new, False).get_opcodes():
            if tag == "equal":
                continue
            if i == j:
                # An insertion rewrites the line before it, or the first line.
                i, j, k, m = (i - 1, j, k - 1, m) if i else (i, j + 1, k, m + 1)
            if runs and i <= runs[-1][1]:
                runs[-1][1], runs[-1][3] = j, m
            else:
                runs.append([i, j, k, m])
        # The format has no answer for "no change", so the commented line is repeated.
        first = self.labels.index("A")
        runs = runs or [[first, first + 1, first, first + 1]]
        return "\n".join(self._run(i, j, new[k:m]) for i, j, k, m in runs)

    def _run(self, start: int, stop: int, lines: list[str]) -> str:
        header = f"- {self.labels[start]} {self.labels[stop - 1]}"
        return "\n".join([header, *(f"+ {line}".rstrip() for line in lines)])

    def guess(self, begun: str) -> str:
        """That the named lines are copied."""
        named = re.findall(r"^- (\w)(?: (\w))?$", begun, re.MULTILINE) or [("A", "A")]
        first, last = (self.labels.find(label or named[-1][0]) for label in named[-1])
        if not 0 <= first <= last:
            return ""
        copy = self._run(first, last + 1, self.lines[first : last + 1])
        return copy[len(begun) :] if copy.startswith(begun) else ""


@dataclass(frozen=True)
class TunedPrompt:
    persona: jinja2.Template | None = None

    def ask(self, request: Request, examples: Sequence[Example] = ()) -> LabelledQuestion:
        source = [line.rstrip() for line in bare_lines(request.source)]
        start, stop = request.start_line - 1, min(request.end_line, len(source))
        commented = _fitting(source[start:stop], len(ascii_uppercase), MAX_CODE_CHARACTERS)
        if not commented:
            raise ModelError("The commented line is too long for this model.", unavailable=False)
        before = _fitting(source[:start][::-1], *_BEFORE)
        after = _fitting(source[start + commented :], *_AFTER)
        shown = Span(start - before + 1, start + commented + after)
        labels = (
            ascii_lowercase[26 - before :] + ascii_uppercase[:commented] + ascii_lowercase[:after]
        )
        indents = [indent_of(line) for line in shown.of(source) if line]
        margin = commonprefix(indents)  # noqa: RUF071 - these are not paths
        lines = [line.removeprefix(margin) for line in shown.of(source)]
        comment = " ".join(_URL.sub("URL", request.comment[: 4 * MAX_COMMENT_CHARACTERS]).split())
        rows = [f"{label} {line}".rstrip() for label, line in zip(labels, lines, strict=True)]
        rows += [f"Review: {comment[:MAX_COMMENT_CHARACTERS]}".rstrip(), "Edit:"]
        messages = [*persona_messages(self.persona, request.path), Message("user", "\n".join(rows))]
        return LabelledQuestion(request, shown, labels, lines, margin, messages)


def _fitting(lines: list[str], max_lines: int, max_characters: int) -> int:
    """How many of the leading lines fit."""
    total = 0
    for count, line in enumerate(lines[:max_lines]):
        total += len(line.lstrip())
        if total > max_characters:
            return count
    return min(len(lines), max_lines)
