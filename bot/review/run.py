"""The one function behind every entry point: read a pull request, and post what is missing."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

from bot.forges.facts import Comment, PullRequest
from bot.forges.protocol import Blocked, Forge, ForgeError, Gone, Rejected, Unavailable
from bot.review import render
from bot.review.alerts import Alert, Alerter, AlertError
from bot.review.answers import Answers
from bot.review.budget import Budget, MeteredChat
from bot.review.files import PullFiles
from bot.review.memory import LASTING, MAX_COMMENTS, Memory, Seen
from bot.review.outbox import Outbox
from bot.review.propose import Proposer
from bot.review.reasons import Reason
from bot.review.report import Decision, Report
from bot.review.suggestion import Suggestion
from bot.review.summary import Summary
from bot.review.tone import read_tones
from bot.review.triage import Attempt, Help, Skip, Triage
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.chat.protocol import ModelError
from models.errors import NitmendError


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
    return _Run(forge, Outbox(forge, sleep), forge.pull_request(), settings, toolkit).finish()


class _Run:
    def __init__(
        self, forge: Forge, outbox: Outbox, pull: PullRequest, settings: Settings, toolkit: Toolkit
    ) -> None:
        self.forge, self.outbox, self.pull = forge, outbox, pull
        self.settings, self.toolkit = settings, toolkit
        webhook = settings.alert_webhook
        self.summary = Summary(forge, outbox, pull, webhook.get_secret_value() if webhook else "")
        self.memory = self.summary.memory or Memory()
        can_write = cache(forge.can_write)
        self.triage = Triage(pull, settings, self.summary.memory, can_write, datetime.now(UTC))
        self.answers = Answers(forge, outbox, pull, self.triage.answers)
        self.alerter = Alerter(forge, outbox, pull, settings)
        self.budget = Budget(settings.budget, self.memory.tokens)
        self.files = PullFiles(forge)
        self.report = Report(pull.url, settings.dry_run, warnings=list(pull.gaps))
        self.seen: dict[Comment, Seen] = {}

    def finish(self) -> Report:
        if len(self.triage.spoken) > MAX_COMMENTS:
            raise NitmendError(
                f"{self.pull.url} has over {MAX_COMMENTS:,} comments, more than Nitmend can "
                "remember. Continue in a new pull request."
            )
        alerts = self._read_tone()
        outcomes = self._decide()
        self.report.tokens = self.budget.spent
        self.report.warnings += self.budget.failures
        if self.settings.dry_run:
            self.report.decisions = [Decision(o) for o in outcomes if not isinstance(o, Help)]
        else:
            self._publish(outcomes, alerts)
        return self.report

    def _read_tone(self) -> list[Alert]:
        spoken = self.triage.spoken
        new = [comment for comment in spoken if not self.memory.recall(comment)]
        tones = read_tones(new, self.toolkit, self.budget, self.triage.is_writer)
        alerts = []
        for comment in spoken:
            seen = self.memory.recall(comment)
            if seen is None:
                tone, earlier = tones[comment.id], self.memory.of_any_version(comment)
                seen = Seen(tone.sentiment, alerted=earlier is not None and earlier.alerted)
                if tone.toxic and not seen.alerted and self._may_alert(comment):
                    alerts.append(Alert(comment, tone.toxicity, self._kinder_wording(comment)))
                    # Without the webhook's secret this bit could not be hidden.
                    seen = replace(seen, alerted=self.settings.alert_webhook is not None)
            self.seen[comment] = seen
            self.report.sentiments[seen.sentiment] += 1
        return alerts

    def _may_alert(self, comment: Comment) -> bool:
        wanted = self.alerter.is_active and not self.settings.dry_run
        return wanted and not self.triage.left_behind(comment)

    def _kinder_wording(self, comment: Comment) -> str | None:
        wanted = self.toolkit.has_model and self.alerter.has_private_channel
        if not (wanted and self.triage.is_writer(comment) and self.toolkit.chat):
            return None
        from models.tone.kinder import kinder_wording

        # An account of its own, because a failure here must not show in the public report.
        private = Budget(self.budget.limit, self.budget.total)
        try:
            return kinder_wording(MeteredChat(self.toolkit.chat, private), comment.body).text
        except ModelError as error:
            self.report.private_warnings.append(str(error))
            return None
        finally:
            self.budget.spent_before += private.spent

    def _decide(self) -> list[Suggestion | Skip | Help]:
        proposer = Proposer(
            self.files,
            self.toolkit,
            self.settings,
            self.budget,
            self.pull.head,
            self.answers.offers,
        )
        verdicts = list(self.triage.verdicts())
        attempts = [verdict for verdict in verdicts if isinstance(verdict, Attempt)]
        # Commands, then the newest, get the budget and the backlog's room first.
        attempts.sort(key=lambda a: (a.commanded, a.comment.created), reverse=True)
        decided: dict[str, Suggestion | Skip] = {}
        room = self.settings.max_backlog
        for attempt in attempts:
            full = attempt.backlog and not room
            outcome = attempt.skip(Reason.BACKLOG) if full else proposer.decide(attempt)
            room -= attempt.backlog and isinstance(outcome, Suggestion)
            decided[attempt.comment.id] = outcome
        if self.budget.spent or self.budget.failures:
            decided = self._without_stale(decided)
        return [decided[v.comment.id] if isinstance(v, Attempt) else v for v in verdicts]

    def _without_stale(self, decided: dict[str, Suggestion | Skip]) -> dict[str, Suggestion | Skip]:
        """A model is slow enough for a push to land meanwhile. That push's own run tries again."""
        suggestions = {key: s for key, s in decided.items() if isinstance(s, Suggestion)}
        if not suggestions or (head := self.forge.head()) == self.pull.head:
            return decided
        return decided | {
            key: Skip(s.thread, s.comment, Reason.OUTDATED)
            for key, s in suggestions.items()
            if self.files.text(s.change.path, head) != s.change.source
        }

    def _publish(self, outcomes: list[Suggestion | Skip | Help], alerts: list[Alert]) -> None:
        self.outbox.remove_doubles(self.pull.comments)
        if not self.memory.knows_head(self.pull.head):
            self.answers.follow_push(self.files)
        try:
            for outcome in outcomes:
                self._post(outcome)
            self._answer_sweeps()
        except Unavailable:
            # Keep the account of the tokens spent. The next run finds these comments toxic again.
            for alert in alerts:
                del self.seen[alert.comment]
            with suppress(ForgeError):
                self._save_summary()
            raise
        self._save_summary()
        doubles = self.outbox.settle_race(created_summary=self.summary.created)
        if self.summary.comment not in doubles:
            self._send(alerts)

    def _post(self, outcome: Suggestion | Skip | Help) -> None:
        if isinstance(outcome, Help):
            with suppress(Gone):
                self.answers.say(outcome.thread, outcome.comment, render.HELP)
            return
        try:
            decision = self._answer(outcome)
        except Gone:
            decision = Decision(Skip(outcome.thread, outcome.comment, Reason.DELETED))
        except (Rejected, Blocked) as error:
            reason = Reason.REJECTED if isinstance(error, Rejected) else Reason.NOT_POSTED
            decision = Decision(Skip(outcome.thread, outcome.comment, reason))
            if str(error) not in self.report.failures:
                self.report.failures.append(str(error))
        self.report.decisions.append(decision)
        if outcome.comment in self.seen and isinstance(decision.outcome, Skip):
            self._remember(decision.outcome)

    def _answer(self, outcome: Suggestion | Skip) -> Decision:
        if isinstance(outcome, Suggestion):
            return Decision(self.answers.suggest(outcome), posted=True)
        if outcome.explain:
            self.answers.explain(outcome)
        elif outcome.reason in (Reason.NO_CANDIDATE, Reason.LOW_CONFIDENCE):
            self.answers.withdraw(outcome.comment)
        return Decision(outcome, posted=outcome.explain)

    def _remember(self, skip: Skip) -> None:
        seen = self.seen[skip.comment]
        if skip.reason in LASTING:
            self.seen[skip.comment] = replace(seen, outcome=skip.reason)
        elif skip.reason in (Reason.MODEL_FAILED, Reason.NOT_POSTED, Reason.OUTDATED):
            # Still to do: an older verdict on this thread must not stand in for one.
            stands = seen.outcome in (Reason.ANSWERED, Reason.BACKLOG, Reason.REFUSED)
            self.seen[skip.comment] = seen if stands else replace(seen, outcome=None)

    def _answer_sweeps(self) -> None:
        open_threads = sum(not thread.resolved for thread in self.pull.threads)
        for command in self.triage.sweeps:
            text = render.sweep_result(self.report.suggestions_posted, open_threads)
            self.answers.say(None, command, text)

    def _save_summary(self) -> None:
        if not (self.summary.comment or self._needs_summary()):
            return
        seen = (
            (comment, replace(seen, outcome=Reason.ANSWERED) if comment in self.answers else seen)
            for comment, seen in self.seen.items()
        )
        offers = Counter(offer.state for offer in self.answers.offers.values())
        self.summary.save(
            Memory.of(self.budget.total, self.pull.head, seen),
            render.summary(self.report.sentiments, offers, show=self._shows_summary),
        )

    def _needs_summary(self) -> bool:
        # Alerts need the memory before any review. Were it written only for toxic comments,
        # its mere presence would give them away.
        remembers = self.settings.alert_webhook is not None or self.budget.total > 0
        return self.pull.is_open and (self.pull.reviewed or (remembers and bool(self.seen)))

    @property
    def _shows_summary(self) -> bool:
        return self.settings.summary and self.pull.reviewed

    def _send(self, alerts: list[Alert]) -> None:
        """After the memory is saved, so that a failing save cannot repeat an alert on every run."""
        if not alerts or (self.settings.alert_webhook and not self.summary.comment):
            return
        for alert in alerts:
            try:
                self.alerter.send(alert)
            except AlertError as error:
                self.report.private_warnings.append(str(error))
                del self.seen[alert.comment]  # So the next run tries again.
        self._save_summary()
        self.alerter.act_in_public(alerts[0].comment)
