"""From a prompt's name, as users write it, to the prompt."""

from pathlib import Path

from models.errors import NitmendError
from models.revise.llm.prompts.protocol import TUNED, Prompt
from models.revise.llm.prompts.template import TemplatePrompt, persona_template
from models.revise.llm.prompts.tuned import TunedPrompt

PAPER_PROMPTS = ("P1", "P2", "P3")
AUTOMATIC, JSON, FALLBACK = "auto", "json", "P1"


def built_in(name: str) -> str | None:
    return next((n for n in (*PAPER_PROMPTS, TUNED) if n.lower() == name.lower()), None)


def open_prompt(name: str, *, persona: bool) -> Prompt:
    """One whose answer is code alone, so that a model can also be trained on it."""
    if name.lower() in (AUTOMATIC, JSON):
        raise NitmendError(
            f"The {name} prompt asks for a confidence, which a history cannot teach. "
            "Name tuned, P1, P2, P3 or a Jinja file."
        )
    system = persona_template() if persona else None
    known = built_in(name)
    if known == TUNED:
        return TunedPrompt(system)
    return TemplatePrompt(
        Path(__file__).with_name(f"{known}.jinja") if known else Path(name), system
    )
