"""A rename follows its scope. In each source, `N` marks the uses of `n` that must change."""

import re

import pytest

from models.revise.reviser import Reviser
from tests.models.revise.marked import posted, request_for

SCOPES = {
    "a.c": (
        "int n;\nint f(struct s *p) {\n»  int N = p->n; /* n */\n  { int n = 2; g(n); }\n  return "
        "N;\n}\nint h(void) { return n; }\n"
    ),
    "parameter.c": (
        "int g(int n);\n»int f(char *N) {\n  return N[0];\n}\nint h(int n) { return n; }\n"
    ),
    "field.c": "struct s {\n»  int N;\n};\nint f(struct s *p, int n) { return p->N + n; }\n",
    "macro.c": "»int N = 1;\n#define TWICE (N + N)\nint f(void) { return N; }\n",
    "a.cpp": "int f(V &v) {\n»  for (auto N : v) use(N);\n  for (auto n : v) use(n);\n}\n",
    "member.cpp": (
        "class A {\n»  int N;\n  int g(int n) { return this->N + n; }\n};\nint A::f() { return N; "
        "}\n"
    ),
    "A.cs": 'class A {\n  int n;\n  void F() {\n»    var N = this.n;\n    G(n: N, $"{N}");\n  }\n  '
    "int H() { return n; }\n}\n",
    "a.go": (
        "package a\nfunc f() int {\n»\tN := 1\n\tif ok {\n\t\tn := N + 1\n\t\tg(n)\n\t}\n\treturn "
        "T{n: N}.n\n}\nfunc g(n int) {}\n"
    ),
    "function.go": "package a\n»func N() {}\nfunc g(t T) { N(); t.n() }\n",
    "A.java": (
        "class A {\n  int n;\n  /** @param N the size */\n»  A(int N) { this.n = N + n(); }\n  "
        "int f() { return n; }\n}\n"
    ),
    "Field.java": (
        "class A {\n»  private int N;\n  A(int n) { this.N = n; }\n  boolean eq(A o, B b) { "
        "return N == o.N + b.n; }\n}\nclass B { int n; int f() { return n; } }\n"
    ),
    "Method.java": (
        "class A {\n»  int N() { return 1; }\n  int f(List l) { int n = N(); return n + l.n() + "
        "this.N(); }\n}\n"
    ),
    "Use.java": "class A {\n  void f() {\n    int N = 1;\n»    g(N);\n  }\n  void g(int n) {}\n}\n",
    "a.js": (
        "function f(o) {\n»  let N = o.n;\n  o.map(n => n + 1);\n  return [`${N}`, 'n', {n: N}, "
        "() => N];\n}\nlet n;\n"
    ),
    "hoisted.js": "function f() {\n»  if (a) { var N = 1; }\n  return N;\n}\nn();\n",
    "a.ts": "class A {\n»  private N: number = 0;\n  f(n: number) { return this.N + n; }\n}\n",
    "a.tsx": "function A() {\n»  const [N, set] = use();\n  return <b n={N}>n</b>;\n}\n",
    "a.php": (
        "<?php\nfunction f() {\n»  $N = $this->n;\n  $g = function () use ($N) { return $N; };\n"
        '  return "$N" . n();\n}\nfunction h($n) { return $n; }\n'
    ),
    "member.php": "<?php\nclass A {\n»  private $N;\n  function f($n) { $this->N = $n; }\n}\n",
    "a.py": (
        "def f(xs):\n»    N = 0\n    g(n=N, k=[n for n in xs], s=f'{N} n')\n    def h(n=N):\n     "
        "   return n\n    return lambda: N\n"
    ),
    "global.py": (
        "»N = 0\ndef f():\n    global N\n    N = 1\ndef g():\n    n = 2\n    return n\nprint(N)\n"
    ),
    "keyword.py": "»def f(N):\n    return N\nf(N=1)\ng(n=2)\n",
    "attribute.py": (
        "class A:\n    def __init__(self, n):\n»        self.N = 0\n    def f(self):\n        "
        "return self.N\nclass B:\n    def f(self):\n        self.n = 1\n"
    ),
    "method.py": (
        "class A:\n»    def N(self):\n        return n\n    def f(self):\n        return "
        "self.N()\nA().N()\n"
    ),
    "a.rb": 'def f(xs)\n»  N = 0\n  xs.each { |x| N += x.n }\n  xs.map { |n| n }\n  "#{N}"\nend\n'
    "def g(n)\n  n\nend\n",
    "a.rs": "fn f(s: S) -> u8 {\n»    let mut N = s.n;\n    { let n = N + 1; g(n); }\n    "
    'println!("{N} {}", N);\n    N\n}\nfn g(n: u8) {}\n',
    "a.kt": "fun f(s: S): Int {\n»    val N = s.n // n\n    return N\n}\n",
    "fragment.java": "»    int N = 0;\n    if (a) {\n      use(N, b.n);\n",
}
TAKEN = {
    "a.py": "def f(count):\n»    n = 0\n    return n + count\n",
    "outer.py": "count = 1\ndef f():\n»    n = 0\n    return n + count\n",
    "inner.js": "function f() {\n»  let n = 0;\n  return xs.map(count => count + n);\n}\n",
    "A.java": "class A {\n  int count;\n»  void f(int n) { count = n; }\n}\n",
    "Field.java": "class A {\n»  int n;\n  void f(int count) { n = count; }\n}\n",
    "member.py": "class A:\n    def f(self):\n»        self.n = 1\n        self.count = 2\n",
    "a.kt": "fun f(count: Int) {\n»    val n = count\n}\n",
}


@pytest.mark.parametrize("path", SCOPES)
def test_every_use_in_scope_is_renamed_and_no_other(path):
    source, expected = (re.sub(r"\bN\b", name, SCOPES[path]) for name in ("n", "count"))
    assert posted(path, source, "rename `n` to `count`") == expected.replace("»", "")


@pytest.mark.parametrize("path", TAKEN)
@pytest.mark.parametrize("comment", ["rename `n` to `count`", "`n` should be called count"])
def test_a_rename_never_captures_another_name(path, comment):
    assert posted(path, TAKEN[path], comment) is None


def test_a_refused_rename_says_why():
    proposal = Reviser().propose(request_for("a.py", TAKEN["a.py"], "rename `n` to `count`"))
    assert (proposal.revised, proposal.reason) == (
        None,
        "the name is not on these lines, cannot be changed safely, or the new one is taken",
    )


def test_a_name_that_is_used_only_elsewhere_is_free():
    source = "def f():\n»    n = 0\n    return n + a.count\ndef g(count):\n    return count\n"
    expected = (
        "def f():\n    count = 0\n    return count + a.count\ndef g(count):\n    return count\n"
    )
    assert posted("a.py", source, "rename `n` to `count`") == expected


def test_a_shorthand_property_keeps_its_key():
    revised = posted("a.js", "»const n = 1;\nsend({ n });\n", "rename `n` to `count`")
    assert revised == "const count = 1;\nsend({ n: count });\n"


def test_using_another_variable_is_no_rename():
    source = "def f(n, count):\n    g(n)\n»    return n\n"
    revised = posted("a.py", source, "use `count` instead of `n`")
    assert revised == "def f(n, count):\n    g(n)\n    return count\n"


def test_mending_a_typo_in_a_name_mends_its_uses():
    revised = posted("a.py", "»def recieve_all():\n    pass\nrecieve_all()\n", "typo: recieve")
    assert revised == "def receive_all():\n    pass\nreceive_all()\n"


def test_uses_far_from_the_comment_are_renamed():
    gap = "f()\n" * 500
    assert posted("a.py", f"»n = 1\n{gap}g(n)\n", "n -> count") == f"count = 1\n{gap}g(count)\n"
