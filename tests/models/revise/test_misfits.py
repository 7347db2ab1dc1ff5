"""Edits that parse, and that a maintainer would still call nonsense."""

import pytest

from models.revise.ranking.best import best_edit
from tests.models.revise.marked import posted, request_for

UNCLEAR, CLUMSY = "whether the comment means this text", "would not fit their sentence"
MORE = "asks for more than this edit does"


@pytest.mark.parametrize(
    ("path", "marked", "comment", "doubt"),
    [
        ("a.md", "»Stop it and wait.", "And", UNCLEAR),
        ("a.md", "»Pass --main-core to it.", "Main", UNCLEAR),
        ("A.java", "»go(!Texts.isEmpty(a));\nTexts.isNotEmpty(b);", "isNotEmpty", UNCLEAR),
        ("a.py", "»# It is hand-made.", "hands", UNCLEAR),
        ("a.c", "void f() {\n»  char name[8];\n  go(name);\n}", "call it `MAX_NAME`", UNCLEAR),
        ("A.java", "class A {\n»  static int log = 1;\n}", "use capitals", UNCLEAR),
        ("a.c", "void f(int a,\n»       int b,\n       int c);", "not needed", UNCLEAR),
        ("a.yml", "steps:\n»  - name: Build\n    run: make", "remove this", UNCLEAR),
        ("a.py", "»# max_size  The most that fits.", "remove `max_size`", UNCLEAR),
        ("a.sh", "»rm '$top/lib/a'", "remove `$top`", UNCLEAR),
        ("a.md", "»Measure the size of the box.", 'Just say "Width of the box"', UNCLEAR),
        ("a.c", "void f() {\n»  panic(1);\n}", "`panic` -> `warn() + stop`", UNCLEAR),
        ("a.groovy", "»go(a.equals(b))", "use `==` instead of `equals`", UNCLEAR),
        ("a.c", "void f() {\n»  go(a->top_end->end);\n}", "top->end", UNCLEAR),
        ("a.py", "»mylist = 1\ngo(mylist)", "rename to lowerCamelCase", UNCLEAR),
        ("a.robot", "»| a | b", "missing pipe at the end", UNCLEAR),
        ("a.py", "»go()\nstop()", "You can remove lines 1-2.", "more than this edit"),
        ("a.rst", "+-----+\n»| one |\n+-----+", "s/one/three/", "no longer line up"),
        ("a.md", "»Use a YAML alias here.", 'Drop "YAML"', CLUMSY),
        ("a.py", "»x = 1\ny = 2", "Remove this line and add a test.", MORE),
        ("a.py", "»# It retuns one.", "returns\n\nAdd an example as well.", MORE),
    ],
)
def test_it_is_held_back_with_its_reason(path, marked, comment, doubt):
    edit = best_edit(request_for(path, marked + "\n", comment))
    assert doubt in edit.explanation[-1]
    assert posted(path, marked + "\n", comment) is None


@pytest.mark.parametrize(
    ("path", "marked", "comment", "expected"),
    [
        (
            "a.c",
            "void f() {\n  go();\n»  return;\n}",
            "`return` is not needed",
            "void f() {\n  go();\n}",
        ),
        ("A.java", "/**\n * Go.\n» * @since 2\n */", "no need for `@since`", "/**\n * Go.\n */"),
        ("a.py", "go()\n»# A generated note.", "remove this generated comment", "go()"),
        ("a.py", "»# Note that it is slow.", 'remove "Note that"', "# It is slow."),
        ("a.py", '»kind = "Fan.v1_0_0.Fan"', "1_2_0", 'kind = "Fan.v1_2_0.Fan"'),
        (
            "a.md",
            "»Count the pages of it.",
            "Count the free pages ...",
            "Count the free pages of it.",
        ),
        ("A.java", "»go();;", "double semicolon", "go();"),
        (
            "A.java",
            "»ArrayList<A> list = new ArrayList<>();",
            "change to List",
            "List<A> list = new ArrayList<>();",
        ),
        (
            "A.java",
            "»if (a != null && ok(a)) go();",
            "the null check is redundant",
            "if (ok(a)) go();",
        ),
        ("A.java", "»void f() throws E {\n}", "This is never thrown.", "void f() {\n}"),
        (
            "A.java",
            "»public A(int a) {\n}",
            "The constructor can be private.",
            "private A(int a) {\n}",
        ),
        ("A.java", "»public void f() {\n}", "change to package-private access", "void f() {\n}"),
        ("A.java", "class A {\n»  private void f() {}\n}", "unused private method", "class A {\n}"),
        ("a.py", "»# Copyright 2020-2022 Acme", "2024", "# Copyright 2020-2024 Acme"),
        ("A.java", "»return false;", "Shouldn't we return true?", "return true;"),
    ],
)
def test_the_edit_is_the_whole_of_what_is_meant(path, marked, comment, expected):
    assert best_edit(request_for(path, marked + "\n", comment)).revised == expected + "\n"


def test_a_modifier_that_is_only_talked_about_waits_for_a_command():
    marked = "class A {\n»  static void f() {}\n}\n"
    comment = "I wonder about static here."
    assert posted("A.java", marked, comment) is None
    assert (
        best_edit(request_for("A.java", marked, comment)).revised == "class A {\n  void f() {}\n}\n"
    )
