"""The models, each tried on samples."""

import time
from collections import Counter
from collections.abc import Iterator

from bot.doctor.findings import Verdict
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.revise.history import read_history
from models.revise.llm.editor.folder import editor_named

_FALLBACK = (
    "It cannot write the JSON object that the default prompt asks for, so Nitmend falls back to "
    "the paper's prompt P1, and posts far less. Set NITMEND_PROMPT=P1 to save the wasted calls."
)


def check_language_model(settings: Settings, toolkit: Toolkit) -> Iterator[Verdict]:
    if toolkit.editor_folder:
        from bot.doctor.fitness import editor_fitness, try_model

        yield editor_fitness(
            str(settings.model), try_model(toolkit.reviser, settings.min_confidence)
        )
        return
    if toolkit.generator is None:
        if settings.openai_api_key or settings.openai_base_url:
            yield "warning", "An endpoint or a key is set, but no model. Set NITMEND_MODEL."
        else:
            yield "off", "None, so only edits that a comment spells out. See NITMEND_MODEL."
        return
    from bot.doctor.fitness import fitness, try_model
    from models.revise.llm.stating import StatingGenerator

    generator, start = toolkit.generator, time.monotonic()
    trials = try_model(toolkit.reviser, settings.min_confidence)
    proposals = [trial.choice.proposal for trial in trials]
    if isinstance(generator, StatingGenerator) and (misses := generator.conduct.misses):
        seldom = f"{misses} of its answers were not the JSON object, and each cost a second call."
        yield "warning", _FALLBACK if generator.conduct.has_fallen_back else seldom
    for failure, count in Counter(filter(None, (p.model_failure for p in proposals))).items():
        yield "warning", f"{count} of its answers were of no use. {failure} Try a stronger model."
    cost = f"{time.monotonic() - start:.1f} s, {sum(p.tokens for p in proposals):,} tokens"
    yield fitness(str(settings.model), trials, cost)


def check_examples(settings: Settings) -> Iterator[Verdict]:
    if settings.examples is None:
        yield "off", "The starter examples. `nitmend learn` mines your own."
        return
    changes = sum(row.revised != row.request.source for row in read_history(settings.examples))
    if not changes:
        yield "warning", f"No comment in {settings.examples} led to a change. Mine more."
    elif settings.model and not editor_named(settings.model):
        yield "ok", f"{settings.examples} holds {changes:,} comments that led to a change."
    else:
        yield "warning", "Only a language model uses examples. Set NITMEND_MODEL."


def check_ranker(settings: Settings) -> Iterator[Verdict]:
    from bot.doctor.fitness import bundled_cases
    from models.revise.reviser import Reviser

    reviser = Reviser(None, settings.ranker)
    reviser.propose(bundled_cases()[0].request)
    which = settings.ranker or "The shipped one"
    yield "ok", f"{which} works. Its threshold is {reviser.min_confidence:.2f}."


def check_tone(settings: Settings, toolkit: Toolkit) -> Iterator[Verdict]:
    toolkit.classifier().classify(["Thanks, this reads well."])
    yield "ok", f"{settings.tone_model or 'The shipped one'} works."
