"""One request in many wordings is posted, and its look-alikes are not."""

import pytest

from models.revise.comment.reader import asks_for_change
from tests.models.revise.marked import posted

PYTHON = """\
def total(items):
»    n = 0
    for item in items:
        n += item.n
    return n


def other():
    n = "n"
    return n
"""
RENAMED = """\
def total(items):
    count = 0
    for item in items:
        count += item.n
    return count


def other():
    n = "n"
    return n
"""
JAVA = """\
class Store {
    void save(Item item) {
        check(item);
»        System.out.println("here");
        items.add(item);
    }
}
"""
WITHOUT_LINE = JAVA.replace('»        System.out.println("here");\n', "")


@pytest.mark.parametrize(
    "comment",
    [
        "rename `n` to `count`",
        "Rename n to count.",
        "Please rename 'n' to 'count'",
        'nit: rename "n" to "count"',
        "Rename “n” to “count”",
        "Could you rename `n` to `count`?",
        "Can we rename the variable `n` to `count` please?",
        "Would you mind renaming `n` to `count`? It reads better.",
        "I'd rename `n` to `count` for clarity",
        "How about renaming this to `count`?",
        "Why not rename `n` to `count`?",
        "Let's rename this variable to count",
        "rename to `count`",
        "rename: `n` -> `count`",
        "`n` -> `count`",
        "n -> count",
        "n->count",
        "n => count",
        "`n` → `count`",
        "nit: `n` --> `count` :)",
        "s/n/count/",
        "s/n/count",
        "`s/n/count/g`",
        "s/`n`/`count`/",
        r"s/\bn\b/count/",
        "`n` should be `count`",
        "`n` should be called `count`",
        "`n` should be renamed to `count`, as it counts things.",
        "This should be named `count`.",
        "Call it `count`",
        "Maybe call this `count` instead?",
        "`count` would be a better name",
        "A better name for `n` would be `count`",
        "use `count` instead of `n`",
        "Prefer `count` over `n`",
        "Instead of `n`, use `count`.",
        "Don't use `n`, use `count`",
        "Replace `n` with `count`",
        "change n to count",
        "`count`, not `n`",
        "**nit:** rename `n` to `count`",
        "@maintainer rename `n` to `count` 🙂",
        "Nice work! One small thing: rename `n` to `count`.",
        "`n` is unclear, please rename it to `count`",
        "This isn't very descriptive. Rename `n` to `count`.",
        "Don't remove this, but rename `n` to `count`",
        "> n = 0\r\n\r\nRename `n` to `count`",
        "RENAME `n` TO `count`",
        "rename ``n`` to ``count`` everywhere",
        "Don't forget to rename `n` to `count`",
    ],
)
def test_a_rename_is_posted_however_it_is_worded(comment):
    assert posted("a.py", PYTHON, comment) == RENAMED


@pytest.mark.parametrize(
    "comment",
    [
        "remove this line",
        "Remove this.",
        "remove",
        "Delete this line, please",
        "Please delete.",
        "nit: drop this line",
        "Can you remove this debug print?",
        "Could this line be removed?",
        "This line can be removed.",
        "This can go.",
        "This line is not needed",
        "this line isn't needed anymore",
        "Get rid of this",
        "Leftover debug statement, please remove.",
        "Let's remove this println before merging",
        "remove the `System.out.println`",
        "We don't need this line.",
        "Why not remove this line?",
        "I don't think we need this line. Remove it.",
    ],
)
def test_a_removal_is_posted_however_it_is_worded(comment):
    assert posted("Store.java", JAVA, comment) == WITHOUT_LINE


REFUSALS = [
    "Don't remove this",
    "Do not remove this line.",
    "Please don't delete this line!",
    "Don’t drop this",
    "Never remove this line",
    "This line must not be removed.",
    "This shouldn't be removed",
    "We can't remove this yet.",
    "I don't think we should remove this line",
    "No need to remove this",
    "Keep this line.",
    "Leave it as is",
    "This line is needed, don't remove it.",
    "This is not redundant.",
    "Removing this line would break the build.",
    "Don't rename `n` to `count`",
    "I wouldn't rename `n` to `count`.",
    "Let's not rename `n` to `count`",
    "No need to rename `n` to `count`; it is fine as it is.",
    "Do not use `count` instead of `n`",
    "Please do NOT change `n` to `count`",
    "`n` should not be renamed to `count`",
    "Rename `n` to `count`. Actually, never mind.",
    "We could rename `n` to `count` in a follow-up PR.",
    "I was going to suggest renaming `n` to `count`, but it's fine.",
    "Don't replace `println` with `print`",
]
TALK = [
    "LGTM",
    "Looks good to me!",
    "Nice!",
    "Thanks for removing this line.",
    "Good catch, thanks",
    "Thanks for renaming `n` to `count`",
    "I like the name `count`.",
    "Done.",
    "thanks",
    "ok",
    "Fixed in 3f2a9c1.",
    "Renamed `n` to `count`.",
    "I removed this line in the last commit",
    "I'll remove this line.",
    "Why did you rename `count` to `n`?",
    "Why was this line removed?",
    "Why is this needed?",
    "What does this do?",
    "What happens if we remove this line?",
    "Is this thread-safe?",
    "How does `items` get filled?",
    "Can you explain why `n` starts at 0?",
    "Does this handle `null`?",
    "This mirrors what we did in the parser module last year.",
    "For context: the old code printed here too.",
    "> remove this line\n\nAgreed.",
    "👍",
    "+1",
    "",
]


@pytest.mark.parametrize("comment", REFUSALS + TALK)
def test_a_refusal_or_mere_talk_gets_no_suggestion(comment):
    assert posted("a.py", PYTHON, comment) is None
    assert posted("Store.java", JAVA, comment) is None


@pytest.mark.parametrize("comment", REFUSALS + TALK)
def test_a_refusal_or_mere_talk_costs_no_model_call(comment):
    assert not asks_for_change(comment)


@pytest.mark.parametrize(
    "comment",
    [
        "Please add a test for the empty list.",
        "This should be extracted into a helper.",
        "I think this could overflow; maybe handle that?",
        "We should document why this is here",
        "Could you move this below the loop?",
        "Consider a set here, since order does not matter.",
        "Bitte hier eine Konstante verwenden",
        "这里应该先判断是否为空",
    ],
)
def test_a_request_that_spells_nothing_out_is_left_to_a_model(comment):
    assert asks_for_change(comment)
    assert posted("a.py", PYTHON, comment) is None
    assert posted("Store.java", JAVA, comment) is None


@pytest.mark.parametrize(
    "comment",
    ["Don't make this final", "This should not be static", "No need to make this private."],
)
def test_a_refused_modifier_is_not_added(comment):
    assert posted("A.java", "class A {\n»    int size = 1;\n}\n", comment) is None
