"""A small project, a review of it with ten nits, and tests that pass once all are mended."""

FILES = {
    "basket.py": '''\
import math
import os


def total(prices, discount=0):
    """Return the total of the itmes, less a discount."""
    t = math.fsum(prices)
    print("adding up")
    if discount == None:
        return t
    return t * (1 - discount)
''',
    "stock.py": """\
RETRIES = 3


def describe(items):
    n = len(items)
    noun = "item" if n == 1 else "things"
    return f"{n} {noun}"
""",
    "receipt.py": '''\
from basket import total


def receipt(prices):
    """Make a reciept."""
    print("debug", prices)
    return f"Total: {total(prices):.2f}"
''',
}

NITS = [
    ("basket.py", "import os", "Unused import, please remove."),
    ("basket.py", "itmes", "Typo: `itmes` -> `items`"),
    ("basket.py", "t = math", "rename `t` to `amount`"),
    ("basket.py", "adding up", "Please remove this line."),
    ("basket.py", "== None", "`== None` -> `is None`"),
    ("stock.py", "RETRIES", "s/3/5/"),
    ("stock.py", "n = len", "rename `n` to `count`"),
    ("stock.py", "things", "s/things/items/"),
    ("receipt.py", "reciept", "s/reciept/receipt/"),
    ("receipt.py", "debug", "Please remove this line."),
]

MENDED = {
    "basket.py": '''\
import math


def total(prices, discount=0):
    """Return the total of the items, less a discount."""
    amount = math.fsum(prices)
    if discount is None:
        return amount
    return amount * (1 - discount)
''',
    "stock.py": """\
RETRIES = 5


def describe(items):
    count = len(items)
    noun = "item" if count == 1 else "items"
    return f"{count} {noun}"
""",
    "receipt.py": '''\
from basket import total


def receipt(prices):
    """Make a receipt."""
    return f"Total: {total(prices):.2f}"
''',
}

TESTS = """\
import contextlib
import io
import unittest

import basket
import receipt
import stock


class Shop(unittest.TestCase):
    def test_total(self):
        self.assertEqual(basket.total([1, 3], 0.5), 2)
        self.assertEqual(basket.total([1, 3], None), 4)

    def test_stock(self):
        self.assertEqual((stock.describe("ab"), stock.RETRIES), ("2 items", 5))

    def test_a_receipt_prints_nothing(self):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.assertEqual(receipt.receipt([2]), "Total: 2.00")
        self.assertEqual(printed.getvalue(), "")
"""
