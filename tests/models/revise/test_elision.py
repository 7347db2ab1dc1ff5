"""The check that an edit writes all of its code out."""

import pytest

from models.revise.checks import run_checks
from models.revise.request import Request


def elides(path, source, revised):
    return dict(run_checks(Request(path, source, 1, 1, ""), revised))["nothing is elided"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "audit(user, order)", "audit(...)"),
        ("a.py", "audit(user, order)", "audit(user, ..., now)"),
        ("a.py", "save()", "save()\nnotify(…)"),
        ("a.py", "save(order)", "..."),
        ("a.py", "save(order)", "# ... rest of the function"),
        ("a.py", "save(order)\nsend(order)", "# rest of the function"),
        ("a.js", "if (a) { b(); }", "if (!a) { ... }"),
        ("a.js", "send(a, b);", "await send(/* ... */);"),
        ("a.c", "audit(user, order);", "audit(user, ...);"),
        ("a.go", "u := User{Name: n}", "u := &User{...}"),
        ("a.java", 'log.info("could not save the order to disk");', 'log.warn("could not ...");'),
        ("a.md", "Its easy to set up on any machine.", "It's easy to set up ..."),
    ],
)
def test_dots_that_stand_for_code_are_found(path, old, new):
    assert elides(path, f"{old}\n", f"{new}\n")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "x: tuple[int, int, int, int]", "x: tuple[int, ...]"),
        ("a.py", "def f():\n    pass", "def f():\n    ..."),
        ("a.py", 'print("Saving")', 'print("Saving...")'),
        ("a.py", 'print("saving (...) now")', 'print("Saving (...) now")'),
        ("a.py", "save(order)", "# Some methods need the id.\nsave(order.id)"),
        ("a.js", "f.apply(null, args);", "f(...args);"),
        ("a.js", "x = Object.assign({}, a, b, c);", "x = { ...a, ...b, ...c };"),
        ("a.go", "for _, x := range b { a = append(a, x) }", "a = append(a, b...)"),
        ("a.go", "a := [2]int{1, 2}", "a := [...]int{1, 2}"),
        ("a.java", "void f(String[] names) {}", "void f(String... names) {}"),
        ("a.cpp", "try {} catch (const E& e) {}", "try {} catch (...) {}"),
        ("a.c", "void say(const char *f);", "void say(const char *f, ...);"),
        ("a.robot", "Log  a  b  c", "Log  a\n...  b  c"),
        ("a.robot", "| | Log | a | b", "| | Log | a\n| | ... | b"),
        ("a.md", "Wait.", "Wait..."),
    ],
)
def test_dots_that_are_code_or_text_are_left_alone(path, old, new):
    assert not elides(path, f"{old}\n", f"{new}\n")
