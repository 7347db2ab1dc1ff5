"""A few dozen model-written comments that any working learner can separate."""

from itertools import product

_THINGS = ["parser", "cache", "patch", "test", "loop", "query"]
_TEMPLATES = {
    "negative": ["I hate this awful {}", "The {} is ugly and slow :(", "Ugh, what a terrible {}"],
    "neutral": ["Move the {} to a new file", "Does the {} run twice?", "Renamed the {} as asked"],
    "positive": ["Great {}, thanks!", "I love this elegant {} :)", "The {} is awesome and fast"],
}
_ROWS = [
    (template.format(thing), label)
    for label, templates in _TEMPLATES.items()
    for template, thing in product(templates, _THINGS)
]
TEXTS = [text for text, _ in _ROWS]
LABELS = [label for _, label in _ROWS]

UNSEEN = ["I hate this awful socket :(", "Move the socket to a new file", "Great socket, thanks!"]
UNSEEN_LABELS = ["negative", "neutral", "positive"]
