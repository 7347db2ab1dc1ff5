"""A Slack-compatible incoming webhook."""

from tests.fakes.loopback import Loopback, route


class FakeSlack(Loopback):
    def __init__(self):
        super().__init__()
        self.webhook = f"{self.url}/services/secret-path"
        self.texts = []

    @route("POST", "/services/secret-path")
    def receive(self, request):
        self.texts.append(request.json["text"])
        return b"ok"
