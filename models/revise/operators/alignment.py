"""Where in the commented lines an offered text belongs, judged by the tokens that they share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise

from rapidfuzz.distance import Indel, LCSseq

from models.revise.code.source import CLOSERS, OPENERS, TOKEN, Code
from models.revise.code.splices import Splice
from models.revise.code.zones import Zone
from models.revise.comment.vocabulary import words
from models.revise.operators.words import is_word, subwords

_BEFORE_VALUE = words("( [ { , ; = := += -= |= == != <= >= && || ! ? : return | < << >> + =>")
_AFTER_VALUE = words(") ] } , ; == != <= >= && || ? : { | + << >")
_MEMBER = frozenset((".", "->", "::", "?."))
_SENTENCE_ENDS = frozenset(".!?:|")
_QUOTES = frozenset("\"'`")
_MAX_OFFERED, _MAX_WINDOW, _MAX_SPANS = 160, 260, 1500
_ECHO = 5
_SHORT_OFFER = 4
"""A longer offer has to share a word with the code."""
_MARGIN_LINES, _MAX_MARGIN = 2, 8


@dataclass(frozen=True)
class Alignment:
    tokens: Sequence[int]
    """The tokens of the code that the offer stands for. Comment margins are left out."""
    fit: float
    head: int
    """How its start is fixed: 2 by an equal token, 1 by a boundary, 0 by counting words."""
    tail: int
    shared: int


@lru_cache(maxsize=20_000)
def _key(token: str) -> str:
    """Words that differ only in their ending or case count as equal."""
    word = "a" if token.lower() == "an" else token.lower()
    return (
        word[: max(4, len(word) * 3 // 5)][:7] if word.isalpha() and token[1:].islower() else word
    )


def _without_margin(code: Code, line: int) -> range:
    """Its tokens, less a comment marker, list bullet or continuation sign that starts prose."""
    on = code.tokens_on(line)
    first, lead = on.start, code.tokens[on.start : min(on.stop, on.start + _MAX_MARGIN)]
    for token in lead:
        if is_word(token) or token in _QUOTES or token in "@\\([<$":
            break
        if code.zones[first] < Zone.COMMENT and "..." not in "".join(lead):
            break
        first += 1
    return range(first, on.stop)


class Aligner:
    def __init__(self, code: Code, offered: str) -> None:
        self.code, self.offered = code, offered
        self.found = list(TOKEN.finditer(offered))
        self.texts = [token[0] for token in self.found]
        reach = _MARGIN_LINES + offered.count("\n") + len(offered) // 80
        lines = range(
            max(code.context.start, code.commented.start - reach),
            min(code.context.stop, code.commented.stop + reach),
        )
        keeps_margins = offered.lstrip().startswith(("//", "/*", "* ", "# ", "| ", "- ", "..."))
        window = code.tokens_on(lines)
        self.window: list[int] = []
        if len(window) <= _MAX_WINDOW and 0 < len(self.texts) <= _MAX_OFFERED:
            rows = [window] if keeps_margins else [_without_margin(code, line) for line in lines]
            self.window = [index for row in rows for index in row]

    def best(self, count: int) -> list[Alignment]:
        """The best few, by how much of the offer and of the span is the same."""
        old = [_key(self.code.tokens[i]) for i in self.window]
        new = [_key(text) for text in self.texts]
        if not {*filter(is_word, new)} & {*old} and len(new) > _SHORT_OFFER:
            return []
        rough = []
        for first, last, head, tail in self._spans(old, new):
            shared = LCSseq.similarity(old[first : last + 1], new)
            fit = 2 * shared / (last + 1 - first + len(new))
            rough.append((fit + 0.04 * (head + tail), first, last, head, tail, shared))
        found: list[Alignment] = []
        for _, first, last, head, tail, shared in nlargest(12, rough):
            if len(found) == 2 * count:
                break
            tokens = self.window[first : last + 1]
            if self._is_balanced(tokens) and not self._fuses(tokens):
                found.append(Alignment(tokens, self._fit(tokens), head, tail, shared))
        return sorted(found, key=lambda each: -self._merit(each))[:count]

    def _fuses(self, tokens: Sequence[int]) -> bool:
        """Whether the offer would run into a word beside the span."""
        start, end = self.code.starts[tokens[0]], self.code.ends[tokens[-1]]
        before, after = self.code.text[max(0, start - 1) : start], self.code.text[end]
        opens, closes = self.texts[0][0], self.texts[-1][-1]
        return (is_word(before) and is_word(opens)) or (is_word(closes) and is_word(after))

    def _merit(self, each: Alignment) -> float:
        return each.fit + 0.05 * (each.head + each.tail) - 0.15 * self._echoes(each.tokens)

    def _echoes(self, tokens: Sequence[int]) -> int:
        """The offer's new words that stand just outside the span, and so would be said twice."""
        code = self.code
        new = {_key(t) for t in self.texts if len(t) > 2} - {_key(code.tokens[i]) for i in tokens}
        around = [*range(tokens[0] - _ECHO, tokens[0]), *range(tokens[-1] + 1, tokens[-1] + _ECHO)]
        old = code.tokens[tokens[0]], code.tokens[tokens[-1]]
        sides = (self.texts[0], old[0], tokens[0] - 1), (self.texts[-1], old[1], tokens[-1] + 1)
        twins = sum(
            _resembles(t, code.token(at)) and not _resembles(t, own) for t, own, at in sides
        )
        return 2 * twins + len(new & {_key(code.token(i)) for i in around})

    def evidence(self, each: Alignment) -> dict[str, float]:
        code, first, last = self.code, each.tokens[0], each.tokens[-1]
        old = [code.tokens[index] for index in each.tokens]
        mid_sentence = is_word(code.token(first - 1)) and code.token(first - 2) not in "@\\"
        return {
            "fit": each.fit,
            "head": each.head,
            "tail": each.tail,
            "shared": each.shared,
            "span": len(old),
            "opens_line": code.tokens_on(code.line_of(first)).start == first,
            "closes_line": code.tokens_on(code.line_of(last)).stop == last + 1,
            "shared_words": len({*filter(is_word, map(_key, old))} & {*map(_key, self.texts)}),
            "head_alike": _resembles(old[0], self.texts[0]),
            "tail_alike": _resembles(old[-1], self.texts[-1]),
            "echoes": self._echoes(each.tokens),
            "capital_inside": self.texts[0].istitle() and mid_sentence and not old[0].istitle(),
            "after_word": mid_sentence,
            "before_word": is_word(code.token(last + 1)),
            "empties_call": "()" in self.offered and "( )" not in " ".join(old),
        }

    def _fit(self, tokens: Sequence[int]) -> float:
        old, new = " ".join(self.code.tokens[i] for i in tokens), " ".join(self.texts)
        by_words = Indel.normalized_similarity(
            [*map(_key, subwords(old))], [*map(_key, subwords(new))]
        )
        by_tokens = Indel.normalized_similarity([*map(_key, old.split())], [*map(_key, self.texts)])
        return (by_words + by_tokens + Indel.normalized_similarity(old.lower(), new.lower())) / 3

    def _spans(self, old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
        commented = self.code.tokens_on(self.code.commented)
        heads = {
            i: 2 if old[i] == new[0] else 1
            for i in range(len(old))
            if old[i] == new[0] or self._opens(i)
        }
        tails = {
            i: 2 if old[i] == new[-1] else 1
            for i in range(len(old))
            if old[i] == new[-1] or self._closes(i)
        }
        pairs = [(i, j) for i in heads for j in tails if i <= j < i + 2 * len(new) + 8][:_MAX_SPANS]
        # In prose a phrase may start or stop anywhere, and then takes the place of as many words.
        for i, token in enumerate(self.window):
            if self.code.zones[token] or all(map(str.isalpha, self.texts)):
                for size in (len(new) - 1, len(new) - 2):
                    pairs += [(i, i + size)] * (heads.get(i) == 2 and 0 <= size < len(old) - i)
                    pairs += [(i - size, i)] * (tails.get(i) == 2 and 0 <= size <= i)
        for i, j in dict.fromkeys(pairs):
            if self.window[i] < commented.stop and self.window[j] >= commented.start:
                yield i, j, heads.get(i, 0), tails.get(j, 0)

    def _opens(self, place: int) -> bool:
        code, index = self.code, self.window[place]
        before = self.window[place - 1] if place else -1
        if code.tokens[index] in CLOSERS or code.tokens[index] in ",;.":
            return False
        new_line = before < 0 or code.line_of(before) != code.line_of(index)
        if code.zones[index]:
            fresh = before < 0 or code.zones[before] != code.zones[index]
            ended = (
                code.token(before) in _SENTENCE_ENDS | _QUOTES and code.tokens[index] not in _QUOTES
            )
            labelled = code.token(index - 2) in "@\\" or code.token(index - 3) in ("@", "\\")
            return new_line or fresh or ended or labelled or code.token(before) in ("-", "]")
        if code.token(before) in _MEMBER:
            return self.texts[1:2] == ["("] and code.token(index + 1) == "("
        return new_line or code.token(before) in _BEFORE_VALUE or self._after_gap(index)

    def _closes(self, place: int) -> bool:
        code, index = self.code, self.window[place]
        after = code.token(index + 1)
        if code.tokens[index] in OPENERS and self.texts[-1] not in OPENERS:
            return False
        if code.tokens[index] == "return" and self.texts[-1] != "return":
            return False
        if index + 1 >= code.tokens_on(code.line_of(index)).stop:
            return True
        if code.zones[index]:
            leaves = code.zones[index + 1] != code.zones[index]
            return leaves or after in _SENTENCE_ENDS | _QUOTES or after in ",*"
        is_name = is_word(self.texts[-1]) and is_word(code.tokens[index])
        follows = after in _AFTER_VALUE or code.zones[index + 1] == Zone.COMMENT
        return follows or self._after_gap(index + 1) or (is_name and after in "(<")

    def _after_gap(self, index: int) -> bool:
        """Two spaces part the cells of a table, as in Robot Framework."""
        return index > 0 and self.code.starts[index] - self.code.ends[index - 1] > 1

    def _is_balanced(self, tokens: Sequence[int]) -> bool:
        """Whether the span opens and closes the same brackets and quotes as the offer does."""
        old = [self.code.tokens[i] for i in tokens]
        marks = '"`' if all(self.code.zones[i] >= Zone.COMMENT for i in tokens) else _QUOTES
        quotes = all((old.count(q) + self.texts.count(q)) % 2 == 0 for q in marks)
        return quotes and _unmatched(old) == _unmatched(self.texts)

    def splices(self, alignment: Alignment) -> list[Splice]:
        """Only the tokens that differ change, so the code's own layout and wrapping stay."""
        code, tokens = self.code, alignment.tokens
        old = [code.tokens[i] for i in tokens]
        new = self._cased(old, tokens[0])
        one_line = code.line_of(tokens[0]) == code.line_of(tokens[-1])
        if not alignment.shared or (one_line and (old == new or code.zones[tokens[0]])):
            text = new[0] + self.offered[self.found[0].end() : self.found[-1].end()]
            whole = Splice(code.starts[tokens[0]], code.ends[tokens[-1]], _flat(text))
            return [_narrowed(code, whole)]
        blocks = [(-1, -1, 1)] + [tuple(b) for b in Indel.opcodes(old, new).as_matching_blocks()]
        return [
            self._between(tokens, range(i + size, k), range(j + size, m))
            for (i, j, size), (k, m, _) in pairwise(blocks)
            if i + size < k or j + size < m
        ]

    def _between(self, tokens: Sequence[int], old: range, new: range) -> Splice:
        """The gaps on each side are the offer's, unless the code breaks its line there."""
        code, found = self.code, self.found
        if old and not new and code.line_of(tokens[old[0]]) != code.line_of(tokens[old[-1]]):
            return code.remove(range(tokens[old[0]], tokens[old[-1]] + 1))
        start = code.ends[tokens[old.start - 1]] if old.start else code.starts[tokens[0]]
        end = code.starts[tokens[old.stop]] if old.stop < len(tokens) else code.ends[tokens[-1]]
        first = found[new.start - 1].end() if new.start else found[0].start()
        last = found[new.stop].start() if new.stop < len(found) else found[-1].end()
        text = _flat(self.offered[first:last])
        inner = (code.starts[tokens[old[0]]], code.ends[tokens[old[-1]]]) if old else (start, start)
        breaks = "\n" in code.text[start : inner[0]], "\n" in code.text[inner[1] : end]
        if old and not new and any(breaks):
            return code.remove(range(tokens[old[0]], tokens[old[-1]] + 1))
        if breaks[0]:
            start, text = inner[0], text.lstrip()
        if breaks[1]:
            end, text = inner[1], text.rstrip()
        return _narrowed(code, Splice(start, end, text))

    def _cased(self, old: list[str], index: int) -> list[str]:
        """A reviewer's first letter says little: the text's own case stands."""
        first, rest = self.texts[0], self.texts[1:]
        if not (self.code.zones[index] and first.isalpha() and old[0].isalpha()):
            return self.texts
        only_change = [t.lower() for t in old] == [t.lower() for t in self.texts]
        if not only_change and first.lower() == old[0].lower() and first[1:] == old[0][1:]:
            return [old[0], *rest]
        if not only_change and old[0].istitle() and first.islower() and self._starts_text(index):
            return [first.capitalize(), *rest]
        return self.texts

    def _starts_text(self, index: int) -> bool:
        return not is_word(self.code.token(index - 1))


def _resembles(one: str, other: str) -> bool:
    one, other = one.lower(), other.lower()
    if not (one.isalpha() and other.isalpha()):
        return one == other and is_word(one)
    return sorted(one) == sorted(other) or Indel.normalized_similarity(one, other) > 0.6


def _flat(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text)


def _narrowed(code: Code, splice: Splice) -> Splice:
    """Without the tokens at each end that stay as they are."""
    pieces = re.compile(r"\w+|\s+|\S")
    old, new = pieces.findall(code.text, splice.start, splice.end), pieces.findall(splice.text)
    start, end = splice.start, splice.end
    while old and new and (old[0] == new[0] or (old[0].isspace() and new[0].isspace())):
        start += len(old.pop(0))
        del new[0]
    while old and new and (old[-1] == new[-1] or (old[-1].isspace() and new[-1].isspace())):
        end -= len(old.pop())
        del new[-1]
    return Splice(start, end, "".join(new))


def _unmatched(tokens: Sequence[str]) -> list[str]:
    pending: list[str] = []
    for token in tokens:
        if token in CLOSERS and pending[-1:] == [OPENERS[CLOSERS.index(token)]]:
            pending.pop()
        elif token in OPENERS or token in CLOSERS:
            pending.append(token)
    return pending
