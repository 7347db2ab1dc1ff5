"""From a prompt's name, as users write it, to the prompt."""

from pathlib import Path

from models.revise.llm.prompts.protocol import TUNED, Prompt
from models.revise.llm.prompts.template import TemplatePrompt, persona_template
from models.revise.llm.prompts.tuned import TunedPrompt

PAPER_PROMPTS = ("P1", "P2", "P3")


def built_in(name: str) -> str | None:
    return next((n for n in (*PAPER_PROMPTS, TUNED) if n.lower() == name.lower()), None)


def open_prompt(name: str, *, persona: bool) -> Prompt:
    system = persona_template() if persona else None
    known = built_in(name)
    if known == TUNED:
        return TunedPrompt(system)
    return TemplatePrompt(
        Path(__file__).with_name(f"{known}.jinja") if known else Path(name), system
    )
