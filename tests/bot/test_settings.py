import pytest

from bot.settings import load_settings, operator_settings
from models.errors import NitmendError


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    monkeypatch.setenv("NITMEND_BUDGET", "2")
    monkeypatch.setenv("NITMEND_MAX_BACKLOG", "2")
    monkeypatch.setenv("NITMEND_SUMMARY", "")
    file = "budget = 3\nmax_backlog = 3\nsummary = false"
    settings = operator_settings(budget=1, mode=None).with_repository_file(file)
    assert (settings.budget, settings.max_backlog, settings.summary) == (1, 2, False)
    assert settings.mode == "automatic"


@pytest.mark.parametrize(
    "text",
    [
        'mode = "on-request"\nignore_paths = ["a b/*", "*.lock"]',
        '\ufeffMode = "On_Request"\r\n\r\nignore-paths = "a b/*, *.lock"\r\n',
    ],
)
def test_the_file_as_people_save_it(text, tmp_path, monkeypatch):
    (tmp_path / ".nitmend.toml").write_bytes(text.encode())
    monkeypatch.chdir(tmp_path)
    settings = load_settings()
    assert (settings.mode, settings.ignore_paths) == ("on-request", ("a b/*", "*.lock"))


def test_a_list_in_the_environment(monkeypatch):
    monkeypatch.setenv("NITMEND_IGNORE_USERS", "one, two\nthree\n")
    assert operator_settings().ignore_users == ("one", "two", "three")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ignore_path = []", "unknown key 'ignore_path'. Did you mean 'ignore_paths'?"),
        ("[nitmend]\nbudget = 1", "unknown section 'nitmend'"),
        ('openai_base_url = "http://127.0.0.1"', "Set OPENAI_BASE_URL in the environment"),
        ('alert_webhook = "http://127.0.0.1"', "Set NITMEND_ALERT_WEBHOOK in the environment"),
        ("min_confidence = 50", "min_confidence in .nitmend.toml"),
        ("min_confidence = nan", "min_confidence in .nitmend.toml"),
        ('mode = "sometimes"', "'automatic' or 'on-request'"),
        ("budget = -1", "budget in .nitmend.toml"),
        ("mode = automatic", "not valid TOML"),
    ],
)
def test_a_bad_file_is_explained(text, words):
    with pytest.raises(NitmendError) as error:
        operator_settings().with_repository_file(text)
    assert words in str(error.value)


def test_a_misspelt_variable_is_named_and_an_unrelated_one_ignored(monkeypatch):
    monkeypatch.setenv("NITMEND_SERVICE_HOST", "x")
    assert operator_settings().model is None
    monkeypatch.setenv("NITMEND_MODELL", "x")
    with pytest.raises(NitmendError, match=r"NITMEND_MODELL\. Did you mean NITMEND_MODEL\?"):
        operator_settings()


def test_a_bad_flag_is_named_as_a_flag():
    with pytest.raises(NitmendError, match="--min-confidence"):
        operator_settings(min_confidence=2)
