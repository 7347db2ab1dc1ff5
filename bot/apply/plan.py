"""Which suggestions go into the files, and what the files then hold. Pure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from bot.apply.combining import Combiner
from bot.apply.suggestions import LeftOut, OpenSuggestion, bare_lines, text_of
from bot.apply.words import Clash
from models.revise.code.endings import restored


@dataclass(frozen=True)
class Plan:
    files: Mapping[str, str]
    """Those that change, whole, with their own line endings."""
    applied: tuple[OpenSuggestion, ...]
    present: tuple[OpenSuggestion, ...]
    """The files have these already."""
    left_out: tuple[LeftOut, ...]


def plan(
    suggestions: Iterable[OpenSuggestion], head: Mapping[str, str], local: Mapping[str, str]
) -> Plan:
    """The same for any order of `suggestions`. `head` and `local` hold each file that they change.

    Of two that clash, neither is made: which is right is the author's choice.
    """
    ordered = sorted(set(suggestions), key=lambda s: (s.path, s.line, s.url, repr(s.splices)))
    files = {
        path: Combiner(
            path,
            bare_lines(head[path]),
            bare_lines(local[path]),
            [s for s in ordered if path in s.paths],
        )
        for path in sorted({path for suggestion in ordered for path in suggestion.paths})
    }
    why = _clashes(files.values())
    held = {
        path: [s for s in file.suggestions if file.holds(s, _without(file.suggestions, why))]
        for path, file in files.items()
    }
    present = [s for s in ordered if all(s in held[path] for path in s.paths)]
    for suggestion in _without(ordered, present):
        for path in suggestion.paths:
            if suggestion not in held[path] and not files[path].fits(suggestion, held[path]):
                why.setdefault(suggestion, f"your copy of {path} differs at those lines")
    texts = _texts(files, held, why)
    left_out = [LeftOut(s, why[s]) for s in _without(ordered, present) if s in why]
    changed = {
        path: restored(local[path], text_of(lines))
        for path, lines in texts.items()
        if lines != files[path].local
    }
    return Plan(
        changed, tuple(_without(ordered, [*present, *why])), tuple(present), tuple(left_out)
    )


def _clashes(files: Iterable[Combiner]) -> dict[OpenSuggestion, str]:
    rivals: dict[OpenSuggestion, set[str]] = {}
    for file in files:
        for one, other in file.clashes():
            rivals.setdefault(one, set()).add(other.place)
            rivals.setdefault(other, set()).add(one.place)
    return {
        suggestion: f"it clashes with another suggestion, at {', '.join(sorted(places))}"
        for suggestion, places in rivals.items()
    }


def _texts(
    files: Mapping[str, Combiner],
    held: Mapping[str, list[OpenSuggestion]],
    why: dict[OpenSuggestion, str],
) -> dict[str, list[str]]:
    """Adds to `why` those that each fit the local file, but not all together."""
    texts = {}
    for path, file in files.items():
        taken = _without(file.suggestions, [*held[path], *why])
        try:
            texts[path] = file.text(taken, held[path]) if taken else file.local
        except Clash:
            why |= dict.fromkeys(taken, f"together with others, it does not fit your {path}")
            return _texts(files, held, why)
    return texts


def _without(
    suggestions: Iterable[OpenSuggestion], others: Iterable[OpenSuggestion]
) -> list[OpenSuggestion]:
    unwanted = set(others)
    return [suggestion for suggestion in suggestions if suggestion not in unwanted]
