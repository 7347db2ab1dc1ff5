"""Many events, doubled and shuffled, while everything fails and the service is killed.

The forge and the model answer 429 or 502, or hang. The database is locked, or refuses writes.
"""

import random
import signal
import threading
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import cycle
from queue import SimpleQueue

import requests

from bot.service.database import Database
from bot.service.queue import JobQueue
from tests.bot.driver import NEEDS_MODEL, REMOVE, REMOVED, ROUNDED, ROUNDING, SOURCE
from tests.bot.service.harness import Service, wait_until
from tests.bot.service.sabotage import Sabotage
from tests.fakes.gitlab import FakeGitLab
from tests.fakes.loopback import Response
from tests.fakes.openai import Failure, FakeOpenAI, Hang, edit

_DATABASE_OUTAGE = 1, 6
"""Seconds, on both sides of the four after which the service answers 503."""
_BETWEEN_OUTAGES = 10, 40
_FAULT_RATE = 0.02
_MODEL_TIMEOUT = 3
_REMOVAL = edit('    print("adding up")\n', "", line=7)
_OPEN_AT_ONCE = 16
"""How many merge requests have their comments shuffled together."""


class FaultyGitLab(FakeGitLab):
    def __init__(self, seed, hang):
        super().__init__()
        self.faults, self._random, self._hang = Counter(), random.Random(seed), hang
        self.requests, self.write_count = deque(maxlen=100), 0

    def serve(self, request):
        writes = request.method != "GET"
        with self.lock:
            chance = self._random.random() / (4 if writes else 1)
            fault = self._random.choice(["429", "502", "502", "429", "502", "hang"])
            self.write_count += writes
            fault = fault if chance < _FAULT_RATE else None
            if writes and self.write_count == 1:  # So that the shortest ordeal has one.
                fault = "502"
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
    threads_given_up: int = 0
    jobs_requeued: int = 0
    takeover_seconds: float | None = None
    faults: dict = field(default_factory=dict)

    @property
    def is_exact(self):
        faultless = not (self.wrong or self.pulls_without_one_summary or self.failed_jobs)
        return faultless and self.answered_once == self.events


class Ordeal:
    """With two replicas, the second is killed last, in the middle of a job, and never returns."""

    def __init__(
        self, folder, database_url, *, events, kills, replicas, hang, per_pull=4, seed=1, model=True
    ):
        self._random, self._per_pull = random.Random(seed), per_pull
        self._sabotage, self._outages = Sabotage(database_url), Counter()
        # A service that starts during an outage says so and exits, as it should.
        self._no_outage = threading.Lock()
        self._kills, self.outcome = kills, Outcome(events)
        self.gitlab, self.model = FaultyGitLab(seed, hang), FakeOpenAI(self._model_step)
        self._model_faults, self._own_hooks = Counter(), SimpleQueue()
        variables = self.gitlab.environment | (self.model.environment if model else {})
        variables |= {"NITMEND_DATABASE_URL": database_url, "NITMEND_MIN_CONFIDENCE": "0"}
        variables |= {"NITMEND_MODEL_TIMEOUT": str(_MODEL_TIMEOUT), "NITMEND_WORKERS": "64"}
        self.services = [Service(folder / f"replica{n}", variables) for n in range(replicas)]
        self._asked, self._for_the_model = [], 0.25 if model else 0

    def run(self):
        with ExitStack() as stack:
            for part in (self.gitlab, self.model, *self.services):
                stack.enter_context(part)
            self.gitlab.on_note = lambda pull, *note: self._own_hooks.put(pull.hook(*note))
            threading.Thread(target=self._forward_own_hooks, daemon=True).start()
            events = self._events()
            over = threading.Event()
            with ThreadPoolExecutor(9) as senders, ExitStack() as ending:
                ending.callback(over.set)
                outages = senders.submit(self._break_the_database, over)
                for turn in range(self._kills):
                    first, last = (n * len(events) // self._kills for n in (turn, turn + 1))
                    sent = senders.map(self._happen, events[first:last])
                    self._kill(last=turn == self._kills - 1)
                    list(sent)
            outages.result()
            self._settle()
            self._own_hooks.put(None)
            return self._judge()

    def _break_the_database(self, over):
        """Each kind strikes once at the start, so that the shortest ordeal has both."""
        kinds = cycle([self._sabotage.locked, self._sabotage.refusing_writes])
        while len(self._outages) < 2 or not over.wait(self._random.uniform(*_BETWEEN_OUTAGES)):
            outage, is_first = next(kinds), len(self._outages) < 2
            with self._no_outage, outage():
                time.sleep(1 if is_first else self._random.uniform(*_DATABASE_OUTAGE))
            self._outages[outage.__name__.replace("_", " ")] += 1
            time.sleep(0.5)

    def _events(self):
        total, events = self.outcome.events, []
        for start in range(0, total, self._per_pull):
            paths = [f"part{n}.py" for n in range(start, min(start + self._per_pull, total))]
            pull = self.gitlab.open_pull(dict.fromkeys(paths, SOURCE))
            events += [(pull, path, self._random.random() < self._for_the_model) for path in paths]
        size = _OPEN_AT_ONCE * self._per_pull
        windows = [events[start : start + size] for start in range(0, total, size)]
        return [event for window in windows for event in self._random.sample(window, len(window))]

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

        wait_until(acknowledged, pause=0.2)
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
        # Well within the turn: a run posts all of a pull request's replies in a few writes.
        most = self.outcome.events // self._kills // self._per_pull
        writes = self.gitlab.write_count + self._random.randint(1, max(most, 1))
        wait_until(lambda: self.gitlab.write_count >= writes, pause=0.1)
        if for_good:
            self._kill_for_good(victim)
        else:
            victim.kill()
            with self._no_outage:
                victim.start()
        self.outcome.kills += 1

    def _kill_for_good(self, victim):
        survivor = self.services[0]
        replica = victim.events("listening")[-1]["replica"]
        self._stop_in_a_job(victim, replica)
        victim.kill()
        killed, self.services = time.monotonic(), [survivor]
        wait_until(lambda: replica not in self._busy_replicas(), pause=0.5)
        self.outcome.takeover_seconds = round(time.monotonic() - killed, 1)

    def _stop_in_a_job(self, victim, replica):
        """It might be idle, or finish between our look and the kill. So feed it, and freeze it."""
        while True:
            pull, note, _ = self._random.choice(self._asked)
            victim.from_gitlab(pull.hook(note))
            time.sleep(0.02)
            victim.process.send_signal(signal.SIGSTOP)
            time.sleep(0.2)  # A commit that it has sent may still land.
            if replica in self._busy_replicas():
                return
            victim.process.send_signal(signal.SIGCONT)

    def _busy_replicas(self):
        database = Database(self.services[0].environment["NITMEND_DATABASE_URL"])
        try:
            return set(JobQueue(database).running().values())
        finally:
            database.engine.dispose()

    def _settle(self):
        """It may take any time, so long as jobs keep ending."""
        service = self.services[0]

        def attempts():
            return service.metric("nitmend_jobs_total")

        def is_settled():
            return self._own_hooks.empty() and service.is_idle()

        while not is_settled():
            before = attempts()
            wait_until(lambda before=before: is_settled() or attempts() > before, 600, pause=1)
        self.outcome.failed_jobs = int(service.metric("nitmend_queue_depth", state="failed"))

    def _model_step(self, body):
        faults = {"429": Failure(429, headers={"Retry-After": "1"}), "502": Failure(502)}
        name = self._random.choice([*faults, "hang", *[None] * 17])
        self._model_faults[name] += 1
        answer = ROUNDING if NEEDS_MODEL in body["messages"][-1]["content"] else _REMOVAL
        return (faults | {"hang": Hang()}).get(name, answer)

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
        for service in self.services:
            outcome.threads_given_up += service.log.count("Gave up on")
            outcome.jobs_requeued += sum(event["jobs"] for event in service.events("requeued"))
        sources = {"forge": self.gitlab.faults, "model": self._model_faults}
        for source, faults in (sources | {"database": self._outages}).items():
            outcome.faults |= {f"{source} {name}": n for name, n in faults.items() if name}
        return outcome
