"""A comment, read once, into what it asks for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from models.revise.comment.directives import directives, firmness_of
from models.revise.comment.ditto import holds_everywhere, is_ditto
from models.revise.comment.idioms import named_idioms
from models.revise.comment.intents import Action, Firmness, Intent
from models.revise.comment.learned import ngrams
from models.revise.comment.markup import MARK, Markup, read_markup
from models.revise.comment.offers import mentions, topics, unintroduced
from models.revise.comment.stance import Stance, orders_in, stance_of, without_refusals
from models.revise.languages import Language, language_of

_SUGGESTION = re.compile(r"^[ \t]{0,8}(?:`{3,20}|~{3,20})[ \t]{0,8}suggestion\b", re.M | re.I)
_SCISSORS = re.compile("(?:(?:\u2702\ufe0f?|:scissors:) ?){1,3}")
_TAKEN_BACK = re.compile(
    r"(?i)\bat first i\b|\bi (?:first |initially )?thought\b|\b(?:got it|i see)\W*$"
    r"|\bin (?:the )?future\b|\bdon'?t (?:re-?spin|bother)|\bso (?:this|it) is fine\b"
    r"|\bbut i see\b|\bnever ?mind\b"
)
_OPTIONAL = re.compile(
    r"(?i)\b(?:n\.?b|optional(?:ly)?|non[ -]?block\w+|legacy|up to you|if you (?:want|like|get)"
    r"|feel free|not (?:a )?(?:big|blocker|blocking|important|your)|no big|can be ignored)\b"
)
_ADDITIVE = re.compile(r"(?i)\b(?:as well|also|too|in addition|both|another|somewhere)\b")
_UNSURE = re.compile(
    r"(?i)\b(?:something (?:like|similar|else)|or (?:so|similar|smth)|not sure|e\.g|etc|wonder)\b"
)
_REVERTS = re.compile(
    r"(?i)\b(?:revert|undo|restore|(?:unrelated|irrelevant|format\w*) (?:\w+ )?(?:change|edit)s?)\b"
)
_LINE_RANGE = re.compile(r"(?i)\b(?:remove|delete|drop) (?:the )?lines? #?\d+ ?(?:-|to|and|,) ?\d")
_MAX_INTENTS = 24


@dataclass(frozen=True)
class Reading:
    intents: tuple[Intent, ...]
    stances: tuple[Stance, ...]
    """Of each sentence."""
    prose: str
    """With a mark for each quoted piece."""
    cues: Mapping[str, float] = field(default_factory=dict, hash=False)
    objection: str = ""
    """Why nothing must be edited, in words for the user."""

    @cached_property
    def terms(self) -> list[str]:
        return ngrams(self.prose)


def holds_suggestion(comment: str) -> bool:
    """Whether the reviewer wrote a suggestion block of their own."""
    return _SUGGESTION.search(comment) is not None


def asks_for_change(comment: str) -> bool:
    """False for praise, replies, plain questions and refusals. In doubt, true."""
    reading = read_comment(comment)
    approves = all(stance is Stance.APPROVAL for stance in reading.stances)
    offers = any(each.clear for each in reading.intents) and not approves
    asks = Stance.REQUEST in reading.stances or offers
    return (asks or is_ditto(comment)) and not reading.objection


def plainly_no_request(comment: str) -> bool:
    """Only thanks, agreement or nothing at all: not worth a language model's time."""
    reading = read_comment(comment)
    only_approves = all(stance is Stance.APPROVAL for stance in reading.stances)
    return only_approves and len(reading.prose.split()) <= 12 and not reading.cues["snippets"]


@lru_cache(maxsize=64)
def read_comment(comment: str, language: Language | None = None) -> Reading:
    markup = read_markup("Remove this." if _SCISSORS.fullmatch(comment.strip()) else comment)
    language = language or language_of("")
    intents: list[Intent] = []
    stances, refuses = [], False
    for number, whole in enumerate(markup.sentences):
        sentence, refused = without_refusals(whole)
        refuses |= refused
        stances.append(stance_of(sentence) if sentence else Stance.STATEMENT)
        found = _in_sentence(sentence, stances[-1], markup, language)
        intents += [replace(each, part=(number, each.part[1])) for each in found]
    prose = "\n".join(markup.paragraphs)
    instructed = {
        each.part[0]
        for each in intents
        if each.clear and each.is_instruction and each.action is not Action.RESPELL
    }
    if not refuses:
        for offer in unintroduced(markup):
            cues = {**offer.cues, "instructed": len(instructed)}
            intents.append(replace(offer, clear=offer.clear and not instructed, cues=cues))
    everywhere = holds_everywhere(prose)
    return Reading(
        tuple(replace(each, everywhere=everywhere) for each in _distinct(intents)),
        tuple(stances),
        prose,
        {
            "words": len(prose.split()),
            "sentences": len(stances),
            "snippets": len(markup.snippets),
            "requests": stances.count(Stance.REQUEST),
            "questions": prose.count("?"),
            "instructions": len(instructed),
            "orders": sum(map(orders_in, markup.sentences)),
            "alternatives": len(re.findall(r"(?i)\bor\b", prose)),
            "refuses": refuses,
            "everywhere": everywhere,
            "optional": _OPTIONAL.search(prose) is not None,
            "additive": _ADDITIVE.search(prose) is not None,
            "ranges": _LINE_RANGE.search(comment) is not None,
            "reverts": _REVERTS.search(prose) is not None,
            "unsure": len(_UNSURE.findall(prose)),
        },
        _objection(prose, stances, refuses=refuses and not instructed),
    )


def _objection(prose: str, stances: list[Stance], *, refuses: bool) -> str:
    if stances[-1:] == [Stance.RETRACTION] or _TAKEN_BACK.search(prose):
        return "the comment takes its request back, or leaves it for later"
    return "the comment asks not to make a change" if refuses else ""


def _in_sentence(
    sentence: str, stance: Stance, markup: Markup, language: Language
) -> Iterator[Intent]:
    if stance is Stance.RETRACTION or not sentence:
        return
    firmness = firmness_of(sentence)
    found = directives(sentence, markup)
    if idioms := named_idioms(markup.snippet(sentence).text, language):
        part = found[0].part if found else (0, 0)
        found = [each for each in found if not _is_described(each)]
        cues = {"phrasing.idiom": 1.0, "conditional": float(firmness is Firmness.MUSING)}
        quoted = " ".join(markup.snippet(mark).text for mark in re.findall(MARK, sentence))
        named = Intent(Action.IDIOM, quoted, firmness=firmness, part=part, cues=cues)
        found += [replace(named, offered=name, clear=stance is Stance.REQUEST) for name in idioms]
    unsaid = [] if any(each.clear for each in found) else topics(markup.snippet(sentence).text)
    found += [replace(each, firmness=firmness) for each in (*mentions(sentence, markup), *unsaid)]
    asks = stance not in (Stance.APPROVAL, Stance.QUESTION)
    for intent in found:
        told = {
            **intent.cues,
            f"stance.{stance.value}": 1.0,
            "sentence_words": len(sentence.split()),
        }
        yield replace(intent, cues=told, clear=intent.clear and (asks or "sed" in told))


def _is_described(intent: Intent) -> bool:
    """Beside an idiom, unquoted words are its name, and no text to paste or to look for."""
    if intent.action is Action.REMOVE:
        return not intent.cues["named_quoted"]
    return intent.action is Action.REWRITE and not intent.cues["quoting"]


def _distinct(intents: list[Intent]) -> list[Intent]:
    """One intent for each thing asked, with the cues of every way in which it was read."""
    merged: dict[tuple[Action, str, str, str], Intent] = {}
    for intent in intents:
        named = "" if intent.action in (Action.REWRITE, Action.IDIOM) else intent.named
        named = intent.thing if "shape.topic" in intent.cues else named
        key = intent.action, named, intent.offered, intent.place
        if first := merged.get(key):
            cues, terms = {**intent.cues, **first.cues}, (*first.terms, *intent.terms)
            intent = replace(first, cues=cues, terms=terms, clear=first.clear or intent.clear)
        merged[key] = intent
    return sorted(merged.values(), key=lambda each: not each.clear)[:_MAX_INTENTS]


GUESSED_REMOVAL = Intent(Action.REMOVE, firmness=Firmness.MUSING, cues={"guessed": 1.0})
"""For a comment that gives no instruction, but reads like those after which lines are deleted."""


def with_guess(reading: Reading) -> tuple[Intent, ...]:
    """On command, the bot tries even where nothing is spelled out."""
    spelled_out = any(each.clear and each.is_instruction for each in reading.intents)
    return reading.intents if spelled_out else (*reading.intents, GUESSED_REMOVAL)
