"""The manual stays true."""

import re
import shlex

import click
import pytest

from bot.cli.main import main as nitmend
from eval.cli.main import main as bot_eval
from eval.experiments import published
from tests.docs import picture, reference
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = dict(
    [*reference.commands(nitmend, "nitmend"), *reference.commands(bot_eval, "bot-eval")]
)


def text_of(page):
    return page.read_text(encoding="utf-8")


def test_the_settings_page_is_current():
    assert text_of(reference.PAGE) == reference.page(), "run `make docs`"


def test_the_picture_shows_what_the_demo_does_now():
    assert text_of(picture.FILE) == picture.picture(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(target))
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def test_every_command_shown_exists_with_its_flags():
    shown = r"(?m)^ *(?:[A-Z_]+=\S+ )*((?:nitmend|bot-eval) .*)"
    lines = [line for page in PAGES for line in re.findall(shown, text_of(page))]
    assert len(lines) > 20
    for line in lines:
        path = max((name for name in COMMANDS if line.startswith(name)), key=len)
        options = (p for p in COMMANDS[path].params if isinstance(p, click.Option))
        flags = {word for word in shlex.split(line, comments=True) if word.startswith("--")}
        assert flags <= {name for option in options for name in option.opts}, line


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in text_of(PAGES[0]) for page in PAGES[1:])


def test_the_docs_state_the_figures_that_bot_eval_holds_them_to():
    docs = "".join(text_of(ROOT / f"docs/{name}.md") for name in ("tone", "suggestions", "editor"))
    stated = published.sections()["nitmend"]
    assert len(stated) > 15
    for trial, figures in stated.items():
        for value in figures.values():
            assert any(f"{value:{form}}" in docs for form in (".3f", ".1%", ".2%")), (trial, value)
