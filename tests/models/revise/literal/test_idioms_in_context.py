"""Idioms that take code from the comment, or from the lines around."""

import pytest

from models.revise.checks import fault_in
from tests.models.revise.marked import posted

IN_CONTEXT = [
    (
        "a.py",
        "»def f(a=[]):\n    return a\n",
        "avoid mutable default arguments",
        "def f(a=None):\n    if a is None:\n        a = []\n    return a\n",
    ),
    (
        "a.py",
        "def f(x):\n    if x:\n        return 1\n»    else:\n        return 2\n",
        "no need for else after return",
        "def f(x):\n    if x:\n        return 1\n    return 2\n",
    ),
    (
        "a.go",
        "func f() error {\n\tif err != nil {\n\t\treturn err\n»\t} else {\n\t\tg()\n\t}\n\treturn "
        "nil\n}\n",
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
        "»func f(a int) {\n}\n",
        "take `ctx context.Context` as the first argument",
        "func f(ctx context.Context, a int) {\n}\n",
    ),
    (
        "a.go",
        "func f(ctx context.Context) {\n»\tg(context.Background(), 1)\n}\n",
        "use ctx",
        "func f(ctx context.Context) {\n\tg(ctx, 1)\n}\n",
    ),
    (
        "a.go",
        'type A struct {\n»\tName string `json:"name"`\n}\n',
        "add omitempty",
        'type A struct {\n\tName string `json:"name,omitempty"`\n}\n',
    ),
    (
        "a.go",
        "func f() {\n»\tvar n int = 0\n}\n",
        "no need to initialize to 0",
        "func f() {\n\tvar n int\n}\n",
    ),
    (
        "a.js",
        "»const ok = x > 1 ? true : false;\nf()\n",
        "ternary is redundant",
        "const ok = x > 1;\nf()\n",
    ),
    ("a.ts", "»const x = y as any;\nf()\n", "Can we avoid the cast?", "const x = y;\nf()\n"),
    (
        "a.ts",
        "»const x = y!.z;\nf()\n",
        "avoid non-null assertion, use `?.`",
        "const x = y?.z;\nf()\n",
    ),
    (
        "a.ts",
        '»const x: string = "a";\nf()\n',
        "type annotation is unnecessary",
        'const x = "a";\nf()\n',
    ),
    (
        "a.ts",
        "»function f(x: number) {\n}\n",
        "add return type `void`",
        "function f(x: number): void {\n}\n",
    ),
    (
        "a.ts",
        "async function f() {\n»  return await g();\n}\n",
        "redundant await",
        "async function f() {\n  return g();\n}\n",
    ),
    (
        "a.rs",
        "»#[derive(Debug)]\nstruct A;\n",
        "also derive `Clone`",
        "#[derive(Debug, Clone)]\nstruct A;\n",
    ),
    (
        "a.rs",
        "»#[derive(Debug, Clone)]\nstruct A;\n",
        "Does it need Clone?",
        "#[derive(Debug)]\nstruct A;\n",
    ),
    (
        "a.rs",
        "fn f() {\n»    let x = a.unwrap();\n}\n",
        'use `expect("no config")`',
        'fn f() {\n    let x = a.expect("no config");\n}\n',
    ),
    (
        "a.cpp",
        "class A {\n»  virtual void f();\n};\n",
        "override instead of virtual",
        "class A {\n  void f() override;\n};\n",
    ),
    (
        "a.php",
        "<?php\n»public function f($x) {}\n",
        "add the `int` type hint",
        "<?php\npublic function f(int $x) {}\n",
    ),
    (
        "a.py",
        "»def f(x: int):\n    pass\n",
        "missing return type: `-> str`",
        "def f(x: int) -> str:\n    pass\n",
    ),
    (
        "a.py",
        "class A:\n»    def f(self):\n        return 1\n",
        "could be a `@staticmethod`",
        "class A:\n    @staticmethod\n    def f():\n        return 1\n",
    ),
    (
        "a.py",
        "class A:\n»    def f(self):\n        return 1\n",
        "make this a property",
        "class A:\n    @property\n    def f(self):\n        return 1\n",
    ),
    (
        "a.py",
        "try:\n    f()\n»except Exception:\n    pass\n",
        "Too broad, catch `ValueError`",
        "try:\n    f()\nexcept ValueError:\n    pass\n",
    ),
    (
        "a.py",
        'try:\n    f()\nexcept E as e:\n»    raise X("a")\n',
        "add `from e`",
        'try:\n    f()\nexcept E as e:\n    raise X("a") from e\n',
    ),
    ("a.py", '»print("starting")\nx=1\n', "use `logger.info`", 'logger.info("starting")\nx=1\n'),
]


@pytest.mark.parametrize(("path", "marked", "comment", "expected"), IN_CONTEXT)
def test_it_is_posted(path, marked, comment, expected):
    assert posted(path, marked, comment) == expected


@pytest.mark.parametrize(
    ("path", "marked", "comment"),
    [
        ("a.py", "class A:\n»    def f(self):\n        return self.x\n", "make it a staticmethod"),
        ("a.go", "func f() {\n»\tg(context.TODO())\n}\n", "use ctx"),
        ("a.go", "»// returns it\nfunc Get() {}\n", "comment should start with the function name"),
    ],
)
def test_where_it_does_not_fit_nothing_is_posted(path, marked, comment):
    assert posted(path, marked, comment) is None


def test_a_block_keeps_its_head():
    source = "if x:\n    f()\nelse:\n    g()\n"
    assert "merge a block" in fault_in("a.py", source, source.replace("else:\n", ""))
    assert fault_in("a.py", source, "if x:\n    f()\n") is None
