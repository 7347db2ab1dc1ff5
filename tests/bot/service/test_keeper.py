"""What `/healthz` is told, and which jobs are rescued, checked without waiting."""

import pytest

from bot.service.database import DatabaseDown
from bot.service.keeper import PATIENCE, Keeper


class World:
    """The queue, the heartbeat and the clock of one replica."""

    replica = "here"

    def __init__(self):
        self.now, self.jobs, self.waiting, self.at_work, self.requeued = 0, {}, None, [], []
        self.failure = None
        self.keeper = Keeper(self, self, at_work=self.at_work, take_over=None, clock=self.clock)

    def rounds(self, count, seconds=2):
        for _ in range(count):
            self.now += seconds
            self.keeper.do_round()

    def clock(self):
        return self.now

    def running(self):
        if self.failure:
            raise self.failure
        return self.jobs

    def next_waiting(self):
        return self.waiting

    def requeue(self, ids):
        self.requeued += ids

    def dead_among(self, busy):
        return []

    def beat(self):
        pass

    prune = beat


@pytest.fixture
def world():
    return World()


def test_only_our_own_job_that_no_thread_runs_is_requeued(world):
    world.jobs = {"stranded": "here", "slow": "here", "theirs": "elsewhere"}
    world.at_work.append("slow")
    world.rounds(1)
    assert world.requeued == []
    world.rounds(1)
    assert world.requeued == ["stranded"]


def test_a_job_that_waits_while_nothing_runs_is_trouble(world):
    world.waiting, world.jobs = "first", {"long": "elsewhere"}
    world.rounds(PATIENCE)
    assert world.keeper.trouble() is None
    world.jobs = {}
    world.rounds(PATIENCE)
    assert "none is started" in world.keeper.trouble()
    world.waiting = "second"
    world.rounds(1)
    assert world.keeper.trouble() is None


@pytest.mark.parametrize("failure", [DatabaseDown("down"), KeyError("bug")])
def test_a_round_that_fails_is_trouble_until_one_succeeds(world, failure):
    world.failure = failure
    world.rounds(1)
    assert world.keeper.trouble()
    world.failure = None
    world.rounds(1)
    assert world.keeper.trouble() is None


def test_a_round_that_hangs_is_trouble(world):
    world.now += PATIENCE + 1
    assert world.keeper.trouble()
