"""A reviewer names an idiom, and leaves the code to the author."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.revise.literal.orders.named import named_edit
from models.revise.ranking.choices import Choices
from tests.models.revise.marked import line_after, request_for

NAMED = [
    ("a.py", 'msg = "Hello {}".format(name)', "use an f-string", 'msg = f"Hello {name}"'),
    ("a.py", 'msg = "Got %s of %s" % (a, b)', "f-string please", 'msg = f"Got {a} of {b}"'),
    ("a.py", 'print(f"done")', "no need for an f-string here", 'print("done")'),
    ("a.py", 'print("done {x}")', "missing `f`", 'print(f"done {x}")'),
    ("a.py", "super(Foo, self).__init__()", "just `super()`", "super().__init__()"),
    ("a.py", "class Foo(object): pass", "no need to inherit from object", "class Foo: pass"),
    ("a.py", "for k in d.keys(): pass", "`.keys()` is redundant", "for k in d: pass"),
    ("a.py", "if len(items) == 0: pass", "`if not items`", "if not items: pass"),
    ("a.py", "if len(items) > 0: pass", "empty lists are falsy, no need for len", "if items: pass"),
    ("a.py", "if not x in y: pass", "use `not in`", "if x not in y: pass"),
    ("a.py", "if type(x) == str: pass", "use isinstance", "if isinstance(x, str): pass"),
    ("a.py", 'v = d.get("a", None)', "nit: None is the default", 'v = d.get("a")'),
    ("a.py", 'v = d["a"]', "use `.get` to avoid a KeyError", 'v = d.get("a")'),
    ("a.py", "x = dict()", "use a literal", "x = {}"),
    ("a.py", "def helper(x): pass", "make this private", "def _helper(x): pass"),
    ("a.py", "def run(x): pass", "missing return type `-> None`", "def run(x) -> None: pass"),
    (
        "a.py",
        "ok = any([x for x in y])",
        "no need for the list, use a generator",
        "ok = any(x for x in y)",
    ),
    ("a.py", "x = foo()  # type: ignore", "is the type ignore still needed?", "x = foo()"),
    ("a.py", "if flag == True: pass", "no need to compare to True", "if flag: pass"),
    ("a.py", "def f(a: Optional[int]): pass", "use `int | None`", "def f(a: int | None): pass"),
    ("a.py", "self.assertTrue(a == b)", "use assertEqual", "self.assertEqual(a, b)"),
    ("a.py", "self.assertEqual(a, None)", "assertIsNone", "self.assertIsNone(a)"),
    ("a.py", "self.assertTrue(a in b)", "use assertIn", "self.assertIn(a, b)"),
    ("a.py", 'm = "Hi " + name + "!"', "f-string?", 'm = f"Hi {name}!"'),
    (
        "a.py",
        'm = "{} of {total:.2f}".format(a, total=b)',
        "use an f-string",
        'm = f"{a} of {b:.2f}"',
    ),
    ("a.py", 'm = "{%s} 100%%" % a', "use an f-string", 'm = f"{{{a}}} 100%"'),
    ("a.py", 'm = "at %s" % d["k"]', "use an f-string", "m = f'at {d[\"k\"]}'"),
    ("a.py", "if x == None: pass", "use `is None`", "if x is None: pass"),
    ("a.py", "if not x is None: pass", "`is not`", "if x is not None: pass"),
    ("a.py", "if type(x) != str: pass", "use isinstance", "if not isinstance(x, str): pass"),
    (
        "a.py",
        "xs = [i for i in range(0, n)]",
        "range starts at 0 anyway, no?",
        "xs = [i for i in range(n)]",
    ),
    ("a.py", "import os  # noqa: F401", "remove the noqa", "import os"),
    (
        "a.py",
        "self.assertTrue(isinstance(a, B))",
        "assertIsInstance",
        "self.assertIsInstance(a, B)",
    ),
    ("a.js", 'const m = "Hi " + name + "!";', "use a template literal", "const m = `Hi ${name}!`;"),
    ("a.js", "const m = `plain`;", "no need for a template string", "const m = 'plain';"),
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
    (
        "a.js",
        "export function isIE() {}",
        "Dont think this needs to be exported?",
        "function isIE() {}",
    ),
    ("a.js", "it.only('works', () => {});", "remove only", "it('works', () => {});"),
    (
        "a.js",
        "async function f() { save(x); }",
        "missing await",
        "async function f() { await save(x); }",
    ),
    ("a.js", "let x = 1;", "this is never reassigned", "const x = 1;"),
    ("a.js", "if (a == b) {}", "use strict equality", "if (a === b) {}"),
    ("a.js", "if (s.indexOf(x) === -1) {}", "`includes`", "if (!s.includes(x)) {}"),
    ("a.js", 'if (s.indexOf("a") === 0) {}', "startsWith", 'if (s.startsWith("a")) {}'),
    ("a.js", "const x = xs.filter(f)[0];", "use find", "const x = xs.find(f);"),
    ("a.js", "done && done(x);", "optional chaining", "done?.(x);"),
    ("a.js", "const t = new Date().getTime();", "Date.now()", "const t = Date.now();"),
    (
        "a.ts",
        "interface A { name: string; }",
        "should name be optional?",
        "interface A { name?: string; }",
    ),
    ("a.ts", 'import { Foo } from "./foo";', "import type", 'import type { Foo } from "./foo";'),
    ("a.go", "func Helper() {}", "no need to export this", "func helper() {}"),
    ("a.go", "func helper() {}", "should be exported", "func Helper() {}"),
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
    ("a.go", "xs := make([]int, 0)", "use var here", "var xs []int"),
    ("a.go", "assert.Nil(t, err)", "require.NoError", "require.NoError(t, err)"),
    ("a.go", "assert.NoError(t, err)", "use require", "require.NoError(t, err)"),
    ("a.go", "assert.Equal(t, got, 3)", "expected comes first", "assert.Equal(t, 3, got)"),
    ("a.go", "assert.Equal(t, 3, len(xs))", "assert.Len", "assert.Len(t, xs, 3)"),
    ("a.go", "if err == io.EOF {}", "use errors.Is", "if errors.Is(err, io.EOF) {}"),
    ("a.go", "func f(c *Config) {}", "doesn't need to be a pointer", "func f(c Config) {}"),
    ("a.go", "f.Close()", "defer this", "defer f.Close()"),
    ("a.go", 'log.Infof("started")', "no need for Infof", 'log.Info("started")'),
    ("a.go", "d := time.Now().Sub(t)", "time.Since", "d := time.Since(t)"),
    ("a.go", "var x interface{}", "any", "var x any"),
    ("a.go", "func URLParser() {}", "this can be private", "func urlParser() {}"),
    ("a.go", "\tvar x = 1", "use :=", "\tx := 1"),
    (
        "a.go",
        'return errors.New(fmt.Sprintf("no %s", x))',
        "use fmt.Errorf",
        'return fmt.Errorf("no %s", x)',
    ),
    (
        "a.go",
        's = strings.Replace(s, "a", "b", -1)',
        "ReplaceAll",
        's = strings.ReplaceAll(s, "a", "b")',
    ),
    (
        "a.go",
        'if strings.ToLower(a) == "b" {}',
        "strings.EqualFold",
        'if strings.EqualFold(a, "b") {}',
    ),
    ("a.go", 's := fmt.Sprintf("%d", n)', "use strconv.Itoa", "s := strconv.Itoa(n)"),
    ("a.go", "assert.Equal(t, true, ok)", "assert.True", "assert.True(t, ok)"),
    ("a.rb", "f(:a => 1)", "use the new hash syntax", "f(a: 1)"),
    ("a.rb", "x if !y", "use unless", "x unless y"),
    ("a.rb", "xs.map { |x| x.name }", "can use `&:name`", "xs.map(&:name)"),
    ("a.rb", "a && a.b", "safe navigation", "a&.b"),
    ("a.rb", "if x == nil then 1 end", "nil?", "if x.nil? then 1 end"),
    ("a.rb", "NAMES = %w[a b]", "freeze this", "NAMES = %w[a b].freeze"),
    ("a.rb", "return x", "explicit return is not needed", "x"),
    ("a.rb", 'm = "Hi " + name', "use interpolation", 'm = "Hi #{name}"'),
    ("a.rb", "xs.map { |x| f(x) }.flatten", "flat_map", "xs.flat_map { |x| f(x) }"),
    ("a.rb", "User.where(id: 1).first", "use find_by", "User.find_by(id: 1)"),
    ("a.rb", "@a = @a || 1", "use `||=`", "@a ||= 1"),
    (
        "a.cs",
        'throw new ArgumentNullException("name");',
        "use nameof",
        "throw new ArgumentNullException(nameof(name));",
    ),
    ("a.cs", "if (x != null) {}", "`is not null`", "if (x is not null) {}"),
    (
        "a.cs",
        'var m = string.Format("Hi {0}", name);',
        "use string interpolation",
        'var m = $"Hi {name}";',
    ),
    ("a.cs", "await Save();", "ConfigureAwait(false)", "await Save().ConfigureAwait(false);"),
    ("a.cs", "private Foo _foo;", "should be annotated as nullable", "private Foo? _foo;"),
    ("a.cs", 'var s = "";', "string.Empty", "var s = string.Empty;"),
    ("a.cs", "if (xs.Count() > 0) {}", "use Any()", "if (xs.Any()) {}"),
    (
        "a.cs",
        "var x = xs.Where(a => a.B).FirstOrDefault();",
        "can pass the predicate to FirstOrDefault",
        "var x = xs.FirstOrDefault(a => a.B);",
    ),
    (
        "a.cs",
        "public int X { get; set; }",
        "setter can be private",
        "public int X { get; private set; }",
    ),
    (
        "a.cs",
        "public int X { get; private set; }",
        "no need for the setter",
        "public int X { get; }",
    ),
    ("a.cs", "var f = new Foo();", "use explicit type", "Foo f = new Foo();"),
    ("a.cs", "    Foo f = new Foo();", "use var", "    var f = new Foo();"),
    ("a.cs", "Assert.Equal(1, xs.Count);", "Assert.Single", "Assert.Single(xs);"),
    ("a.cs", 'if (s == null || s == "") {}', "IsNullOrEmpty", "if (string.IsNullOrEmpty(s)) {}"),
    (
        "a.php",
        '$q .= "n".rtrim($s);',
        "Please put spaces around concatenation operator",
        '$q .= "n" . rtrim($s);',
    ),
    ("a.php", "$a = isset($b) ? $b : 1;", "use null coalescing", "$a = $b ?? 1;"),
    ("a.php", "in_array($a, $b);", "use strict comparison", "in_array($a, $b, true);"),
    ("a.php", "function f() {}", "missing void return type", "function f(): void {}"),
    ("a.php", "if (is_null($a)) {}", "avoid is_null", "if ($a === null) {}"),
    ("a.php", "$a = array(1, f(2));", "short array syntax", "$a = [1, f(2)];"),
    ("a.php", 'if (strpos($a, "b") !== false) {}', "str_contains", 'if (str_contains($a, "b")) {}'),
    ("a.cpp", "int y = (int)x;", "use static_cast", "int y = static_cast<int>(x);"),
    ("a.cpp", "    std::vector<int>::iterator it = v.begin();", "auto", "    auto it = v.begin();"),
    ("a.cpp", "for (auto x : xs) {}", "avoid the copy, const ref", "for (const auto& x : xs) {}"),
    ("a.cpp", "v.push_back(Foo(1));", "emplace_back", "v.emplace_back(1);"),
    ("a.cpp", "typedef int Id;", "prefer using", "using Id = int;"),
    ("a.cpp", "class A { ~A() {} };", "= default", "class A { ~A() = default; };"),
    ("a.cpp", "class A { int size(); };", "method can be const", "class A { int size() const; };"),
    ("a.cpp", "name_ = name;", "std::move", "name_ = std::move(name);"),
    ("a.cpp", "std::cout << x << std::endl;", "avoid endl", "std::cout << x << '\\n';"),
    (
        "a.cpp",
        "void f(int n, std::string s) {}",
        "pass by const reference",
        "void f(int n, const std::string& s) {}",
    ),
    (
        "a.cpp",
        "p = std::unique_ptr<Foo>(new Foo(1));",
        "make_unique",
        "p = std::make_unique<Foo>(1);",
    ),
    ("a.c", "int f() { return 1; }", "missing void", "int f(void) { return 1; }"),
    ("a.c", "if (p == NULL) {}", "just !p", "if (!p) {}"),
    ("a.rs", "fn f() { g(a.clone()); }", "unnecessary clone", "fn f() { g(a); }"),
    ("a.rs", "fn f(s: &String) {}", "take a &str", "fn f(s: &str) {}"),
    ("a.rs", "fn f(s: &Vec<u8>) {}", "take a slice", "fn f(s: &[u8]) {}"),
    ("a.rs", "fn f() { if v.len() == 0 {} }", "is_empty", "fn f() { if v.is_empty() {} }"),
    (
        "a.rs",
        'fn f() { println!("{}", x); }',
        "inline the format args",
        'fn f() { println!("{x}"); }',
    ),
    ("a.rs", "fn f() { let mut x = 1; }", "doesn't need to be mutable", "fn f() { let x = 1; }"),
    (
        "a.rs",
        "fn f() { let x = a.unwrap(); }",
        "use `?` instead of `unwrap`",
        "fn f() { let x = a?; }",
    ),
    ("a.rs", "fn f() { assert!(a == 1); }", "assert_eq", "fn f() { assert_eq!(a, 1); }"),
    ("A.java", "void f(File[] ds) {}", "could be varargs", "void f(File... ds) {}"),
    ("A.java", 'log.info("got " + x);', "use parameterized logging", 'log.info("got {}", x);'),
    ("A.java", "if (xs.size() > 0) {}", "use isEmpty", "if (!xs.isEmpty()) {}"),
    ("A.java", 'if (name != "a") {}', "use equals", 'if (!name.equals("a")) {}'),
    ("A.java", "xs.forEach(x -> out.add(x));", "method reference", "xs.forEach(out::add);"),
    ("A.java", "assertTrue(x != null);", "assertNotNull", "assertNotNull(x);"),
    ("a.h", "    Point(int x);", "explicit", "    explicit Point(int x);"),
    ("a.cpp", "x = (int)y;", "no C-style casts please", "x = static_cast<int>(y);"),
    ("a.py", 'log.info("got %s" % x)', "use lazy formatting", 'log.info("got %s", x)'),
    ("A.java", "a = new Box<String>();", "use the diamond operator", "a = new Box<>();"),
    ("a.cs", "var n = items.Count();", "use the Count property", "var n = items.Count;"),
    ("a.php", "function f($a) {}", "add a bool return type", "function f($a): bool {}"),
    ("a.php", "$a = TRUE;", "lowercase", "$a = true;"),
    ("a.rs", "let a = f().unwrap();", "use ? instead", "let a = f()?;"),
    (
        "A.java",
        "try { f(); } catch (Exception e) { g(); }",
        "catch `IOException` only",
        "try { f(); } catch (IOException e) { g(); }",
    ),
    (
        "a.c",
        'char p[9]; sprintf(p, "%d", n);',
        "use snprintf",
        'char p[9]; snprintf(p, sizeof(p), "%d", n);',
    ),
]


def choices(path, line, comment):
    return Choices(request_for(path, f"\n»{line}\n\n", comment))


@pytest.mark.parametrize(("path", "line", "comment", "expected"), NAMED)
def test_it_is_posted(path, line, comment, expected):
    assert line_after(path, line, comment) == expected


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
    found = choices(path, line, comment)
    assert named_edit(found.code, found.remark) is None


@pytest.mark.parametrize(
    "comment",
    [
        "use an f-string if we drop 3.5",
        "use an f-string or a template",
        "use an f-string with `repr(x)`",
        "Why did you pick an f-string above?",
    ],
)
def test_with_a_doubt_it_is_left_to_the_ranker(comment):
    certain = choices("a.py", 'm = "at {}".format(x)', comment).orders.certain
    assert certain is None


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
