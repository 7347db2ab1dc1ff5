"""A reviewer names an idiom, and leaves the code to the author."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.revise.marked import line_after, posted

NAMED = [
    ("a.py", 'msg = "Hello {}".format(name)', "use an f-string", 'msg = f"Hello {name}"'),
    ("a.py", 'msg = "Got %s of %s" % (a, b)', "f-string please", 'msg = f"Got {a} of {b}"'),
    ("a.py", 'print(f"done")', "no need for an f-string here", 'print("done")'),
    ("a.py", "if len(items) > 0: pass", "empty lists are falsy, no need for len", "if items: pass"),
    ("a.py", "if not x in y: pass", "use `not in`", "if x not in y: pass"),
    ("a.py", "if type(x) == str: pass", "use isinstance", "if isinstance(x, str): pass"),
    ("a.py", "x = dict()", "use a literal", "x = {}"),
    ("a.py", 'm = "Hi " + name + "!"', "f-string?", 'm = f"Hi {name}!"'),
    (
        "a.py",
        'm = "{} of {total:.2f}".format(a, total=b)',
        "use an f-string",
        'm = f"{a} of {b:.2f}"',
    ),
    ("a.py", 'm = "{%s} 100%%" % a', "use an f-string", 'm = f"{{{a}}} 100%"'),
    ("a.py", 'm = "at %s" % d["k"]', "use an f-string", "m = f'at {d[\"k\"]}'"),
    ("a.py", "if type(x) != str: pass", "use isinstance", "if not isinstance(x, str): pass"),
    ("a.js", 'const m = "Hi " + name + "!";', "use a template literal", "const m = `Hi ${name}!`;"),
    ("a.js", "if (a && a.b) {}", "optional chaining?", "if (a?.b) {}"),
    ("a.js", "const v = a || 0;", "use nullish coalescing", "const v = a ?? 0;"),
    ("a.js", "if (xs.indexOf(x) !== -1) {}", "use includes", "if (xs.includes(x)) {}"),
    ("a.js", "f({ name: name });", "use shorthand", "f({ name });"),
    (
        "a.js",
        "xs.map(function (x) { return x; });",
        "arrow function",
        "xs.map((x) => { return x; });",
    ),
    ("a.js", "if (a == b) {}", "use strict equality", "if (a === b) {}"),
    ("a.js", "done && done(x);", "optional chaining", "done?.(x);"),
    (
        "a.go",
        'return fmt.Errorf("open: %v", err)',
        "wrap the error",
        'return fmt.Errorf("open: %w", err)',
    ),
    ("a.go", 'return fmt.Errorf("no input")', "errors.New", 'return errors.New("no input")'),
    (
        "a.go",
        'return errors.New("No input")',
        "error strings should not be capitalized",
        'return errors.New("no input")',
    ),
    ("a.go", "if err == io.EOF {}", "use errors.Is", "if errors.Is(err, io.EOF) {}"),
    ("a.go", "d := time.Now().Sub(t)", "time.Since", "d := time.Since(t)"),
    (
        "a.go",
        's = strings.Replace(s, "a", "b", -1)',
        "ReplaceAll",
        's = strings.ReplaceAll(s, "a", "b")',
    ),
    ("a.cpp", "int y = (int)x;", "use static_cast", "int y = static_cast<int>(x);"),
    ("a.rs", "fn f() { if v.len() == 0 {} }", "is_empty", "fn f() { if v.is_empty() {} }"),
    ("A.java", "if (xs.size() > 0) {}", "use isEmpty", "if (!xs.isEmpty()) {}"),
    ("A.java", 'if (name != "a") {}', "use equals", 'if (!name.equals("a")) {}'),
    ("A.java", "assertTrue(x != null);", "assertNotNull", "assertNotNull(x);"),
    ("a.cpp", "x = (int)y;", "no C-style casts please", "x = static_cast<int>(y);"),
    ("a.py", 'log.info("got %s" % x)', "use lazy formatting", 'log.info("got %s", x)'),
    ("A.java", "a = new Box<String>();", "use the diamond operator", "a = new Box<>();"),
]
IN_CONTEXT = [
    (
        "a.py",
        "def f(x):\n    if x:\n        return 1\n»    else:\n        return 2\n",
        "no need for else after return",
        "def f(x):\n    if x:\n        return 1\n    return 2\n",
    ),
    (
        "a.go",
        "func f() error {\n\tif err != nil {\n\t\treturn err\n»\t} else "
        "{\n\t\tg()\n\t}\n\treturn nil\n}\n",
        "drop the else",
        "func f() error {\n\tif err != nil {\n\t\treturn err\n\t}\n\tg()\n\treturn nil\n}\n",
    ),
    (
        "a.py",
        "»r = requests.get(url)\nx=1\n",
        "add `timeout=10`",
        "r = requests.get(url, timeout=10)\nx=1\n",
    ),
    (
        "a.py",
        "»f = open(path)\nx=1\n",
        'Please pass `encoding="utf-8"`',
        'f = open(path, encoding="utf-8")\nx=1\n',
    ),
    (
        "a.go",
        'type A struct {\n»\tName string `json:"name"`\n}\n',
        "add omitempty",
        'type A struct {\n\tName string `json:"name,omitempty"`\n}\n',
    ),
    (
        "a.ts",
        "async function f() {\n»  return await g();\n}\n",
        "redundant await",
        "async function f() {\n  return g();\n}\n",
    ),
]


@pytest.mark.parametrize(("path", "line", "comment", "expected"), NAMED)
def test_a_named_idiom_is_posted(path, line, comment, expected):
    assert line_after(path, line, comment) == expected


@pytest.mark.parametrize(("path", "marked", "comment", "expected"), IN_CONTEXT)
def test_an_edit_that_needs_the_lines_around_it(path, marked, comment, expected):
    assert posted(path, marked, comment) == expected


@pytest.mark.parametrize(
    ("path", "line", "comment"),
    [
        ("a.py", 'log.info("at {}".format(x))', "Don't use an f-string here"),
        ("a.py", 'm = "at {}".format(x)', "f-strings are not supported on 3.5"),
        ("a.py", 'm = "at {}".format(*xs)', "use an f-string"),
        ("a.py", 'm = "at {}".format(x, y)', "use an f-string"),
        ("a.py", 'm = "at %05d" % x', "use an f-string"),
        ("a.py", 'm = f"at {x}"', "no need for an f-string"),
        ("a.py", 'd["a"] = 1', "use `.get`"),
        ("a.py", "n = len(xs)", "empty lists are falsy"),
        ("a.py", "x = 1  # type(x) == int", "use isinstance"),
        ("a.js", 'm = a + b + " items";', "use a template literal"),
        ("a.js", "f(function () { return this.x; });", "use an arrow function"),
        ("a.js", "v = a || b && c;", "use nullish coalescing"),
        ("a.go", "var x interface{}", "Is there any reason for this?"),
        ("a.go", "\tmu.Lock()", "Prefer defer here."),
        ("a.rs", "let b = a.clone();", "we need to clone here"),
        (
            "A.java",
            "if (a == b || c.getMail().equals(d)) {}",
            "no parens around `c.getMail().equals(d)`",
        ),
        ("a.md", "x = dict()", "use a literal"),
    ],
)
def test_it_is_not_asked_for_or_would_change_the_meaning(path, line, comment):
    assert line_after(path, line, comment) is None


@pytest.mark.parametrize(
    "comment",
    [
        "use an f-string if we drop 3.5",
        "use an f-string or a template",
        "Why did you pick an f-string above?",
    ],
)
def test_with_a_doubt_it_is_not_posted(comment):
    assert line_after("a.py", 'm = "at {}".format(x)', comment) is None


_TEXTS = st.text("ab {}%:'\\é", max_size=5)


@given(_TEXTS, _TEXTS, st.sampled_from(["format", "percent", "plus"]))
def test_an_f_string_has_the_value_of_what_it_replaces(before, after, style):
    def quoted(text):
        return '"' + text.replace("\\", "\\\\") + '"'

    def doubled(text, marks):
        return "".join(2 * c if c in marks else c for c in text)

    old = {
        "format": quoted(doubled(before, "{}") + "{}" + doubled(after, "{}")) + ".format(x)",
        "percent": quoted(doubled(before, "%") + "%s" + doubled(after, "%")) + " % x",
        "plus": f"{quoted(before)} + x + {quoted(after)}",
    }[style]
    new = line_after("a.py", old, "use an f-string")
    assert isinstance(ast.parse(new, mode="eval").body, ast.JoinedStr)
    assert eval(new, {"x": "X"}) == f"{before}X{after}"
