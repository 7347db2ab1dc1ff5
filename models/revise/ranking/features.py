"""An edit's evidence as numbers: how it was asked for, and what it does to the code."""

import re
from collections import Counter

from models.revise.code.calls import arities_of, arity_at
from models.revise.code.source import TOKEN, Code
from models.revise.comment.intents import Intent
from models.revise.comment.reader import Reading
from models.revise.comment.vocabulary import FUNCTION_WORDS
from models.revise.operators.edit import Edit
from models.revise.operators.words import is_compound, is_word, subwords

Features = dict[str, float]
_MAX_SPLICES = 40
_MAX_CHARACTERS = 4000


def describe(code: Code, reading: Reading, intent: Intent, edit: Edit) -> Features:
    kind = edit.operator.partition(".")[0]
    facts: Features = {
        f"action.{intent.action}": 1,
        f"operator.{kind}": 1,
        f"operator.{edit.operator}": 1,
        f"thing.{intent.thing}": 1,
        "firmness": intent.firmness,
        "clear": intent.clear,
        "sentence": intent.part[0],
        "intents": len(reading.intents),
        "has_named": bool(intent.named),
        "has_place": bool(intent.place),
        "evident": edit.evident,
        "other_files": len(edit.files),
        **{f"comment.{name}": value for name, value in reading.cues.items()},
        **{name if "." in name else f"cue.{name}": value for name, value in intent.cues.items()},
        **{f"edit.{name}": value for name, value in edit.evidence.items()},
        **_place(code, edit),
        **_words(code, reading, intent, edit),
        **_seams(code, edit),
        **_callee(code, edit),
    }
    return {name: float(value) for name, value in facts.items()}


def _place(code: Code, edit: Edit) -> Features:
    splices, commented = sorted(edit.splices)[:_MAX_SPLICES], code.commented
    lines = {
        line
        for s in splices
        for line in range(code.line_at(s.start), code.line_at(max(s.start, s.end - 1)) + 1)
    }
    nearest = min(splices, key=lambda s: abs(code.line_at(s.start) - commented.start))
    margin = (
        len(code.indent(line))
        if nearest.start == code.offsets[line := code.line_at(nearest.start)]
        else 0
    )
    inside = len(lines.intersection(commented))
    growth = len(nearest.text) - nearest.end + nearest.start
    changed = code.changed
    return {
        "splices": len(edit.splices),
        "lines": len(lines),
        "lines_outside": len(lines) - inside,
        "lines_covered": inside / max(1, len(commented)),
        "commented": len(commented),
        "pointed": code.pointed,
        "zone": code.region_at(min(nearest.start + margin, len(code.text) - 1)).zone,
        "line_length": len(code.lines[line].strip()),
        "new_length": len(code.lines[line]) + growth,
        "opens_block": code.lines[line].rstrip().endswith(("{", ":")),
        "in_diff": 0.5 if changed is None else any(line in each for each in changed),
        "has_grammar": bool(code.language.grammar),
        "file_changed": -1 if changed is None else sum(map(len, changed)) / len(code.lines),
        "longest_nearby": max(len(code.lines[n]) for n in code.nearby or [line]),
        "is_blank": code.is_blank(line),
        "blanks_beside": code.is_blank(line - 1) + code.is_blank(line + 1),
        "twins": min(6, code.text.count(code.lines[line].strip() or "\0")),
    }


def _words(code: Code, reading: Reading, intent: Intent, edit: Edit) -> Features:
    splices = edit.splices[:_MAX_SPLICES]
    pairs = {(code.text[s.start : s.end][:_MAX_CHARACTERS], s.text) for s in splices}
    old = Counter(token for text, _ in pairs for token in TOKEN.findall(text))
    new = Counter(token for _, text in pairs for token in TOKEN.findall(text))
    removed, added = list((old - new).elements()), list((new - old).elements())
    removed_words, added_words = [*filter(is_word, removed)], [*filter(is_word, added)]
    said = set(subwords(f"{reading.prose} {intent.named}"[:_MAX_CHARACTERS]))
    start, end = code.commented_offsets
    around = code.text[max(0, start - 150) : min(end, start + _MAX_CHARACTERS) + 150]
    close = set(re.findall(r"\w+", around))
    old_parts, new_parts = (
        {p for w in side for p in subwords(w)} for side in (removed_words, added_words)
    )
    return {
        "adds_or": "or" in map(str.lower, added_words),
        "removed": len(removed),
        "added": len(added),
        "removed_words": len(removed_words),
        "added_words": len(added_words),
        "word_balance": len(added_words) - len(removed_words) + 50,
        "removed_said": sum(set(subwords(w)) <= said for w in removed_words)
        / max(1, len(removed_words)),
        "removed_names": sum(map(is_compound, removed_words)),
        "added_names": sum(map(is_compound, added_words)),
        "added_unknown": sum(word not in code.text for word in added_words[:20]),
        "added_close": sum(word in close for word in added_words) / max(1, len(added_words)),
        "added_plain": sum(w.lower() in FUNCTION_WORDS for w in added_words)
        / max(1, len(added_words)),
        "parts_kept": len(old_parts & new_parts) / max(1, len(old_parts | new_parts)),
        "offer_share": len(intent.offered) / (len(intent.offered) + len(reading.prose) + 1),
    }


def _seams(code: Code, edit: Edit) -> Features:
    """Whether the new text reads on from the old: has the file such a pair of words elsewhere?"""
    start, end, text = min(edit.splices)
    if not text.strip() or "\n" in text:
        return {}
    before, after = code.text[max(0, start - 40) : start], code.text[end : end + 40]
    left, right = re.search(r"\w*\W{0,3}\w*\Z", before), re.match(r"\w*\W{0,3}\w*", after)
    head, tail = re.match(r"\W*\w*", text), re.search(r"\w*\W*\Z", text[-40:])
    if not (left and right and head and tail):
        return {}
    return {
        "left_seam": left[0] + head[0] in code.text,
        "right_seam": tail[0] + right[0] in code.text,
        "old_uses": min(9, code.text.count(code.text[start:end])) if end > start else -1,
        "new_uses": min(9, code.text.count(text.strip())),
    }


def _callee(code: Code, edit: Edit) -> Features:
    """Where another function is called with the old arguments: does the file call it so?"""
    start, end, text = min(edit.splices)
    arity = arity_at(code, end) if end > start and re.fullmatch(r"[\w.:]+", text) else None
    if arity is None or (edit.operator == "rename" and not edit.evidence["undeclared"]):
        return {}
    before, after = code.text[max(0, start - 80) : start], code.text[end : end + 80]
    whole = re.split(r"\W", before)[-1] + text + re.split(r"\W", after)[0]
    known = arities_of(code, re.split(r"\W", whole)[-1])
    return {"callee.fits": arity in known, "callee.known": bool(known), "callee.arity": arity}
