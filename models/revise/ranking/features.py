"""The numbers that the ranker sees.

None tells the language, nor where a line stands in the source: in the public data's hunks the
change is nearly always in the middle, which says nothing about a real file.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from models.revise.literal.code import CLOSERS, OPENERS, Code
from models.revise.literal.mentions import read_mentions
from models.revise.literal.remark import Quoting, Remark
from models.revise.literal.removal import KINDS, REMOVING, is_kind
from models.revise.literal.shapes import declares
from models.revise.literal.stance import Stance
from models.revise.literal.words import COMMON, CONTROL, KEYWORDS, is_name, subwords
from models.revise.ranking.change import Change
from models.revise.ranking.grounds import ADDING, MOVING, REMOVE, Grounds

Features = dict[str, float]

_SHAPES = (
    "delete_lines",
    "delete",
    "word",
    "replace",
    "insert",
    "insert_lines",
    "reorder",
    "spacing",
)
_CUES = {
    "removing": REMOVING,
    "remove": REMOVE,
    "moving": MOVING,
    "adding": ADDING,
    "naming": r"\b(?:renam\w+|nam(?:e|ed|ing)|call(?:ed)? (?:it|this))\b",
    "everywhere": r"\b(?:below|above|all|other|everywhere|elsewhere|both|throughout|these|too"
    r"|as well)\b",
    "also": r"\b(?:also|and then|as well as)\b",
    "alternative": r"\bor\b",
    "example": r"\b(?:like|e\.g|such as|something|etc)\b|\.\.\.",
    "instead": r"\binstead\b|rather than",
    "just": r"\b(?:just|simply|simplif\w+|directly)\b",
    "nit": r"\b(?:nit\w*|minor|typo|style)\b",
    "why": r"\bwhy\b",
    "doubt": r"\b(?:if|not sure|wonder\w*|but)\b",
}


def _stems(tokens: Iterable[str]) -> set[str]:
    return {
        word[:5].rstrip("s") for token in tokens for word in subwords(token) if word not in COMMON
    }


def _share(part: Iterable[str], whole: set[str] | frozenset[str]) -> float:
    items = list(part)
    return sum(item in whole for item in items) / len(items) if items else -1


def _token_class(token: str) -> int:
    if token in KEYWORDS:
        return 1 + (token in CONTROL)
    if token[:1].isalnum() or is_name(token):
        return 3
    classes = (OPENERS, CLOSERS, (";", "{"), (",",), (".", "->", "::"), ("=", ":="), ('"', "'"))
    return next((4 + n for n, members in enumerate(classes) if token in members), 0)


class Describer:
    """Works out once what all the options for one request share."""

    def __init__(self, code: Code, remark: Remark) -> None:
        self._code, self._remark = code, remark
        self._grounds = Grounds(code, remark)
        self._mentions = [m for m in read_mentions(remark) if not m.is_phrase]
        self._said = remark.tokens - COMMON
        self._said_stems = _stems(remark.tokens)
        quoted = [m for m in self._mentions if m.snippet.quoting]
        self._quoted = {t for m in quoted for t in m.snippet.tokens}
        self._wanted = {t for m in self._mentions if m.wanted for t in m.snippet.tokens}
        self._unwanted = {t for m in self._mentions if m.unwanted for t in m.snippet.tokens}
        on_lines = {code.tokens[i] for i in code.tokens_on(code.commented)}
        self._novel = {t for t in self._quoted - on_lines if t[0].isalnum() or is_name(t)}
        self._known = {t for t in self._quoted & on_lines if is_name(t)}
        self._cited = {line for line in map(str.strip, remark.cited.split("\n")) if len(line) > 3}

    @cached_property
    def _relevance(self) -> dict[int, float]:
        """How much of the comment each line echoes. A word on many lines counts for little."""
        code = self._code
        echoes = {}
        for line in code.nearby:
            tokens = [code.tokens[i] for i in code.tokens_on(line)]
            names = {f"={t}" for t in tokens if t in self._said and is_name(t)}
            cited = {"cited"} if any(text in code.lines[line] for text in self._cited) else set()
            echoes[line] = (_stems(tokens) & self._said_stems) | names | cited
        spread = Counter(word for words in echoes.values() for word in words)
        return {line: sum(1 / spread[w] for w in sorted(words)) for line, words in echoes.items()}

    @cached_property
    def shared(self) -> Features:
        code, remark = self._code, self._remark
        stances = [sentence.stance for sentence in remark.sentences]
        return {f"says.{name}": remark.says(cue) for name, cue in _CUES.items()} | {
            "words": remark.prose.count(" ") + len(stances),
            "sentences": len(stances),
            "requests": stances.count(Stance.REQUEST),
            "questions": remark.prose.count("?"),
            "snippets": len(remark.snippets),
            "blocks": sum(s.quoting == Quoting.BLOCK for s in remark.snippets),
            "novel": len(self._novel),
            "known": len(self._known),
            "pointed": code.pointed,
            "commented_lines": sum(not code.is_blank(line) for line in code.commented),
            "best_relevance": max(self._relevance.values(), default=0),
        }

    def _wording(self, change: Change) -> Features:
        removed = [t for t in change.removed if t[0].isalnum() or is_name(t)]
        added = [t for t in change.added if t[0].isalnum() or is_name(t)]
        code = self._code
        return {
            "removed_said": _share(removed, self._said),
            "removed_said_count": sum(t in self._said for t in removed),
            "removed_stems": _share(_stems(removed), self._said_stems),
            "removed_stem_count": len(_stems(removed) & self._said_stems),
            "removed_unwanted": sum(t in self._unwanted for t in change.removed),
            "removed_wanted": sum(t in self._wanted for t in removed),
            "removed_quoted": _share(change.removed, self._quoted),
            "known_removed": _share(self._known, set(removed)),
            "added_said": _share(added, self._remark.tokens),
            "added_stems": _share(_stems(added) - _stems(removed), self._said_stems),
            "added_wanted": _share(added, self._wanted),
            "added_quoted": _share(change.added, self._quoted),
            "added_in_code": _share(added, set(added) & code.positions.keys()),
            "invented": sum(
                t not in code.positions and t not in self._remark.tokens for t in added
            ),
            "novel_used": _share(self._novel, set(added)),
            "novel_left": len(self._novel - set(added)),
            "kept_stems": _share(_stems(removed), _stems(added)) if added else -1,
        }

    def _place(self, change: Change) -> Features:
        code, lines = self._code, change.lines
        commented = {line for line in code.commented if not code.is_blank(line)} or {
            code.commented[0]
        }
        relevance = max(self._relevance.get(line, 0) for line in lines)
        first = min(lines)
        features: Features = {
            "lines": len(lines),
            "extent": max(lines) - first,
            "relevance": relevance,
            "relevance_gap": self.shared["best_relevance"] - relevance,
            "line_kind": next(
                (n for n, kind in enumerate(("comment", *KINDS), 1) if is_kind(code, first, kind)),
                0,
            ),
        }
        if code.pointed:
            features["inside"] = len(lines & commented) / len(lines)
            features["covers"] = len(lines & commented) / len(commented)
            features["offset"] = first - min(commented) + 50
        return features

    def _consequences(self, change: Change) -> Features:
        code = self._code
        gone = {index for span in change.spans for index in span}
        names = [
            t for t in change.removed if is_name(t) and t not in KEYWORDS and t in code.positions
        ]
        left = {
            t: [i for i in code.positions[t] if i not in gone and not code.zones[i]]
            for t in names[:30]
        }
        declared = {
            t for t in left if any(declares(code, i) for i in code.positions[t] if i in gone)
        }
        features: Features = {
            "stranded": sum(bool(left[t]) for t in declared),
            "undeclared": len(declared),
            "left_unused": sum(
                len(rest) == 1 and declares(code, rest[0]) for rest in left.values()
            ),
            "remaining": min(map(len, left.values()), default=-1),
            "unbalanced": abs(
                sum(
                    change.added[a] - change.added[b] - change.removed[a] + change.removed[b]
                    for a, b in zip(OPENERS, CLOSERS, strict=True)
                )
            ),
            "loses_return": change.removed["return"] - change.added["return"] + 2,
            "loses_assignment": change.removed["="] - change.added["="] + 2,
            "loses_semicolon": change.removed[";"] - change.added[";"] + 2,
        }
        if change.spans and change.spans[0].stop:
            span = change.spans[0]
            before, after = code.token(span.start - 1), code.token(span.stop)
            features |= {"before": _token_class(before), "after": _token_class(after)}
            features["unreachable"] = change.added["return"] > 0 and self._goes_on(change)
            features["empties_block"] = before in "{:" and after == "}" and not change.added
            if span:
                features["first"] = _token_class(code.tokens[span[0]])
                features["last"] = _token_class(code.tokens[span[-1]])
        return features

    def _goes_on(self, change: Change) -> bool:
        """Whether another statement of the same block follows the changed lines."""
        code, last = self._code, max(change.lines)
        following = (n for n in range(last + 1, code.context.stop) if not code.is_blank(n))
        line = next(following, None)
        return line is not None and code.indent(line) == code.indent(min(change.lines))

    def of(self, change: Change) -> Features:
        size: Features = {
            "shape": _SHAPES.index(change.shape),
            "zone": change.zone,
            "removed": change.removed.total(),
            "added": change.added.total(),
            "splices": len(change.spans),
            "unasked_removal": self._grounds.is_unasked_removal(change),
            "groundless": self._grounds.are_lacking(change),
            "lines_gained": change.lines_gained + 50,
        }
        return (
            self.shared
            | size
            | self._wording(change)
            | self._place(change)
            | self._consequences(change)
        )


def comment_terms(remark: Remark) -> frozenset[str]:
    """Words and pairs of words, for the wording model. Quoted code counts as one word."""
    words = ["^"]
    for word in re.findall(r"[a-z]+(?:'t)?|[?\ue000-\uf8ff]|->", remark.prose.lower())[:120]:
        if word > "\ue000" or word == "\ue000":
            text = remark.snippet(word).text
            word = text.lower() if text in KEYWORDS or not text.strip("(){}<>!=&|.") else "`"
        words.append(word[:6])
    return frozenset(words[1:]) | {f"{a} {b}" for a, b in pairwise(words)}
