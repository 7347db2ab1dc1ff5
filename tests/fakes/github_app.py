"""The GitHub fake as a GitHub App meets it: a signed JWT buys an installation's token."""

import time
from datetime import UTC, datetime, timedelta
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.fakes.github import FakeGitHub
from tests.fakes.github_pull import timestamp
from tests.fakes.loopback import Refusal, Response, route

APP_ID, INSTALLATION = "1234", 77


@cache
def private_key(name="ours"):
    return rsa.generate_private_key(65537, 2048)


def pem(key):
    form = serialization.PrivateFormat.TraditionalOpenSSL
    return key.private_bytes(
        serialization.Encoding.PEM, form, serialization.NoEncryption()
    ).decode()


class FakeGitHubApp(FakeGitHub):
    def __init__(self, schema=None, *, enterprise=False):
        super().__init__(schema, enterprise=enterprise)
        self.account = "nitmend[bot]"
        self.token_life = timedelta(hours=1)
        self.issued = {}
        """When each installation token expires."""
        self.app_permissions = {"contents": "read", "issues": "read", "pull_requests": "write"}
        self.app_events = ["issue_comment", "pull_request", "pull_request_review"]
        self.app_events += ["pull_request_review_comment", "pull_request_review_thread"]

    @property
    def environment(self):
        return {
            "GITHUB_API_URL": self.api_url,
            "NITMEND_GITHUB_APP_ID": APP_ID,
            "NITMEND_GITHUB_APP_PRIVATE_KEY": pem(private_key()),
        }

    def hook(self, pull, action="created", **fields):
        return {
            "action": action,
            "pull_request": pull.as_json(),
            "repository": {"full_name": self.repository},
            "installation": {"id": INSTALLATION},
            "sender": {"login": "maintainer", "type": "User"},
        } | fields

    def authenticate(self, request):
        given = request.headers.get("Authorization", "").rpartition(" ")[2]
        if request.path.removeprefix(self._prefix).split("/")[1] == "app":
            _check_jwt(given)
        elif given not in self.issued or self.issued[given] < datetime.now(UTC):
            raise Refusal(401, "Bad credentials")

    def checked(self, template, request, response):
        # The schema's helper cannot fill in an App's owner, which is one of two types.
        return response if template == "/app" else super().checked(template, request, response)

    @route("GET", "/app")
    def app(self, request):
        about = {"id": int(APP_ID), "slug": "nitmend", "name": "Nitmend"}
        return about | {"permissions": self.app_permissions, "events": self.app_events}

    @route("POST", "/app/installations/{installation_id}/access_tokens")
    def access_token(self, request, installation):
        if int(installation) != INSTALLATION:
            raise Refusal(404, "Not Found")
        token = f"ghs_{next(self.ids)}_{'x' * 300}"
        self.issued[token] = datetime.now(UTC) + self.token_life
        return Response(201, {"token": token, "expires_at": timestamp(self.issued[token])})


def _check_jwt(token):
    try:
        claims = jwt.decode(token, private_key().public_key(), ["RS256"], issuer=APP_ID)
    except jwt.PyJWTError:
        raise Refusal(401, "A JSON web token could not be decoded") from None
    if claims["exp"] > time.time() + 600:
        raise Refusal(401, "'Expiration time' claim ('exp') is too far in the future")
