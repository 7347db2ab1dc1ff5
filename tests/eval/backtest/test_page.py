"""The backtest's page, in a real browser."""

import pytest

from tests.bot.driver import RENAME, RENAMED, SOURCE
from tests.eval.backtest.rows import MATCH, MIXED, PRAISE, row
from tests.eval.browser import browser, open_page  # noqa: F401


@pytest.fixture
def show(backtest, open_page):  # noqa: F811
    def run_and_open(rows, **options):
        backtest(rows)
        return open_page(backtest.page, **options)

    return run_and_open


def test_the_figures_the_advice_and_the_chart(show):
    page = show([MATCH] * 60 + MIXED)
    figures = [
        page.inner_text(f"#{name}") for name in ("comments", "answered", "matched", "tokens")
    ]
    assert figures == ["65", "63", "61", "0"]
    threshold = page.inner_text("#advice").removeprefix("Set min_confidence = ")[:4]
    chart = page.get_by_role("img", name="Answers adopted against comments answered")
    assert chart.locator(".mark").text_content().strip() == f"threshold {threshold}"
    assert threshold in page.inner_text("#thresholds .chosen")
    assert chart.bounding_box()["width"] > 300


def test_our_edit_stands_beside_the_authors(show):
    case = show(MIXED).locator("#group-differed article")
    ours, theirs = case.locator(".ours"), case.locator(".theirs")
    assert case.locator("blockquote").inner_text() == RENAME
    assert "    count = len(items)" in ours.locator(".added").first.inner_text()
    assert "size = len(items)" in theirs.locator(".added").first.inner_text()
    left, right = ours.bounding_box(), theirs.bounding_box()
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]


def test_tone_by_month(show):
    cross = row("This is terrible, I hate this awful mess.", 1, date="2024-02-10")
    page = show([PRAISE | {"date": "2024-01-10"}, cross])
    page.click("#tone summary")
    rows = [text.split() for text in page.locator("#tone tr").all_inner_texts()]
    assert rows[1:] == [["2024-01", "1", "0", "0"], ["2024-02", "0", "0", "1"]]


def test_a_long_history_is_folded_but_whole(show):
    page = show([PRAISE | {"id": f"row-{number}"} for number in range(150)])
    assert page.locator("article").count() == 150
    assert not page.get_by_text("row-0").is_visible()
    page.get_by_text("101 to 150 of 150").click()
    assert page.get_by_text("row-0").is_visible()


def test_comments_and_code_stay_text_and_name_nobody(show):
    markup = "</pre></blockquote><script>alert(1)</script><img src=x> {{ 7*7 }} &amp; <!--"
    code = f"# {markup}\n"
    fields = {"id": markup, "path": f"{markup}.py", "source": code + SOURCE, "author": "annabel"}
    rows = [row(RENAME, 3, RENAMED, **fields), row(f"@annabel {markup}\ud800", 1, **fields)]
    page = show(rows)
    assert page.locator("script, img").count() == 0
    assert f"@… {markup}\ufffd" in page.locator("blockquote").all_inner_texts()
    assert markup in page.locator(".theirs .removed").first.inner_text()
    assert "annabel" not in page.content()


def test_it_fits_a_phone(show):
    page = show([*MIXED, row("x" * 500, 1, "y" * 900)], viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
