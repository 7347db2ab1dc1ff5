"""Runs the real bot against either forge's fake, from the address of a pull request."""

from bot.forges.locate import open_forge
from bot.review.run import review
from bot.settings import Settings
from bot.toolkit import Toolkit
from tests.fakes.gitlab import FakeGitLab
from tests.fakes.openai import API_KEY, MODEL

_SHIPPED = Toolkit(Settings.model_construct())


def settings_for(fake, **options):
    if isinstance(fake, FakeGitLab):
        return Settings(gitlab_url=fake.instance_url, gitlab_token=fake.token, **options)
    return Settings(github_api_url=fake.api_url, github_token=fake.token, **options)


def opened(pull, sleep=None):
    return open_forge(pull.url, settings_for(pull.forge), sleep=sleep or pull.forge.wait)


def run(pull, *, model=None, sleep=None, **options):
    """With a model, its every answer is confident enough."""
    if model:
        endpoint = {"model": MODEL, "openai_base_url": model.url, "openai_api_key": API_KEY}
        options = endpoint | {"min_confidence": 0} | options
    settings = settings_for(pull.forge, **options)
    toolkit = Toolkit(settings)
    toolkit.shipped_classifier = _SHIPPED.shipped_classifier
    return review(opened(pull, sleep), settings, toolkit, sleep=sleep or pull.forge.wait)


def applied(pull):
    """The file after a click on each of the bot's answers."""
    return [pull.applied(answer).decode() for answer in pull.answers]
