"""The one function behind every entry point: read a pull request, and post what is missing."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from bot.forges.facts import Comment, PullRequest, Thread
from bot.forges.protocol import Forge, ForgeError, Reactions
from bot.review import checklist, render
from bot.review.alerts import Alerter
from bot.review.answers import Answers, Outcome
from bot.review.budget import Budget
from bot.review.committing import commit_suggestions
from bot.review.deciding import Decided, decide_all, without_repeats
from bot.review.files import PullFiles
from bot.review.guard import guarded, untimed
from bot.review.in_order import rows_at_once
from bot.review.ledger import Ledger
from bot.review.memory import MAX_COMMENTS, Memory
from bot.review.outbox import Outbox
from bot.review.propose import Proposer
from bot.review.reasons import Reason
from bot.review.report import Decision, Report
from bot.review.standing import Standing
from bot.review.suggestion import Suggestion
from bot.review.summary import Summary
from bot.review.tone import ToneReader
from bot.review.triage import Triage
from bot.review.verdicts import Attempt, Commit, Help, Skip, Verdict
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.tone.verdict import Tone

_SECONDS_TO_READ_A_THREAD = 10
_STILL_ASKED = (Reason.ANSWERED, Reason.HOLDS_SUGGESTION)


def review(
    forge: Forge,
    settings: Settings,
    toolkit: Toolkit,
    *,
    sleep: Callable[[float], None] = time.sleep,
) -> Report:
    """`settings` are the operator's; the repository's own are added here.

    Raises `ForgeError` if the forge fails. What was posted by then stands, and the next run
    does the rest.
    """
    settings = settings.with_repository_file(forge.settings_file())
    pull = forge.pull_request()
    return _Run(forge, Outbox(forge, pull, sleep), pull, settings, toolkit).finish()


class _Run:
    def __init__(
        self, forge: Forge, outbox: Outbox, pull: PullRequest, settings: Settings, toolkit: Toolkit
    ) -> None:
        self.forge, self.outbox, self.pull = forge, outbox, pull
        self.settings, self.toolkit = settings, toolkit
        webhook = settings.alert_webhook
        self.summary = Summary(outbox, pull, webhook.get_secret_value() if webhook else "")
        self.memory = self.summary.memory or Memory()
        self.budget = Budget(settings.budget, self.memory.tokens)
        self.files = PullFiles(forge)
        self.report = Report(pull.url, settings.dry_run, warnings=list(pull.gaps))
        self.writers: dict[str | None, bool] = {}
        self.standing = self._standing()
        now = datetime.now(UTC)
        self.triage = Triage(
            self.standing.pull,
            settings,
            self.summary.memory,
            self._can_write,
            now,
            toolkit.has_model,
        )

    def finish(self) -> Report:
        """Suggestions go out before any tone is read, so that no flood of comments delays them."""
        verdicts, retired = self._triage()
        outcomes = self._decide(verdicts, retired)
        ledger = Ledger(self.memory, self._remembered())
        if self.settings.dry_run:
            self.report.decisions = [Decision(o) for o in outcomes if not isinstance(o, Help)]
            self._read_tone(ledger)
        else:
            self._post(outcomes, retired, ledger)
            self._sum_up(ledger, self._read_tone(ledger))
        return self.report

    def _can_write(self, account: str) -> bool:
        if account not in self.writers:
            with untimed():
                self.writers[account] = self.forge.can_write(account)
        return self.writers[account]

    def _is_known_writer(self, comment: Comment) -> bool:
        return self.writers.get(comment.author, False)

    def _standing(self) -> Standing:
        standing = Standing(self.pull, self.memory)
        if not self.memory.knows_head(self.pull.head):
            standing.follow_push(self.files, self.pull.head)
        if isinstance(self.forge, Reactions):
            author = self.pull.author
            standing.follow_thumbs(self.forge, lambda name: name == author or self._can_write(name))
        return standing

    def _triage(self) -> tuple[list[Verdict], dict[str, str]]:
        """The verdicts, and why each answer that its thread has overtaken is withdrawn."""
        verdicts: list[Verdict] = []
        retired: dict[str, str] = {}
        for thread in self.triage.pull.threads:
            first = thread.comments[0]
            read = partial(self._read, thread)
            found = guarded(read, first.url, _SECONDS_TO_READ_A_THREAD, of_cpu=True)
            if isinstance(found, Reason):
                found = [Skip(thread, first, found)], {}
            verdicts += found[0]
            retired |= found[1]
        return [*verdicts, *self.triage.elsewhere()], retired

    def _read(self, thread: Thread) -> tuple[list[Verdict], dict[str, str]]:
        endings = self.triage.retired_in(thread)
        return self.triage.in_thread(thread), {to: why.value for to, why in endings.items()}

    def _decide(self, verdicts: list[Verdict], retired: dict[str, str]) -> list[Outcome]:
        offers = self.standing.open_offers(without=retired)
        settings, head = self.settings, self.pull.head
        attempts = [verdict for verdict in verdicts if isinstance(verdict, Attempt)]
        asking = [
            verdict.thread
            for verdict in verdicts
            if verdict.thread and (not isinstance(verdict, Skip) or verdict.reason in _STILL_ASKED)
        ]
        decided = decide_all(
            attempts,
            Proposer(self.files, self.toolkit, settings, self.budget, head, offers, asking).decide,
            self.budget,
            max_backlog=settings.max_backlog,
            at_once=rows_at_once(settings),
        )
        if self.budget.spent or self.budget.failures:
            decided = self._without_stale(decided)
        decided = without_repeats(attempts, decided, offers)
        return [decided[v.comment.id] if isinstance(v, Attempt) else v for v in verdicts]

    def _without_stale(self, decided: dict[str, Decided]) -> dict[str, Decided]:
        """A model is slow enough for a push to land meanwhile. That push's own run tries again."""
        suggestions = {key: s for key, s in decided.items() if isinstance(s, Suggestion)}
        if not suggestions or (head := self.forge.head()) == self.pull.head:
            return decided
        return decided | {
            key: Skip(s.thread, s.comment, Reason.OUTDATED)
            for key, s in suggestions.items()
            if any(self.files.text(change.path, head) != change.source for change in s.changes)
        }

    def _remembered(self) -> list[Comment]:
        """The comments that the memory has room for. Outsiders cannot crowd out the others."""
        spoken = self.triage.spoken
        if len(spoken) > MAX_COMMENTS:
            self.report.warnings.append(
                f"{self.pull.url} has over {MAX_COMMENTS:,} comments, so Nitmend does not "
                "remember or read the tone of them all. Continue in a new pull request."
            )
        return sorted(spoken, key=lambda c: (not self._is_known_writer(c), c.created))[
            :MAX_COMMENTS
        ]

    def _post(self, outcomes: list[Outcome], retired: dict[str, str], ledger: Ledger) -> None:
        answers = Answers(self.outbox, self.standing, retired, self.report.failures)
        try:
            self.outbox.remove_doubles(self.pull.comments)
            for leftover in self.standing.leftovers:
                self.outbox.delete(leftover)
            self.report.decisions = answers.post([o for o in outcomes if not isinstance(o, Commit)])
            self._answer_sweeps(answers)
            for command in (o for o in outcomes if isinstance(o, Commit)):
                self._commit(command, answers)
        except ForgeError:
            self._keep_account(outcomes, ledger)
            raise
        for decision in self.report.decisions:
            if isinstance(decision.outcome, Skip):
                ledger.note_skip(decision.outcome)

    def _answer_sweeps(self, answers: Answers) -> None:
        open_threads = sum(not thread.resolved for thread in self.pull.threads)
        for command in self.triage.sweeps:
            text = render.sweep_result(self.report.suggestions_posted, open_threads)
            answers.say(None, command, text)

    def _commit(self, command: Commit, answers: Answers) -> None:
        committed = commit_suggestions(self.forge, self.settings, command.comment)
        answers.say(command.thread, command.comment, committed.text)
        if committed.head:  # A commit by the Action's token starts no run that would do this.
            self.standing.follow_push(self.files, committed.head)
            self.standing.save(self.outbox)

    def _keep_account(self, outcomes: list[Outcome], ledger: Ledger) -> None:
        """After a failure, try to record the tokens spent, and the silences that they bought."""
        if not self.budget.spent:
            return
        silent: dict[Thread | None, bool] = {}
        for outcome in outcomes:
            quiet = isinstance(outcome, Skip) and not outcome.explain
            quiet = quiet and outcome.comment.id not in self.triage.answers
            silent[outcome.thread] = quiet and silent.get(outcome.thread, True)
            if isinstance(outcome, Skip):
                ledger.note_skip(outcome)
        finished = [
            c for thread, quiet in silent.items() if thread and quiet for c in thread.comments
        ]
        with suppress(ForgeError):
            self.summary.save(ledger.memory_after_failure(self.budget.total, finished))

    def _read_tone(self, ledger: Ledger) -> dict[Comment, Tone]:
        """Returns the toxic comments."""
        unread = ledger.unread
        reader = ToneReader(self.toolkit, self.budget, self._is_known_writer, self.triage.is_writer)
        tones, toxic = reader.read(unread), {}
        for comment in (comment for comment in unread if comment.id in tones):
            tone = tones[comment.id]
            ledger.note_tone(comment, tone.sentiment if tone else "neutral")
            if tone and tone.toxic and not self.triage.left_behind(comment):
                toxic[comment] = tone
        if left := len(ledger.unread):
            self.report.warnings.append(f"The tone of {left:,} comments is left for the next run.")
        self.report.sentiments = ledger.sentiments
        self.report.tokens = self.budget.spent
        self.report.warnings += self.budget.failures
        return toxic

    def _sum_up(self, ledger: Ledger, toxic: dict[Comment, Tone]) -> None:
        """Alerts go before the memory that records them: a rare repeat is better than a loss."""
        needed = bool(self.summary.comment) or self._needs_summary(ledger)
        text = self._summary_text(ledger)
        if needed and self.settings.alert_webhook and not self.summary.comment:
            # Whatever the tone. It proves that an alert can be recorded, and settles a race.
            self.summary.save(None, text)
            if self.summary.comment in self.outbox.settle_race(created_summary=True):
                return
        alerter = Alerter(self.forge, self.outbox, self.pull, self.settings, ledger, self.report)
        try:
            if needed or not self.settings.alert_webhook:
                alerter.alert(toxic, partial(self._kinder_wording, alerter))
        finally:
            if needed:
                memory = ledger.memory(self.budget.total, self.pull.head, self.standing.answers)
                self.summary.save(memory, text)
        self.outbox.settle_race(created_summary=self.summary.created)

    def _kinder_wording(self, alerter: Alerter, comment: Comment) -> str | None:
        chat = self.toolkit.chat if self.toolkit.has_model else None
        if not (chat and self.triage.is_writer(comment)):
            return None
        return alerter.kinder_wording(comment, chat, self.budget)

    def _needs_summary(self, ledger: Ledger) -> bool:
        # Alerts need the memory. Were it written only for toxic comments, it would give them away.
        alerts = self.settings.alert_webhook or self.settings.toxicity_label
        outcomes = {seen.outcome for seen in ledger.seen.values()}
        remembers = (
            (alerts and ledger.seen)
            or self.budget.total
            or self.standing.answers
            or outcomes & {Reason.REFUSED, Reason.REJECTED, Reason.TIMED_OUT}
        )
        return self.pull.is_open and bool(remembers or self._has_news(ledger))

    def _has_news(self, ledger: Ledger) -> bool:
        suggested = any(answer.state for answer in self.standing.answers.values())
        return suggested or len(ledger.seen) >= checklist.MIN_COMMENTS

    def _summary_text(self, ledger: Ledger) -> Callable[[int], str]:
        if not self._has_news(ledger):
            return lambda room: ""
        if not self.settings.summary:
            return lambda room: checklist.SWITCHED_OFF
        answers, report = self.standing.answers, self.report
        return checklist.Checklist(
            self.pull, answers, report.decisions, report.sentiments, self.settings.allow_commit
        ).text
