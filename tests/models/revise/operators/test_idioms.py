"""Each idiom's examples, in its language's data file, are its tests."""

import pytest

from models.revise.code.patterns import captures_of
from models.revise.code.source import Code
from models.revise.code.splices import apply
from models.revise.comment.idioms import named_idioms
from models.revise.comment.intents import Action, Intent
from models.revise.languages import language_named
from models.revise.languages.catalog import language_names
from models.revise.operators import idioms


def rewritten(language, name, text, lines=None, **intent):
    text = text if text.endswith("\n") else text + "\n"
    first, last = lines or (0, text.count("\n") - 1)
    changed = intent.pop("changed", None)
    code = Code(f"a.{language_named(language).extensions[0]}", text, first, last, changed=changed)
    edits = idioms.carry_out(Intent(Action.IDIOM, offered=name, **intent), code)
    return next((apply(text, edit.splices) for edit in edits), None)


EXAMPLES = [
    pytest.param(language, name, example, id=f"{language}-{name}-{number}")
    for language in language_names()
    for name, idiom in language_named(language).idioms.items()
    for number, example in enumerate(idiom.examples)
    if example.language in ("", language) and language_named(language).extensions
    if not language_named(language).embedded
]


@pytest.mark.parametrize(("language", "name", "example"), EXAMPLES)
def test_an_idiom_does_what_its_example_shows(language, name, example):
    assert name in named_idioms(example.comment, language_named(language))
    expected = example.after.removesuffix("\n") + "\n" if example.after else None
    assert rewritten(language, name, example.before) == expected


@pytest.mark.parametrize("name", language_names())
def test_every_pattern_is_code_of_each_language_that_inherits_it(name):
    language = language_named(name)
    for idiom in language.idioms.values():
        assert any(example.after for example in idiom.examples)
        for rule in idiom.rewrites if language.extensions else ():
            if rule.match:
                code = Code(f"a.{language.extensions[0]}", "\n")
                assert captures_of(code, rule.match, code.root) is None
