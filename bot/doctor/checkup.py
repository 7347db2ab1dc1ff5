"""Every check, in the order in which a user would mend things."""

from collections.abc import Iterator
from functools import partial

from bot.doctor import forges, models, service
from bot.doctor.findings import Finding, run_check
from bot.settings import Settings, load_settings, operator_settings
from bot.toolkit import Toolkit
from models.errors import NitmendError


def checkup(repository: str | None) -> Iterator[Finding]:
    try:
        settings = operator_settings()
    except NitmendError as error:
        yield Finding("settings", "failed", f"{error} The other checks need valid settings.")
        return
    yield from run_check("settings", lambda: [("ok", _described(load_settings()))])
    yield from forges.check_forges(settings, repository)
    toolkit = Toolkit(settings)
    checks = {
        "GitHub App": partial(service.check_app, settings),
        "language model": partial(models.check_language_model, settings, toolkit),
        "examples": partial(models.check_examples, settings),
        "ranker": partial(models.check_ranker, settings),
        "tone model": partial(models.check_tone, settings, toolkit),
        "alert webhook": partial(service.check_alert_webhook, settings),
        "service": partial(service.check_service, settings),
        "database": partial(service.check_database, settings),
    }
    for name, check in checks.items():
        yield from run_check(name, check)


def _described(settings: Settings) -> str:
    """Names only: an address may hold a password."""
    names = sorted(name for name, value in settings if value != Settings.model_fields[name].default)
    return f"Valid. Set: {', '.join(names)}." if names else "Valid. All are at their defaults."
