"""The authors' own outputs must give the authors' own figures."""

import pytest

from eval.metrics import revision


def test_recorded(reproduce, monkeypatch):
    # CodeBLEU takes most of this experiment's time, and has a test of its own.
    monkeypatch.setitem(revision.METRICS, "codebleu", lambda cases, seed: None)
    cells = reproduce("recorded")

    sentiment = [cell for cell in cells if cell["paper"] == "llm-sentiment"]
    assert len(sentiment) == 180
    for cell in sentiment:
        assert cell["measured"] == pytest.approx(cell["published"], abs=0.00501), cell

    def counts(metric, system):
        chosen = (c for c in cells if (c["metric"], c["system"]) == (metric, system))
        return [round(cell["measured"] * cell["examples"]) for cell in chosen]

    expected = {
        "D-ACT": ([12, 74, 48], [12, 74, 48]),
        "TufanoT5": ([5, 17, 5], [1, 16, 5]),
        "CodeReviewer": ([815], [815]),
        "Guo et al.": ([487], [383]),
        "The input, unchanged": ([62], [43]),
    }
    for system, figures in expected.items():
        assert (counts("exact-match-paper", system), counts("exact-match", system)) == figures
    for cell in cells:
        if cell["system"] in ("D-ACT", "TufanoT5") and cell["metric"] == "exact-match-paper":
            assert cell["measured"] == pytest.approx(cell["published"], abs=0.00005)
