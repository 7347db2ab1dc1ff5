"""The fields of a language's data file. docs/languages.md has a worked example."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

Words = Annotated[frozenset[str], BeforeValidator(str.split)]
"""Written as one string, with white space between the words."""
Kind = Literal["variable", "parameter", "function", "type", "import"]
Sort = Literal["local", "field", "global", "parameter", "function", "method", "constructor", "type"]
NEVER = "(?!)"


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Quote(Table):
    """One kind of string literal."""

    open: str
    close: str = ""
    """Where it differs from `open`."""
    escape: Literal["backslash", "double", "none"] = "backslash"
    """How the closing quote is written inside: after a backslash, twice, or not at all."""
    multiline: bool = False
    before: str = ""
    """A look-behind that must hold at the opening quote."""
    documents: bool = False
    """First on its line, it is a comment: a Python docstring."""
    twin: str = ""
    """The other quote, which means the same around plain text."""
    holes: str = ""
    """A pattern for the code that such a string holds, as its group 1."""

    @property
    def closer(self) -> str:
        return self.close or self.open


class Zones(Table):
    """Patterns for the text that the comment markers and the quotes cannot describe."""

    comment: tuple[str, ...] = ()
    string: tuple[str, ...] = ()
    prose: tuple[str, ...] = ()
    code: tuple[str, ...] = ()


class Blocks(Table):
    """How lines group, beyond indentation and brackets. Each pattern matches a line's start."""

    closes: str = r"[)\]}]"
    """A line that ends the block above it, at that block's own indentation."""
    continues: str = NEVER
    """A line that carries on the statement above it, such as `else`."""
    attaches: str = NEVER
    """A line that belongs to the one below it, such as an annotation."""
    aside: str = NEVER
    """A line whose indentation means nothing, such as a label."""
    item: str = NEVER
    """The marker of a list item, which may stand at its parent's indentation."""
    definition: str = NEVER
    """The first line of a function, with its indentation. A grammar's scopes take precedence."""
    guard: str = NEVER
    """The head of a block whose body means the same without it, such as `if`."""
    brackets: bool = True
    """Brackets come in pairs."""
    needs_body: bool = False
    """A block may not be empty."""


class Scopes(Table):
    """Node types of the grammar, and slots.

    A slot is `parent.field`, `parent._` for a child in no field, or `parent` for any child.
    """

    names: Words
    """The leaves that are names."""
    member_names: Words = frozenset()
    """Of those, the ones that always mean a member of something."""
    type_names: Words = frozenset()
    """And the ones that never mean a variable."""
    macro_bodies: Words = frozenset()
    """Leaves of unparsed code."""
    functions: Words = frozenset()
    closures: Words = frozenset()
    classes: Words = frozenset()
    """Nodes that hold a class's members."""
    owners: Words = frozenset()
    """Slots that name the class to which the node's members belong."""
    blocks: Words = frozenset()
    """Other nodes that are scopes."""
    signatures: Words = frozenset()
    """Nodes that are scopes for their parameters alone."""
    accesses: Words = frozenset()
    """Nodes whose first child is the receiver of the others."""
    keys: Words = frozenset()
    """Slots of keyword arguments, and of keys and fields in literals."""
    shorthands: Words = frozenset()
    """Leaves, or their parents, that are both a key and a variable."""
    wrappers: Words = frozenset()
    """Slots between a name and the slot that says what it is, such as a tuple."""
    callables: Words = frozenset()
    """The wrappers that turn a variable's declaration into a function's."""
    declares: dict[Kind, Words] = {}
    needs_body: Words = frozenset()
    """Nodes that declare their name only if they have a `body`."""
    function_wide: Words = frozenset()
    """Declarations, or their parents, that ignore blocks."""
    visible_after: Words = frozenset()
    """Declarations whose own value still sees the outer name."""
    reaches_out: Words = frozenset()
    """Nodes that say that a name belongs to an outer scope, such as `global`."""
    apart: Words = frozenset()
    """Slots of names that never clash with variables, such as Java's methods."""
    ordered: bool = False
    """A local name does not exist above its declaration."""
    bare_members: bool = False
    """A method reaches its class's members with no receiver."""
    unique: Words = frozenset()
    """Declarations that may not repeat a name in one scope."""


class Names(Table):
    """Where names come from, and how far they reach. `NAME` in a pattern is the name in hand."""

    family: str = ""
    """Files of one family can use each other's names."""
    selves: Words = frozenset()
    builtins: Words = frozenset()
    must_declare: str = NEVER
    """Matches a name, and what follows it, that a whole file has to declare or import."""
    whole_file: str = NEVER
    """Found in a whole file, and in no fragment."""
    wildcard: str = NEVER
    """Found where an import may have brought in any name."""
    must_use: bool = False
    """An unused variable or import does not compile."""
    private: str = NEVER
    """Found on the line that declares a name which no other file can use."""
    unexported: str = NEVER
    """Matches a name that only the files beside this one should use."""
    exports: str = ""
    """Where set, a top-level name is private unless a line that holds it has this."""
    imported: bool = False
    """Another file's top-level name is reached only through an import."""
    fixed: str = NEVER
    """Found on or just above the declaration of a name that is not the author's to choose."""
    symbols: str = NEVER
    """Where a member is named by a symbol."""
    by_text: str = NEVER
    """Found where a variable is reached by its name as text, which a rename would miss."""
    prototypes: bool = False
    """A function may be declared in one place and defined in another."""
    folder_is_package: bool = False
    names_file: bool = False
    """A file must be named after its class."""


class Variables(Table):
    """Names by pattern, where there are no scopes to go by. `NAME` is the name in hand."""

    name: str = r"[^\W\d]\w*"
    bare: bool = False
    """Any word in code may be a name. Otherwise only the `uses` are."""
    uses: tuple[str, ...] = ()
    locals: tuple[str, ...] = ()
    """Declarations that hold in the enclosing definition."""
    globals: tuple[str, ...] = ()
    keys: str = NEVER
    """Where the same word is a key or an argument's label, and no use."""
    template: str = ""
    """A pattern whose groups are expressions within text of another kind."""
    inert: str = NEVER
    """Matches the start of a string in which nothing is expanded."""


class Imports(Table):
    statement: str
    """A pattern for a whole import. Its group `items` holds what is imported."""
    item: str
    """A pattern for one of the items. Its first group that matches is the name."""
    after: str = r"\A"
    """What the first import follows."""
    gap: int = 1
    """Blank lines between the imports and the code."""
    lists: str = NEVER
    """Matches the start of a statement that takes further items."""
    known: dict[str, Words] = {}
    """Statements, with `{}` for the name, and the names that each can import."""
    siblings: tuple[str, ...] = ()
    """Patterns for names that come from the same place as each other."""


class Flaw(Table):
    pattern: str
    fault: str
    """What is wrong, to follow "the revision"."""


class Format(Table):
    call: str
    """A pattern for the name of a function that takes a format string and its values."""
    placeholder: str
    spare: int = 0
    """How many more values than placeholders it accepts."""
    number: str = ""
    """A pattern that declares `NAME` as a number, which `%s` cannot print."""


class Checks(Table):
    reader: Literal["", "python", "json", "toml", "yaml", "xml"] = ""
    """A strict parser, which must still accept a file that it accepted before."""
    tags: bool = False
    """Its tags come in pairs."""
    pairs: tuple[tuple[str, str], ...] = ()
    """Patterns for an opening and a closing word, in code."""
    flaws: tuple[Flaw, ...] = ()
    """What a revision must not add."""
    formats: tuple[Format, ...] = ()
    macro: str = NEVER
    """A use of a macro that the grammar may reject though the compiler does not."""
    underline: str = ""
    """A pattern for the line under a title, which must be as long as the title."""
    ellipsis: str = NEVER
    """A pattern for a line on which three dots with nothing beside them are code."""


class Modifier(Table):
    on: tuple[Sort, ...]
    """What it can be put on, the likeliest first."""
    written: str | None = None
    """How it is spelled, where that is not its name. Empty for the language's default."""
    replaces: Words = frozenset()
    """The words whose place it takes."""
    place: Literal["front", "before name", "own line"] = "front"
    on_methods: Literal["front", "after parameters"] = "front"
    constant: bool = False
    """What it is put on can no longer be assigned to."""
    unless: str = NEVER
    """Found in a declaration that cannot take it."""
    dropped: str = ""
    """The word that stands in when it is taken away."""


class Modifiers(Table):
    order: Annotated[tuple[str, ...], BeforeValidator(str.split)] = ()
    skips: str = NEVER
    """What stands before a declaration's modifiers, such as an annotation."""
    statements: Words = frozenset()
    """Nodes around a declaration that hold its modifiers."""
    words: dict[str, Modifier] = {}


class Statements(Table):
    """Node types and slots for the idioms that move statements."""

    blocks: Words = frozenset()
    conditionals: Words = frozenset()
    loops: Words = frozenset()
    bodies: Words = frozenset()
    """Slots of the statements that a condition or a loop governs."""
    exits: Words = frozenset()
    """Statements after which the next one does not run."""


class Rewrite(Table):
    """What to find, by `match`, `node` or `text`, and what it becomes."""

    match: str = ""
    """Code in which `$A` stands for any one node, and `$$A` for a run of them."""
    node: Words = frozenset()
    """Types of node, any of which will do."""
    text: str = ""
    """A pattern for the whole of that node, or with no node for code or a whole string."""
    to: str
    """With `$A` for what `match` found, or for a group of `text`. `${A:lower}` is lower case."""
    where: dict[str, str] = {}
    """A pattern that each `$A` must match whole."""
    slot: Words = frozenset()
    """Where it must stand."""
    outside: Words = frozenset()
    """Types of node that it must not be in."""


class Example(Table):
    comment: str
    before: str
    after: str = ""
    """Empty where the idiom must not apply."""
    language: str = ""
    """For an idiom that several languages share."""


class Idiom(Table):
    summary: str
    wanted: str = NEVER
    """What a comment mentions to ask for the idiom."""
    unwanted: str = NEVER
    """Or what it turns down, as in "no braces"."""
    rewrites: tuple[Rewrite, ...] = ()
    procedure: Literal[
        "", "add braces", "drop braces", "drop else", "import by name", "import statically",
        "inline", "interpolate", "pass exception",
    ] = ""  # fmt: skip
    """For what no pattern can say."""
    template: tuple[str, str] = ("", "")
    """For `interpolate`: a string, then a hole in it, each with `%s` for its content."""
    examples: tuple[Example, ...]


class Language(Table):
    name: str
    extensions: tuple[str, ...] = ()
    file_names: tuple[str, ...] = ()
    """Lower-case shell patterns, tried before the extensions."""
    prose: bool = False
    """Text is prose unless it is marked as code."""
    grammar: str = ""
    """The `module:function` that gives its tree-sitter grammar."""
    fragment_grammar: str = ""
    """The one for a text that lacks `names.whole_file`, where that is another."""
    embedded: str = ""
    """A pattern whose group 1 is the only text that the grammar reads."""
    frames: tuple[str, ...] = ()
    """Code, with `%s` for a fragment, in which a fragment that fails alone may parse."""
    line_comments: tuple[str, ...] = ()
    comment_before: str = ""
    """A look-behind that must hold at a line comment's marker."""
    block_comments: tuple[tuple[str, str], ...] = ()
    quotes: tuple[Quote, ...] = ()
    zones: Zones = Zones()
    keywords: Words = frozenset()
    blocks: Blocks = Blocks()
    scopes: Scopes | None = None
    names: Names = Names()
    variables: Variables = Variables()
    imports: Imports | None = None
    checks: Checks = Checks()
    modifiers: Modifiers = Modifiers()
    statements: Statements = Statements()
    idioms: dict[str, Idiom] = {}

    def __hash__(self) -> int:
        return hash(self.name)

    def __eq__(self, other: object) -> bool:
        return self is other
