"""Edits that a comment spells out are posted, and exactly right, in any kind of file."""

import pytest

from tests.models.revise.marked import line_after, posted

SUBSTITUTIONS = [
    ("a.cpp", "v.push_back(x);", "use `emplace_back` instead of `push_back`", "v.emplace_back(x);"),
    ("a.cpp", "f(NULL, NULL);", "NULL -> nullptr", "f(nullptr, nullptr);"),
    ("a.js", "if (a == b) go();", "use `===` instead of `==`", "if (a === b) go();"),
    ("a.js", "if (a == b) go();", "Use === here", "if (a === b) go();"),
    ("a.js", "var a = 1;", "use `let` instead of `var`", "let a = 1;"),
    ("a.js", "let a = 1;", "use const", "const a = 1;"),
    ("a.c", "int ok = i < n;", "should be `<=`", "int ok = i <= n;"),
    ("a.c", "int ok = i < n;", "`<` should be `<=`", "int ok = i <= n;"),
    ("a.c", "int ok = a && b;", "s/&&/||/", "int ok = a || b;"),
    ("a.py", "sleep(30)", "30 -> 60", "sleep(60)"),
    ("a.py", "timeout = 30", "`timeout` should be 60", "timeout = 60"),
    ("a.py", "get(url, timeout=30)", "set timeout to 2.5", "get(url, timeout=2.5)"),
    ("a.py", "debug = True", "This should be `False`", "debug = False"),
    ("a.py", "log.info('a')", "use `debug` instead of `info`", "log.debug('a')"),
    ("a.py", "log.info('a')", "This should be debug", "log.debug('a')"),
    ("a.py", "x = d.keys()", "use `items()` rather than `keys()`", "x = d.items()"),
    ("a.py", "x = f(a)", "Use `g()` instead of `f()`", "x = g(a)"),
    ("a.py", "mode = 'read'", '"read" -> "write"', "mode = 'write'"),
    ("a.py", "größe = f(1)", "rename `größe` to `höhe`", "höhe = f(1)"),
    (
        "A.java",
        "List<A> a = new LinkedList<>();",
        "Use ArrayList instead of LinkedList.",
        "List<A> a = new ArrayList<>();",
    ),
    (
        "A.java",
        "ArrayList<A> a = new ArrayList<>();",
        "use `List` instead of `ArrayList`",
        "List<A> a = new ArrayList<>();",
    ),
    ("A.java", "int total = 0;", "int -> long", "long total = 0;"),
    ("a.go", 'var ok = errors.New("Failed")', "s/Failed/failed/", 'var ok = errors.New("failed")'),
    ("a.rb", "list.collect { |x| x }", "Prefer `map` to `collect`", "list.map { |x| x }"),
    ("a.rs", "let a = b.unwrap();", "replace `.unwrap()` with `?`", "let a = b?;"),
    ("a.php", "$a = sizeof($b);", "use count() instead of sizeof()", "$a = count($b);"),
    ("README.md", "Install it with pip.", "s/pip/uv/", "Install it with uv."),
    ("README.md", "It can be ran twice.", "can be ran -> can be run", "It can be run twice."),
    ("README.md", "See the github page.", '"github" should be "GitHub"', "See the GitHub page."),
    (
        "README.md",
        "By default logs are kept.",
        "By default logs --> By default, logs",
        "By default, logs are kept.",
    ),
    (
        "README.md",
        "Go to http://a.org now",
        "`http://a.org` -> `https://a.org`",
        "Go to https://a.org now",
    ),
    ("README.md", "Its a 🐍 café.", "Its -> It's", "It's a 🐍 café."),
    ("ci.yml", "  python-version: 3.9", "change 3.9 to 3.12", "  python-version: 3.12"),
    (
        "ci.yml",
        "  runs-on: ubuntu-20.04",
        "use `ubuntu-latest` instead of `ubuntu-20.04`",
        "  runs-on: ubuntu-latest",
    ),
    ("Makefile", "\tgcc -O2 main.c", "s/-O2/-O3/", "\tgcc -O3 main.c"),
    ("Dockerfile", "ADD . /app", "Use COPY instead of ADD", "COPY . /app"),
    ("run.sh", "cp a /usr/bin/a", "s|/usr/bin|/opt|", "cp a /opt/a"),
    ("run.sh", "cp a /usr/bin/a", r"s/\/usr\/bin/\/opt/", "cp a /opt/a"),
    ("a.css", "  color: red;", "red -> blue", "  color: blue;"),
    (
        "a.sql",
        "SELECT a FROM t LEFT JOIN u",
        "use `INNER JOIN` instead of `LEFT JOIN`",
        "SELECT a FROM t INNER JOIN u",
    ),
    ("a.kt", "var size = 1", "var -> val", "val size = 1"),
    ("a.py", "f(old, stale)", "Rename `old` to `new` and `stale` to `fresh`", "f(new, fresh)"),
    ("a.py", "f(old, stale)", "- old -> new\n- stale -> fresh", "f(new, fresh)"),
    ("a.py", "userName = 1", "use snake_case", "user_name = 1"),
]
TYPOS = [
    ("a.py", "# We recieve the data", "typo: recieve", "# We receive the data"),
    ("a.py", "# We recieve the data", "typo: receive", "# We receive the data"),
    ("a.py", "# We recieve the data", "Typo: `recieve` -> `receive`", "# We receive the data"),
    ("a.py", "# We recieve the data", "typo", "# We receive the data"),
    ("a.py", "# We recieve the data", 'Typo in "recieve"', "# We receive the data"),
    ("a.py", "# We recieve the data", "`recieve` is misspelled", "# We receive the data"),
    ("a.py", "# We recieve the data", 'typo, should be "receive"', "# We receive the data"),
    ("a.py", "# We recieve the data", "*receive", "# We receive the data"),
    ("a.py", "# We recieve the data", "Did you mean `receive`?", "# We receive the data"),
    ("a.py", "# Recieve the data", "s/recieve/receive/", "# Receive the data"),
    ("a.js", "function recieveData() {}", "typo: recieve", "function receiveData() {}"),
    ("a.js", "const MAX_LENGHT = 3;", "spelling: length", "const MAX_LENGTH = 3;"),
    ("a.js", "function recieveAllData() {}", "*receive", "function receiveAllData() {}"),
    ("a.py", "max_retry_treshold = 3", "typo: threshold", "max_retry_threshold = 3"),
    ("a.md", "It occured in a seperate run.", "typo: seperate", "It occured in a separate run."),
    (
        "a.md",
        "It occured in a seperate run.",
        "typos: occured, seperate",
        "It occurred in a separate run.",
    ),
    ("a.md", "Read teh manual.", "typo: teh", "Read the manual."),
    ("a.md", "Read the the manual.", 'duplicate "the"', "Read the manual."),
]
MODIFIERS = [
    ("A.java", "private int size = 1;", "make this final", "private final int size = 1;"),
    (
        "A.java",
        "private final int size = 1;",
        "can be static",
        "private static final int size = 1;",
    ),
    (
        "A.java",
        "int size = 1;",
        "Should be `private static final`",
        "private static final int size = 1;",
    ),
    ("A.java", "int size = 1;", "make it private and final", "private final int size = 1;"),
    ("A.java", "public void run() {}", "Could this method be private?", "private void run() {}"),
    ("A.java", "public void run() {}", "package-private", "void run() {}"),
    ("A.java", "public void run() {}", "This doesn't need to be public", "void run() {}"),
    ("A.java", "@Inject Clock clock;", "private?", "@Inject private Clock clock;"),
    ("A.java", "public static void run() {}", "remove `static`", "public void run() {}"),
    ("A.java", "void run(int a, int b) {}", "make `b` final", "void run(int a, final int b) {}"),
    ("A.cs", "private List<int> items;", "Make this readonly", "private readonly List<int> items;"),
    ("A.cs", "public class A {}", "mark as sealed", "public sealed class A {}"),
    (
        "a.c",
        "int helper(void) { return 1; }",
        "make this static",
        "static int helper(void) { return 1; }",
    ),
    ("a.c", 'char *name = "a";', "make this const", 'const char *name = "a";'),
    (
        "a.cpp",
        "int size() { return n; }",
        "This method should be const",
        "int size() const { return n; }",
    ),
    ("a.cpp", "std::string s = f();", "add const", "const std::string s = f();"),
    ("a.cpp", "const int k = 3;", "could be constexpr", "constexpr int k = 3;"),
    ("a.js", "let size = 1;", "make this const", "const size = 1;"),
    ("a.js", "export function load() {}", "make this async", "export async function load() {}"),
    ("a.py", "def load(): pass", "make this async", "async def load(): pass"),
    ("a.rs", "fn load() {}", "make this public", "pub fn load() {}"),
    ("a.rs", "pub(crate) fn load() {}", "make this private", "fn load() {}"),
    ("a.rs", "let mut size = 1;", "remove `mut`", "let size = 1;"),
    ("a.go", "var size = 1", "make this a const", "const size = 1"),
    ("a.kt", "fun load() {}", "make this private", "private fun load() {}"),
]
QUOTED = [
    ("a.c", "return a - b;", "should be `return a + b;`", "return a + b;"),
    ("a.c", "return a - b;", "This should be `a + b`", "return a + b;"),
    (
        "a.py",
        "ok = len(items) == 0",
        "replace `len(items) == 0` with `not items`",
        "ok = not items",
    ),
    ("a.py", "x = f(1)", "Replace this line with `y = g(2)`", "y = g(2)"),
    ("a.py", "x = f(1)", "Replace with:\n```python\ntotal = compute()\n```", "total = compute()"),
    ("a.py", "x = f(1)", "```python\r\nx = f(1, strict=True)\r\n```", "x = f(1, strict=True)"),
    ("a.py", "x = f(1)", "```diff\n-x = f(1)\n+x = f(2)\n```", "x = f(2)"),
    ("a.js", "a(); // b", "Change this to `a(1)`", "a(1); // b"),
    ("a.md", "Use `x`.", "Change this line to:\n````\nUse ```y```.\n````", "Use ```y```."),
]
TRIMS = [
    ("A.java", "this.size = f(1);", "remove `this.`", "size = f(1);"),
    ("a.py", "x = [a, b, c]", "remove `b`", "x = [a, c]"),
    ("a.py", "f(a, strict=True)", "drop `strict=True`", "f(a)"),
    ("a.py", "x = str(name)", "remove the `str()` call", "x = name"),
    ("a.py", "from os import path, sep", "remove `sep`", "from os import path"),
    ("a.py", "x = 1  # set x", "remove this comment", "x = 1"),
    ("a.py", "x = 1;", "remove the semicolon", "x = 1"),
    ("a.rs", "let a = b.clone().len();", "`.clone()` is unnecessary", "let a = b.len();"),
    ("a.md", "It is very fast.", 'remove "very"', "It is fast."),
    ("a.js", "go()", "missing semicolon", "go();"),
    ("a.py", "# Add them up", "add a period at the end", "# Add them up."),
    ("a.py", "x = 1 \t", "trailing whitespace", "x = 1"),
    ("a.py", "x = 1  ", "Please remove the trailing spaces.", "x = 1"),
    ("a.py", "x = 1  ", "tailing space", "x = 1"),
    ("a.py", "x =  1", "extra space", "x = 1"),
    ("a.py", "f(a,b)", "add a space after the comma", "f(a, b)"),
    ("a.js", "if(a) go();", "nit: space after `if`", "if (a) go();"),
    ("a.py", "x = 'a'", "use double quotes", 'x = "a"'),
]
LINES = [
    ("a.py", "a = 1\n»\nb = 2\n", "remove this blank line", "a = 1\nb = 2\n"),
    ("a.py", "a = 1\n»\nb = 2\n", "extra newline", "a = 1\nb = 2\n"),
    ("a.py", "»a = 1\n\nb = 2\n", "remove the empty line below", "a = 1\nb = 2\n"),
    ("a.py", "a = 1\n»b = 2\n", "add a blank line before this", "a = 1\n\nb = 2\n"),
    ("a.py", "»a = 1\nb = 2\n", "Please add an empty line after this line", "a = 1\n\nb = 2\n"),
    ("a.py", "import os\n»import re\nos.getcwd()\n", "unused import", "import os\nos.getcwd()\n"),
    (
        "a.py",
        "»import os\n»import re\nos.getcwd()\n",
        "remove the `re` import",
        "import os\nos.getcwd()\n",
    ),
    ("a.py", "a()\n»b()\n»c()\nd()\n", "delete these lines", "a()\nd()\n"),
    ("a.py", "»a()\n»# b()\n»c()\n", "remove the commented-out code", "a()\nc()\n"),
    ("a.py", "»def old():\n    pass\nx = 1\n", "remove this function", "x = 1\n"),
    ("a.py", "a()\n»print(\n    1,\n)\nd()\n", "remove this", "a()\nd()\n"),
    ("a.py", "def f():\n»    a()\n", "add `b()` after this line", "def f():\n    a()\n    b()\n"),
    (
        "A.java",
        "class A {\n»\tvoid f() {}\n}\n",
        "add `@Override`",
        "class A {\n\t@Override\n\tvoid f() {}\n}\n",
    ),
    ("a.json", '{\n»  "a": 1,\n  "b": 2\n}\n', "remove this line", '{\n  "b": 2\n}\n'),
    ("a.json", '{\n  "a": 1,\n»  "b": 2\n}\n', "remove this line", '{\n  "a": 1\n}\n'),
    (
        "a.py",
        "def f(a):\n»    if a == None:\n        pass\n",
        "`if a is None:`",
        "def f(a):\n    if a is None:\n        pass\n",
    ),
    ("a.py", "a = 1\r\n»b = 2\r\nc = b", "b -> d", "a = 1\r\nd = 2\r\nc = d"),
    ("a.py", "»\ufeffa = 1\r\nb = 2\nc = 3\r\n", "remove this line", "\ufeffb = 2\nc = 3\r\n"),
    ("a.txt", "a\fb\u2028c\n»old\n", "s/old/new/", "a\fb\u2028c\nnew\n"),
]
ON_COMMAND = [
    (
        "A.java",
        "»boolean none = list.size() == 0;\nf();\n",
        "use `list.isEmpty()`",
        "boolean none = list.isEmpty();\nf();\n",
    ),
    (
        "a.go",
        "func f() {\n»\tuse(x)\n}\n",
        "Replace this with:\n```go\nif ok {\n    use(x)\n}\n```",
        "func f() {\n\tif ok {\n\t\tuse(x)\n\t}\n}\n",
    ),
    (
        "a.c",
        "void f() {\n    a();\n»\tb();\n}\n",
        "use spaces instead of tabs",
        "void f() {\n    a();\n    b();\n}\n",
    ),
]


@pytest.mark.parametrize(
    ("path", "line", "comment", "expected"), SUBSTITUTIONS + TYPOS + MODIFIERS + QUOTED + TRIMS
)
def test_an_edit_within_a_line(path, line, comment, expected):
    assert line_after(path, line, comment) == expected


@pytest.mark.parametrize(("path", "marked", "comment", "expected"), LINES)
def test_an_edit_of_whole_lines(path, marked, comment, expected):
    assert posted(path, marked, comment) == expected


@pytest.mark.parametrize(("path", "marked", "comment", "expected"), ON_COMMAND)
def test_an_edit_that_is_less_sure(path, marked, comment, expected):
    assert posted(path, marked, comment, commanded=True) == expected


@pytest.mark.parametrize(
    ("path", "line", "comment"),
    [
        ("A.java", "private final int size = 1;", "make this final"),
        ("a.py", "count = f(1)", "rename `n` to `count`"),
        ("a.py", "# We receive the data", "typo: recieve"),
        ("A.java", "int n = parent.size();", "Can `parent` be null?"),
        ("a.py", "run(test)", "The test should be faster"),
        ("a.py", "f(1)", "make this private"),
        ("a.c", "int n = p->next;", "p->next"),
    ],
)
def test_what_is_done_already_or_only_looks_like_an_order_is_left_alone(path, line, comment):
    assert line_after(path, line, comment) is None
