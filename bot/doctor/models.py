"""The models, each tried on one sample."""

import time
from collections.abc import Iterator

from bot.doctor.findings import Verdict
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.chat.protocol import ModelError
from models.revise.history import read_history
from models.revise.request import Request

_SAMPLE = Request(
    "cart.py",
    "def total(prices):\n    n = sum(prices)\n    return n\n",
    2,
    2,
    "Rename `n` to `amount`.",
)


def check_language_model(settings: Settings, toolkit: Toolkit) -> Iterator[Verdict]:
    if toolkit.generator is None:
        if settings.openai_api_key or settings.openai_base_url:
            yield "warning", "An endpoint or a key is set, but no model. Set NITMEND_MODEL."
        else:
            yield "off", "None, so only edits that a comment spells out. See NITMEND_MODEL."
        return
    start = time.monotonic()
    try:
        generation = toolkit.generator.generate(_SAMPLE)
    except ModelError as error:
        if error.unavailable or not error.tokens:
            raise
        yield "warning", f"It answers, but not usably. {error} Try a stronger model."
        return
    cost = f"{time.monotonic() - start:.1f} s, {generation.tokens} tokens"
    if generation.candidates:
        yield "ok", f"{settings.model} revised a sample ({cost})."
    else:
        yield "warning", f"{settings.model} answers ({cost}), but with no revision. Try another."


def check_examples(settings: Settings) -> Iterator[Verdict]:
    if settings.examples is None:
        yield "off", "The starter examples. `nitmend learn` mines your own."
        return
    changes = sum(row.revised != row.request.source for row in read_history(settings.examples))
    if not changes:
        yield "warning", f"No comment in {settings.examples} led to a change. Mine more."
    elif settings.model:
        yield "ok", f"{settings.examples} holds {changes:,} comments that led to a change."
    else:
        yield "warning", "Only a language model uses examples. Set NITMEND_MODEL."


def check_ranker(settings: Settings) -> Iterator[Verdict]:
    from models.revise.reviser import Reviser

    reviser = Reviser(None, settings.ranker)
    reviser.propose(_SAMPLE)
    which = settings.ranker or "The shipped one"
    yield "ok", f"{which} works. Its threshold is {reviser.min_confidence:.2f}."


def check_tone(settings: Settings, toolkit: Toolkit) -> Iterator[Verdict]:
    toolkit.classifier().classify(["Thanks, this reads well."])
    yield "ok", f"{settings.tone_model or 'The shipped one'} works."
