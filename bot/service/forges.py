"""The forges that the operator has configured. No address ever comes from a payload."""

from collections.abc import Callable

from github import Auth

from bot.forges.github.api import GitHubApi, github_pace
from bot.forges.github.app import GitHubApp
from bot.forges.github.pull import GitHubPull
from bot.forges.gitlab.accounts import Accounts
from bot.forges.gitlab.merge_request import GitLabMergeRequest
from bot.forges.locate import gitlab_api
from bot.forges.pace import Pace
from bot.forges.protocol import Forge, ForgeError, Gone
from bot.review.report import Report
from bot.service.job import Job, is_allowed
from bot.settings import Settings
from models.errors import NitmendError

_LONGEST_WAIT = 3
"""Seconds. For a longer rate limit, a job gives up its worker."""


class Forges:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._app = GitHubApp.from_settings(settings)
        self._paces: dict[int | None, Pace] = {}
        self.names = ["github"] if self._app or settings.github_token else []
        if settings.gitlab_token:
            self.names.append("gitlab")
            self._gitlab = gitlab_api(
                settings, longest_wait=_LONGEST_WAIT, connections=settings.workers
            )
            self._accounts = Accounts(self._gitlab)
        if not self.names:
            raise NitmendError(
                "No forge is set. Set NITMEND_GITLAB_TOKEN, or NITMEND_GITHUB_APP_ID and "
                "NITMEND_GITHUB_APP_PRIVATE_KEY."
            )

    def refusal(self, job: Job) -> str | None:
        """Why this service does not run the job."""
        if job.forge not in self.names:
            return f"no token is set for {job.forge}"
        if job.forge == "github" and not (self._settings.github_token or job.installation):
            return "the delivery is not from an installation of the App"
        if not is_allowed(job.project, self._settings.allowed_projects):
            return "the project is not in NITMEND_ALLOWED_PROJECTS"
        return None

    def run(self, job: Job, review: Callable[[Forge], Report]) -> Report:
        if refusal := self.refusal(job):  # The settings may have changed while it waited.
            raise NitmendError(f"Not reviewed: {refusal}.")
        if job.forge == "gitlab":
            return review(self._merge_request(job))
        try:
            return review(self._pull(job))
        except ForgeError as error:
            if type(error) is not ForgeError or not (self._app and job.installation):
                raise
            # The token was refused: GitHub revokes one early when the installation changes.
            self._app.forget_token(job.installation)
            return review(self._pull(job))

    def _merge_request(self, job: Job) -> Forge:
        project = job.project_id or job.project
        request = GitLabMergeRequest(self._gitlab, project, job.number, self._accounts)
        # We call it by its id, so the name beside that in the payload proves nothing.
        allowed = self._settings.allowed_projects
        if allowed and not is_allowed(request.project_name() or job.project, allowed):
            raise Gone("GitLab knows the project by a name outside NITMEND_ALLOWED_PROJECTS.")
        return request

    def _pull(self, job: Job) -> Forge:
        # GitHub counts writes by the account: an installation of the App, or else the one token.
        installation = job.installation if self._app else None
        pace = self._paces.setdefault(installation, github_pace())
        if self._app and installation:
            api = self._app.api(installation, longest_wait=_LONGEST_WAIT, pace=pace)
        else:
            assert self._settings.github_token is not None
            auth = Auth.Token(self._settings.github_token.get_secret_value())
            url = self._settings.github_api_url
            api = GitHubApi(url, auth, longest_wait=_LONGEST_WAIT, pace=pace)
        return GitHubPull(api, job.project, job.number)
