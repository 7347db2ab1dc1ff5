import json
import subprocess
import sys

from click.testing import CliRunner

from bot.cli.main import main


def test_the_demo_shows_suggestions_silences_tone_and_a_commit(model):
    result = CliRunner().invoke(main, ["demo", "--json"], env=model.environment)
    report = json.loads(result.stdout)
    assert [t["suggestion"] and t["suggestion"]["lines"] for t in report["threads"]] == [
        ['    """Return the total price of the items in a basket."""'],
        [],
        None,
        ["    count = len(items)", '    return f"{count} items" if count != 1 else "one item"'],
        ['    return f"{n} items" if n != 1 else "1 item"'],
        ["    private final int maxAttempts = 3;"],
        None,
        None,
    ]
    assert report["tone"] == {"positive": 1, "neutral": 8, "negative": 1}
    assert not model.requests
    assert report["commit"]["answer"].startswith("Committed 5 suggestions as ")
    both = '+    return f"{count} items" if count != 1 else "1 item"'
    assert both in report["commit"]["diffs"]["shop/basket.py"]
    assert both in CliRunner().invoke(main, ["demo"]).output


def test_help_imports_nothing_heavy_and_every_command_exists():
    code = "import sys, bot.cli.main; print({'numpy', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    for name in main.list_commands(None):
        assert CliRunner().invoke(main, [name, "--help"]).exit_code == 0, name
