"""Runs the real bot against either forge's fake, from the address of a pull request."""

from bot.forges.locate import open_forge
from bot.review.run import review
from bot.settings import Settings
from bot.toolkit import Toolkit
from tests.fakes.git import suggestion_blocks
from tests.fakes.gitlab import FakeGitLab
from tests.fakes.openai import API_KEY, MODEL

_SHIPPED = Toolkit(Settings.model_construct())


def settings_for(fake, **options):
    if isinstance(fake, FakeGitLab):
        return Settings(gitlab_url=fake.instance_url, gitlab_token=fake.token, **options)
    return Settings(github_api_url=fake.api_url, github_token=fake.token, **options)


def opened(pull, sleep=None):
    return open_forge(pull.url, settings_for(pull.forge), sleep=sleep or pull.forge.wait)


def installed(forge, *, model=None, sleep=None, **options):
    """A function that handles one event on a pull request. It keeps its models between events."""
    if model:
        endpoint = {"model": MODEL, "openai_base_url": model.url, "openai_api_key": API_KEY}
        options = endpoint | {"min_confidence": 0} | options
    settings, sleep = settings_for(forge, **options), sleep or forge.wait
    toolkit = Toolkit(settings)
    toolkit.shipped_classifier = _SHIPPED.shipped_classifier
    return lambda pull: review(
        open_forge(pull.url, settings, sleep=sleep), settings, toolkit, sleep=sleep
    )


def run(pull, **options):
    """With a model, its every answer is confident enough."""
    return installed(pull.forge, **options)(pull)


def clickable(pull):
    return [answer for answer in pull.answers if suggestion_blocks(answer["body"])]


def applied(pull):
    """The file after a click on each of the bot's answers."""
    return [pull.applied(answer).decode() for answer in pull.answers]
