from tests.bot.forges.conftest import forge, gitlab  # noqa: F401
