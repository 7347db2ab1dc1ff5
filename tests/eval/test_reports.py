import json

from eval.cli.main import main
from tests.eval.browser import browser, open_page  # noqa: F401
from tests.support import invoke

MARKUP = "<script>alert(1)</script><img src=x> Thanks, great work!"


def test_a_run_keeps_its_provenance_and_a_line_per_example(reproduce, tmp_path):
    cells = reproduce("quick", "--limit", 30, "--seed", 3, "--only", "App Lin/Opiner")
    fixed = ["paper", "table", "dataset", "system", "metric", "published", "measured"]
    assert list(cells[0])[:7] == fixed
    made_by = json.loads((tmp_path / "quick/run.json").read_text())["provenance"]
    assert (made_by["seed"], "scikit-learn" in made_by["versions"]) == (3, True)
    assert len(made_by["data_sha256"]["sentiment/llm4sa4se/app.csv"]) == 64
    [examples] = (tmp_path / "quick/examples").iterdir()
    assert len(examples.read_text().splitlines()) == 30
    assert "| Opiner [1] |" in invoke(main, "report", tmp_path / "quick", "--markdown").stdout


def test_the_page_sets_published_against_measured(reproduce, open_page, tmp_path):  # noqa: F811
    reproduce("shipped", "--limit", 40, "--only", "Sentiment/GitHub", "--only", "Tufano 2021/No")
    page = open_page(tmp_path / "shipped/report.html", viewport={"width": 390, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert sum(map(int, page.locator(".matrix td").all_inner_texts())) == 40
    assert page.locator(".scatter circle").count() >= 2
    assert page.locator(".trial svg").count() == 1
    assert page.locator(".pair .added").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_users_text_stays_text(reproduce, open_page, tmp_path):  # noqa: F811
    (tmp_path / "<b>.csv").write_text(f'text,label\n"{MARKUP}",negative\nFine,neutral\n')
    reproduce("own", "--set", f"sentiment={tmp_path / '<b>.csv'}")
    page = open_page(tmp_path / "own/report.html")
    assert MARKUP in page.locator("blockquote").all_text_contents()
    assert page.locator("script, img, b").count() == 0
