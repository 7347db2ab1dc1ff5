"""Rows of history, with only the fields that every history has."""

from tests.bot.driver import REMOVE, RENAME, RENAMED, SOURCE


def row(comment, line, revised=SOURCE, **fields):
    required = {
        "id": "x",
        "path": "shop.py",
        "source": SOURCE,
        "start_line": line,
        "end_line": line,
    }
    return required | {"comment": comment, "revised": revised} | fields


MATCH = row(RENAME, 2, RENAMED)
OTHER_CHANGE = row(RENAME, 2, RENAMED.replace("count", "size"))
NO_CHANGE = row(REMOVE, 7)
PRAISE = row("Great work, thank you!", 1)
SUGGESTED = row("```suggestion\n    retries = 5\n```", 8, SOURCE.replace("3", "5"))
MIXED = [MATCH, OTHER_CHANGE, NO_CHANGE, PRAISE, SUGGESTED]
