"""Requests that reach past their own lines: dittos, "here and below", and a rename across files."""

from tests.bot.driver import codes
from tests.bot.forges.driver import clickable, run

PRICE = """\
def calc(items):
    print("calc")
    if items == None:
        return 0
    return sum(items)


def tax(amount, rate):
    print("tax")
    if rate == None:
        return 0
    return amount * rate
"""
CART = """\
from price import calc


def checkout(cart):
    if cart == None:
        return 0
    return calc(cart.items)
"""
FILES = {"price.py": PRICE, "cart.py": CART}


def after_clicking_all(pull):
    for answer in clickable(pull):
        path = answer.get("path") or answer["position"]["new_path"]
        pull.push({path: pull.applied(answer)})
    return {path: content.decode() for path, content in pull.files.items()}


def test_a_ditto_takes_the_same_reviewers_last_request_also_from_another_file(forge):
    forge.permissions["colleague"] = "write"
    pull = forge.open_pull(FILES)
    pull.comment_on("price.py", 3, "`== None` -> `is None`")
    pull.comment_on("price.py", 2, "Please remove this line.", by="colleague")
    pull.comment_on("cart.py", 5, "Same here")
    pull.comment_on("price.py", 9, "ditto", by="colleague")
    assert codes(run(pull)) == ["suggest"] * 4
    price = PRICE.replace('    print("calc")\n', "").replace('    print("tax")\n', "")
    assert after_clicking_all(pull) == {
        "price.py": price.replace("items ==", "items is"),
        "cart.py": CART.replace("==", "is"),
    }


def test_a_ditto_with_nothing_to_point_back_to_gets_no_suggestion(forge):
    pull = forge.open_pull(FILES)
    pull.comment_on("price.py", 2, "Please remove this line.", by="passer-by")
    pull.comment_on("price.py", 9, "Same here")
    run(pull)
    assert not pull.answers


def test_here_and_below_covers_the_changed_lines_only(forge):
    old = "\n\ndef fee(kind):\n    return kind == None\n"
    pull = forge.open_pull({"price.py": PRICE + old}, base={"price.py": old})
    pull.comment_on("price.py", 3, "`== None` -> `is None`, here and below")
    run(pull)
    assert after_clicking_all(pull) == {"price.py": PRICE.replace("==", "is") + old}


def test_a_rename_reaches_the_other_files_and_each_part_names_the_rest(forge):
    pull = forge.open_pull(FILES)
    pull.comment_on("price.py", 1, "Rename `calc` to `subtotal`.")
    run(pull)
    here, there = (answer["body"] for answer in clickable(pull))
    assert "It also needs: cart.py" in here
    assert "It also needs: price.py" in there
    assert "Note: " in here
    assert [len(review) for review in pull.bot_reviews] == [2]
    assert after_clicking_all(pull) == {
        "price.py": PRICE.replace("def calc", "def subtotal"),
        "cart.py": CART.replace("calc", "subtotal"),
    }
    run(pull)
    assert "1 offered, 1 applied" in pull.summary
