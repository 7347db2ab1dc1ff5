"""Many events, doubled and shuffled, while everything fails and the service is killed."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from queue import SimpleQueue

import requests

from bot.service.database import Database
from bot.service.queue import JobQueue
from tests.bot.driver import NEEDS_MODEL, REMOVE, REMOVED, ROUNDED, ROUNDING, SOURCE
from tests.bot.service.harness import Service, wait_until
from tests.fakes.gitlab import FakeGitLab
from tests.fakes.loopback import Response
from tests.fakes.openai import Failure, FakeOpenAI, Hang

_PER_PULL = 4
_FAULT_RATE = 0.02
_MODEL_TIMEOUT = 3


class FaultyGitLab(FakeGitLab):
    def __init__(self, seed, hang):
        super().__init__()
        self.faults, self._random, self._hang = Counter(), random.Random(seed), hang

    def serve(self, request):
        writes = request.method != "GET"
        with self.lock:
            chance = self._random.random() / (4 if writes else 1)
            fault = self._random.choice(["429", "502", "502", "429", "502", "hang"])
            fault = fault if chance < _FAULT_RATE else None
            self.faults[f"{fault} after a write" if writes and fault == "502" else fault] += 1
        if fault == "429":
            return Response(429, {"message": "Retry later"}, {"Retry-After": 1})
        response = super().serve(request)
        if fault == "hang":
            time.sleep(self._hang)
            return Response(None)
        return Response(502, {"message": "Bad Gateway"}) if fault else response


@dataclass
class Outcome:
    events: int
    deliveries: int = 0
    kills: int = 0
    answered_once: int = 0
    unanswered: int = 0
    doubled: int = 0
    wrong: int = 0
    pulls_without_one_summary: int = 0
    failed_jobs: int = 0
    takeover_seconds: float | None = None
    faults: dict = field(default_factory=dict)

    @property
    def is_exact(self):
        faultless = not (self.wrong or self.pulls_without_one_summary or self.failed_jobs)
        return faultless and self.answered_once == self.events


class Ordeal:
    """With two replicas, the second is killed last, in the middle of a job, and never returns."""

    def __init__(self, folder, database_url, *, events, kills, replicas, hang, seed=1):
        self._random = random.Random(seed)
        self._kills, self.outcome = kills, Outcome(events)
        self.gitlab, self.model = FaultyGitLab(seed, hang), FakeOpenAI(self._model_step)
        self._model_faults, self._own_hooks = Counter(), SimpleQueue()
        variables = self.gitlab.environment | self.model.environment
        variables |= {"NITMEND_DATABASE_URL": database_url, "NITMEND_MIN_CONFIDENCE": "0"}
        variables |= {"NITMEND_MODEL_TIMEOUT": str(_MODEL_TIMEOUT)}
        self.services = [Service(folder / f"replica{n}", variables) for n in range(replicas)]
        self._asked = []

    def run(self):
        with ExitStack() as stack:
            for part in (self.gitlab, self.model, *self.services):
                stack.enter_context(part)
            self.gitlab.on_note = lambda pull, *note: self._own_hooks.put(pull.hook(*note))
            threading.Thread(target=self._forward_own_hooks, daemon=True).start()
            events = self._events()
            with ThreadPoolExecutor(8) as senders:
                for turn in range(self._kills):
                    sent = senders.map(self._happen, events[turn :: self._kills])
                    self._kill(last=turn == self._kills - 1)
                    list(sent)
            self._settle()
            self._own_hooks.put(None)
            return self._judge()

    def _events(self):
        total, events = self.outcome.events, []
        for start in range(0, total, _PER_PULL):
            paths = [f"part{n}.py" for n in range(start, min(start + _PER_PULL, total))]
            pull = self.gitlab.open_pull(dict.fromkeys(paths, SOURCE))
            events += [(pull, path, self._random.random() < 0.25) for path in paths]
        self._random.shuffle(events)
        return events

    def _happen(self, event):
        """The comment exists only from now on, so that no earlier event can stand in for it."""
        pull, path, needs_model = event
        line, text, expected = (9, NEEDS_MODEL, ROUNDED) if needs_model else (7, REMOVE, REMOVED)
        with self.gitlab.lock:
            note = pull.comment_on(path, line, text)
            self._asked.append((pull, note, expected))
        self._deliver(pull.hook(note))
        if self._random.random() < 0.3:
            earlier_pull, earlier, _ = self._random.choice(self._asked)
            self._deliver(earlier_pull.hook(earlier))

    def _deliver(self, payload):
        """Until it is acknowledged, and then never again."""

        def acknowledged():
            with suppress(requests.RequestException):
                return self._random.choice(self.services).from_gitlab(payload).status_code == 200

        wait_until(acknowledged, 180, pause=0.2)
        with self.gitlab.lock:
            self.outcome.deliveries += 1

    def _forward_own_hooks(self):
        """Only where a double stands: otherwise they would make up for any job that was lost."""
        while payload := self._own_hooks.get():
            pull = self.gitlab.pulls[payload["merge_request"]["iid"]]
            with self.gitlab.lock:
                places = [note["discussion_id"] for note in pull.answers]
                doubled = len(set(places)) < len(places) or len(pull.bot_conversation) > 1
            if doubled:
                self._deliver(payload)

    def _kill(self, *, last):
        for_good = last and len(self.services) > 1
        victim = self.services[-1] if for_good else self._random.choice(self.services)
        writes = len(self.gitlab.writes) + self._random.randint(
            1, self.outcome.events // self._kills
        )
        wait_until(lambda: len(self.gitlab.writes) >= writes, 120, pause=0.1)
        if for_good:
            self._kill_for_good(victim)
        else:
            victim.kill()
            victim.start()
        self.outcome.kills += 1

    def _kill_for_good(self, victim):
        survivor = self.services[0]
        replica = victim.events("listening")[-1]["replica"]
        wait_until(lambda: replica in self._busy_replicas())
        victim.kill()
        killed, held_jobs = time.monotonic(), replica in self._busy_replicas()
        self.services = [survivor]
        wait_until(lambda: replica not in self._busy_replicas(), 60, pause=0.5)
        self.outcome.takeover_seconds = round(time.monotonic() - killed, 1) if held_jobs else None

    def _busy_replicas(self):
        database = Database(self.services[0].environment["NITMEND_DATABASE_URL"])
        try:
            return set(JobQueue(database).running().values())
        finally:
            database.engine.dispose()

    def _settle(self):
        service = self.services[0]
        wait_until(lambda: self._own_hooks.empty() and service.is_idle(), 600, pause=1)
        self.outcome.failed_jobs = int(service.metric("nitmend_queue_depth", state="failed"))

    def _model_step(self, body):
        faults = {"429": Failure(429, headers={"Retry-After": "1"}), "502": Failure(502)}
        name = self._random.choice([*faults, "hang", *[None] * 17])
        self._model_faults[name] += 1
        return (faults | {"hang": Hang()}).get(name, ROUNDING)

    def _judge(self):
        outcome = self.outcome
        for pull, note, expected in self._asked:
            answers = [a for a in pull.answers if a["discussion_id"] == note["discussion_id"]]
            outcome.answered_once += len(answers) == 1
            outcome.unanswered += not answers
            outcome.doubled += len(answers) > 1
            outcome.wrong += any(pull.applied(answer) != expected.encode() for answer in answers)
        pulls = self.gitlab.pulls.values()
        outcome.pulls_without_one_summary = sum(len(p.bot_conversation) != 1 for p in pulls)
        for source, faults in (("forge", self.gitlab.faults), ("model", self._model_faults)):
            outcome.faults |= {f"{source} {name}": n for name, n in faults.items() if name}
        return outcome
