"""From the settings to the generator that they describe."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from models.chat.backends import open_chat_model
from models.chat.folder import is_local, locate, read_tuning
from models.errors import NitmendError
from models.revise.history import read_history
from models.revise.llm.generator import Generator
from models.revise.llm.prompts.catalog import AUTOMATIC, FALLBACK, JSON, built_in, open_prompt
from models.revise.llm.prompts.protocol import TUNED
from models.revise.llm.prompts.template import persona_template
from models.revise.llm.stating import StatingGenerator


def open_generator(
    model: str,
    *,
    base_url: str | None,
    api_key: str | None,
    timeout: float,
    examples: Path | None,
    shots: int,
    persona: bool,
    prompt: str,
) -> Generator:
    """A local model that Nitmend tuned is always asked as it was trained, with no examples."""
    if is_local(model) and (tuning := read_tuning(locate(model))):
        prompt = built_in(tuning.prompt) or str(Path(locate(model)) / tuning.prompt)
        persona, shots = tuning.persona, 0
    elif prompt.lower() == AUTOMATIC:
        prompt = FALLBACK if is_local(model) else JSON
    chat = open_chat_model(model, base_url=base_url, api_key=api_key, timeout=timeout)
    compact = built_in(prompt) == TUNED
    generator: Generator
    if prompt.lower() == JSON:
        fallback = open_prompt(FALLBACK, persona=persona)
        generator = StatingGenerator(
            chat, fallback, persona=persona_template() if persona else None
        )
    else:
        generator = Generator(chat, open_prompt(prompt, persona=persona), searches=compact)
    if compact or not shots:
        return generator
    from models.revise.llm.examples.pool import ExamplePool, starter_pool

    if examples and not examples.is_file():
        raise NitmendError(f"There is no examples file {examples}. `nitmend learn` writes one.")
    pool = ExamplePool.of(partial(read_history, examples)) if examples else starter_pool()
    return replace(generator, pool=pool, shots=shots)
