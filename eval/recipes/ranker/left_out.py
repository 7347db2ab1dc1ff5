"""Scorers that never saw one organisation, for figures that stand for unseen projects."""

from pathlib import Path

from bot.review.suggester import Suggester
from bot.settings import Policy
from models.revise.ranking.ranker import LITERAL, Ranker
from models.revise.ranking.scorer import Scorer, load_scorer, save_scorer
from models.revise.ranking.storage import shipped_ranker
from models.revise.reviser import Reviser


def suggester_with(scorer: Scorer) -> Suggester:
    ranker = Ranker({**shipped_ranker().calibrations, LITERAL: scorer.calibration})
    return Suggester(Reviser(ranker=ranker, scorer=scorer), Policy())


def _path(organisation: str, cache_dir: Path) -> Path:
    return cache_dir / "ranker" / f"without-{organisation}.safetensors"


def save_left_out(organisation: str, scorer: Scorer, cache_dir: Path) -> None:
    path = _path(organisation, cache_dir)
    path.parent.mkdir(parents=True, exist_ok=True)
    save_scorer(scorer, path)


def left_out_scorer(organisation: str, cache_dir: Path) -> Scorer | None:
    """Its weights and its threshold come from the other organisations alone.

    None until `bot-eval rebuild ranker` has run with this cache.
    """
    path = _path(organisation, cache_dir)
    return load_scorer(path) if path.is_file() else None


def left_out_suggester(organisation: str, cache_dir: Path) -> Suggester | None:
    scorer = left_out_scorer(organisation, cache_dir)
    return suggester_with(scorer) if scorer else None
