"""Comments that only look spelled out, and terse ones whose meaning the code has to settle."""

import pytest

from tests.models.revise.marked import line_after, posted


@pytest.mark.parametrize(
    ("path", "line", "comment"),
    [
        ("A.java", "token.close();", "shouldn't we set token to null now?"),
        ("a.md", "The user is here.", "this is unclear, users"),
        ("a.js", "var regex;", "The regex needs to be updated to look for data-x as well"),
        ("a.go", "Add(parent Plan)", "replace a parent with another one."),
        ("a.py", "x = old()", "Remove this if nothing calls it."),
        ("a.py", "x = old()", "Do we need this?"),
        ("a.py", "n = f()", "Rename to `count` or `total`"),
        ("a.py", "n = f()", "rename to fooXXX"),
        ("a.py", "n = f()", "This change is not needed"),
        ("a.py", "n = f()", "`n` should be documented"),
        ("a.py", "n = f()", "Please rename to clarify."),
        ("a.py", "n = 0", "+1"),
        ("a.py", "f(a, b)", "Rename `a` to `c` and remove `d`"),
        ("a.py", "f(a, b, c)", "remove `b`"),
        ("a.c", "limit = 100;", "Missing: `other_limit = 100;`"),
        ("A.java", "total = sum(items);", "`return sum(items);`"),
        ("a.php", "// or NULL to check", "What about `$voter->has('x')` instead of `NULL`?"),
    ],
)
def test_it_is_not_posted(path, line, comment):
    assert line_after(path, line, comment) is None


@pytest.mark.parametrize(
    ("path", "line", "comment", "expected"),
    [
        ("a.go", 'e := New(err, "")', "change `New` to `Newf(path)`", "e := Newf(path)"),
        ("A.java", 'log.info("up");', "debug", 'log.debug("up");'),
        ("A.java", 'log.info("up " + xs);', "This should be configurable", None),
        ("a.sh", "echo $name", 'quote it: `"$name"`', 'echo "$name"'),
        ("a.py", 'raise Exception("x")', "Raise `KeyError` instead", 'raise KeyError("x")'),
        ("a.py", "raise Exception(x)", "KeyError would be more accurate", "raise KeyError(x)"),
        ("a.go", "func Parse(v string) {}", "Can be `parse()`", "func parse(v string) {}"),
        ("a.py", "x = json_to_item(a)", "`json_to_items`, not `to_item`", "x = json_to_items(a)"),
        ("a.md", "The user who's file it is.", "whose", "The user whose file it is."),
        ("a.md", "More then one.", "nit: than", "More than one."),
        ("a.py", "n = 1  # it return one", "returns", "n = 1  # it returns one"),
        ("a.md", "This is a example.", "an example", "This is an example."),
        ("a.go", "// returns it", "should start with a capital letter", "// Returns it"),
        ("a.md", "Use javascript here.", "Capitalize JavaScript", "Use JavaScript here."),
        ("a.py", "# Copyright 2019 Acme", "it's 2020 now :)", "# Copyright 2020 Acme"),
        ("a.py", "# (c) 2015-2019 Acme", "2020", "# (c) 2015-2020 Acme"),
        ("a.py", "size = 1024", "should be 2048", "size = 2048"),
        ("a.py", "x = f(a,b)", "E231 missing whitespace after ','", "x = f(a, b)"),
        ("a.c", "char* p;", "nit: `char *p`", "char *p;"),
        ("a.js", 'let a = "x";', "Strings must use singlequote", "let a = 'x';"),
        ("a.py", "if x == None: pass", "is None", "if x is None: pass"),
        ("a.py", "def f(a=[]): pass", "mutable default argument", None),
        ("a.md", "Thank you.", "thanks", None),
        ("A.java", "int timeout = 5;", "timeout should be a long", "long timeout = 5;"),
        ("a.go", "var timeout int = 5", "`timeout` should be an int64", "var timeout int64 = 5"),
        ("A.java", "String name;", "name should be final", "final String name;"),
        ("a.js", "let a = 1", "missing semi", "let a = 1;"),
        ("a.go", "func ById(id int) {}", "`ID`, not `Id`", "func ByID(id int) {}"),
        ("a.py", "tmp = f()", "give this a clearer name, like `path`", "path = f()"),
        ("a.py", "x = max(a)", "why `max` and not `min`?", "x = min(a)"),
        ("a.py", "p = os.path.join(a, b)", "use pathlib", None),
        ("a.c", 'sprintf(p, "%d", n);', "use snprintf", None),
        ("a.md", "They both are here.", "both are -> are both (minor)", "They are both here."),
        (
            "a.md",
            "Bound in the a registry.",
            '"in the a" should be "in a."',
            "Bound in a registry.",
        ),
    ],
)
def test_the_edit_is_the_one_that_was_meant(path, line, comment, expected):
    assert line_after(path, line, comment, commanded=bool(expected)) == expected


BRANCHES = "if (a) {\n    f();\n}\n»else {\n    g();\n}\n"


def test_a_remark_on_layout_changes_only_the_layout():
    expected = "if (a) {\n    f();\n} else {\n    g();\n}\n"
    assert posted("a.c", BRANCHES, "Style nit: `} else {` on one line.", commanded=True) == expected


@pytest.mark.parametrize(("ending", "offered"), [("f();", False), ("return;", True)])
def test_an_else_is_unwrapped_only_after_a_jump(ending, offered):
    revised = posted("a.c", BRANCHES.replace("f();", ending), "No need for else.")
    assert revised == (f"if (a) {{\n    {ending}\n}}\ng();\n" if offered else None)


def test_a_final_newline_is_beyond_a_suggestion():
    assert posted("a.c", "int a;\n»    ", "Add a newline at the end of the file.") is None
