"""Settings: flags win over the environment, which wins over `.nitmend.toml`."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pathspec import GitIgnoreSpec
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    TypeAdapter,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from models.errors import NitmendError

REPOSITORY_FILE = ".nitmend.toml"
_PREFIX = "NITMEND_"


def _split_names(value: object) -> object:
    if not isinstance(value, str):
        return value
    return [name.strip() for name in re.split(r"[,\n]", value) if name.strip()]


@lru_cache(maxsize=64)
def _matcher(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)


def _check_patterns(patterns: tuple[str, ...]) -> tuple[str, ...]:
    _matcher(patterns)
    return patterns


def _check_url(url: str) -> str:
    TypeAdapter(HttpUrl).validate_python(url)
    return url.rstrip("/")


def _trim_secret(secret: SecretStr) -> SecretStr:
    # A pasted line break would otherwise surface, with the secret, in an HTTP library's error.
    value = secret.get_secret_value().strip()
    if not (value.isascii() and value.isprintable()):
        raise ValueError("it holds a line break or a character that no key has")
    return SecretStr(value)


def _check_secret_url(secret: SecretStr) -> SecretStr:
    _check_url(secret.get_secret_value())
    return secret


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_names)]
Url = Annotated[str, AfterValidator(_check_url)]
Token = Annotated[SecretStr, AfterValidator(_trim_secret)]
SecretUrl = Annotated[Token, AfterValidator(_check_secret_url)]
Mode = Annotated[
    Literal["automatic", "on-request"],
    BeforeValidator(lambda mode: str(mode).lower().replace("_", "-")),
]


class Policy(BaseModel):
    """What a repository may set for itself."""

    model_config = {"frozen": True, "use_attribute_docstrings": True}

    mode: Mode = "automatic"
    """`automatic` answers requests unprompted; `on-request` waits for `/nitmend`."""
    dry_run: bool = False
    """Decide and report, but post nothing and send no alert."""
    min_confidence: float | None = Field(default=None, ge=0, le=1)
    """The confidence that an unprompted suggestion needs. Unset: the ranker's own threshold."""
    ignore_paths: Annotated[Names, AfterValidator(_check_patterns)] = ()
    """Files that get no suggestions, as `.gitignore` patterns."""
    ignore_users: Names = ()
    """Accounts whose comments are neither answered nor counted."""
    budget: int = Field(default=100_000, ge=0)
    """Language-model tokens for one pull request, over its whole life. No call starts past it."""
    max_backlog: int = Field(default=10, ge=0)
    """On a pull request's first run, the most suggestions for comments over a day old."""
    summary: bool = True
    """Show the tone and the suggestions in the summary comment. Off, it shrinks to one line."""
    allow_commit: bool = False
    """Let the author use `/nitmend commit`. Only `.nitmend.toml` can turn this on."""
    toxicity_label: str | None = Field(default=None, min_length=1, max_length=50)
    """A label to add when a comment is toxic. This is public."""
    toxicity_reply: bool = False
    """Answer the first toxic comment with a gentle reply. This is public."""

    def ignores_path(self, path: str) -> bool:
        return _matcher(self.ignore_paths).match_file(path)

    def ignores_user(self, account: str | None) -> bool:
        names = (name.lower().removeprefix("@") for name in self.ignore_users)
        return (account or "").lower() in names


class Settings(BaseSettings, Policy):
    """The policy, and what only the operator may set: models, endpoints and secrets."""

    model_config = SettingsConfigDict(
        env_prefix=_PREFIX, env_ignore_empty=True, validate_by_name=True
    )

    model: str | None = None
    """A model's name at the endpoint, `local` for the editor, or `local:` and a name or folder."""
    openai_base_url: Url | None = Field(default=None, validation_alias="OPENAI_BASE_URL")
    """An OpenAI-compatible endpoint. Unset: OpenAI's own."""
    openai_api_key: Token | None = Field(default=None, validation_alias="OPENAI_API_KEY")
    """The endpoint's key, if it needs one."""
    model_timeout: float = Field(default=60, gt=0)
    """Seconds to wait for the language model's answer."""
    time_limit: float | None = Field(default=None, gt=0, le=86_400)
    """Seconds of work on one thread or row. Unset: 30, or 900 with a language model."""
    examples: Path | None = None
    """A history file to draw the few-shot examples from. Unset: the starter pool."""
    shots: int = Field(default=3, ge=0, le=20)
    """How many examples a prompt holds."""
    persona: bool = False
    """Open the prompt with an expert developer's persona."""
    prompt: str = "auto"
    """The revision prompt, by name or as a file. `auto` is `json` at an endpoint, else `P1`."""
    ranker: Path | None = None
    """A ranker saved by `nitmend train ranker`. Unset: the shipped one."""
    tone_model: str | None = None
    """The sentiment classifier. Unset: the shipped one."""
    alert_webhook: SecretUrl | None = None
    """A Slack-compatible webhook that is told, privately, of toxic comments."""
    github_token: Token | None = Field(default=None, validation_alias="GITHUB_TOKEN")
    """The token for GitHub."""
    github_api_url: Url = Field(default="https://api.github.com", validation_alias="GITHUB_API_URL")
    """GitHub's REST address. For Enterprise Server, `https://HOST/api/v3`."""
    gitlab_url: Url = "https://gitlab.com"
    """The GitLab instance."""
    gitlab_token: Token | None = None
    """A GitLab token with the `api` scope."""
    webhook_secret: Token | None = None
    """The service: GitLab's secret token, and the secret that GitHub signs deliveries with."""
    gitlab_signing_tokens: Token | None = None
    """The service: the signing tokens (`whsec_...`) of GitLab's webhooks, comma-separated."""
    github_app_id: str | None = None
    """The service: the GitHub App's ID or client ID."""
    github_app_private_key: SecretStr | None = None
    """The service: the GitHub App's private key, as PEM text or the path of its file."""
    allowed_projects: Names = ()
    """The service: the projects served, such as `acme/shop` or `acme/*`. Unset: all."""
    database_url: Token = SecretStr("sqlite:///nitmend.sqlite")
    """The service: where jobs are kept, as `sqlite:///FILE` or `postgresql://...`."""
    workers: int = Field(default=16, ge=1, le=256)
    """The service: how many pull requests a replica reviews at once."""
    job_attempts: int = Field(default=13, ge=1, le=100)
    """The service: tries before a job is set aside as failed. The default spans about an hour."""

    def with_repository_file(self, text: str | None) -> Self:
        """Add what `.nitmend.toml` sets and the operator has not."""
        policy = _read_policy(text or "")
        names = policy.model_fields_set - self.model_fields_set
        update = {name: getattr(policy, name) for name in names}
        # The operator can forbid commits, but only the repository can allow them.
        commits = policy.allow_commit and update.get("allow_commit", self.allow_commit)
        return self.model_copy(update=update | {"allow_commit": commits})


def variable_name(field: str) -> str:
    alias = Settings.model_fields[field].validation_alias
    return alias if isinstance(alias, str) else _PREFIX + field.upper()


def operator_settings(**flags: Any) -> Settings:
    """The environment and the flags. A flag that is None was not given."""
    _refuse_misspelt_variables()
    given = {name: value for name, value in flags.items() if value is not None}

    def origin(key: str) -> str:
        if key in given:
            return "--" + key.replace("_", "-")
        return variable_name(key) if key in Settings.model_fields else key

    try:
        return Settings(**given)
    except ValidationError as error:
        raise _invalid(error, origin) from None


def load_settings(**flags: Any) -> Settings:
    """For commands that work on local files: also read the working directory's settings file."""
    file = Path(REPOSITORY_FILE)
    text = file.read_text(encoding="utf-8", errors="replace") if file.is_file() else None
    return operator_settings(**flags).with_repository_file(text)


def _read_policy(text: str) -> Policy:
    try:
        table = tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise NitmendError(f"{REPOSITORY_FILE} is not valid TOML: {error}. Correct it.") from None
    values = {key.lower().replace("-", "_"): value for key, value in table.items()}
    for key, value in values.items():
        if key not in Policy.model_fields:
            raise NitmendError(f"{REPOSITORY_FILE}: {_explain_unknown(key, value)}")
    try:
        return Policy.model_validate(values)
    except ValidationError as error:
        raise _invalid(error, lambda key: f"{key} in {REPOSITORY_FILE}") from None


def _explain_unknown(key: str, value: object) -> str:
    if isinstance(value, dict):
        return f"unknown section {key!r}. Put the settings at the top level, under no heading."
    if operator_key := _nearest(
        key, Settings.model_fields.keys() - Policy.model_fields.keys(), 0.8
    ):
        return f"{key!r} cannot be set here. Set {variable_name(operator_key)} in the environment."
    return f"unknown key {key!r}. Did you mean {_nearest(key, Policy.model_fields, 0)!r}?"


def _refuse_misspelt_variables() -> None:
    # Only near misses: Kubernetes, for one, sets NITMEND_PORT and others for a service so named.
    for variable in os.environ:
        key = variable.removeprefix(_PREFIX).lower()
        if variable.startswith(_PREFIX) and key not in Settings.model_fields:
            nearest = _nearest(key, Settings.model_fields, 0.8)
            if nearest:
                raise NitmendError(
                    f"Unknown setting {variable}. Did you mean {variable_name(nearest)}?"
                )


def _nearest(key: str, known: Iterable[str], cutoff: float) -> str | None:
    return next(iter(difflib.get_close_matches(key, list(known), n=1, cutoff=cutoff)), None)


def _invalid(error: ValidationError, origin: Callable[[str], str]) -> NitmendError:
    # The value is left out: it may be a secret.
    fault = error.errors()[0]
    problem = fault["msg"].removeprefix("Value error, ")
    return NitmendError(f"Bad setting {origin(str(fault['loc'][0]))}: {problem}. Correct it.")
