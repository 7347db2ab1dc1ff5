"""What concurrent threads share: the token budget, and the models."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from bot.review.budget import Budget
from bot.settings import Settings
from bot.toolkit import Toolkit


def together(work, count=10):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda _: work(), range(count)))


def test_concurrent_turns_overshoot_no_more_than_turns_in_a_row():
    budget = Budget(limit=5000, spent_before=0)

    def spend():
        with budget.turn() as tokens_left:
            time.sleep(0.005)
            budget.record(2000 if tokens_left else 0)

    together(spend)
    assert budget.spent == 6000


def test_turns_do_not_wait_while_the_budget_is_ample():
    budget, all_inside = Budget(limit=100_000, spent_before=0), threading.Barrier(10)

    def spend():
        with budget.turn() as tokens_left:
            all_inside.wait(30)
            return tokens_left

    assert all(together(spend))


def test_no_turn_may_spend_once_the_model_is_down():
    budget = Budget(limit=100_000, spent_before=0)
    budget.record(0, "Down.", unavailable=True)
    with budget.turn() as tokens_left:
        assert tokens_left == 0


def test_threads_share_one_reviser():
    toolkit = Toolkit(Settings(model="any", openai_api_key="key"))
    assert len({id(each) for each in together(lambda: toolkit.reviser)}) == 1
