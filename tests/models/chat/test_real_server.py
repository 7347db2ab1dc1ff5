"""The openai client against `transformers serve`, with a real model behind it."""

import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from models.chat.endpoint import Endpoint
from models.chat.protocol import Message, ModelError
from tests.bot.service.harness import wait_until
from tests.models.hub import CHAT_MODEL, downloaded


@pytest.fixture(scope="module")
def endpoint():
    folder = downloaded(CHAT_MODEL)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", "--host", "127.0.0.1"]
    with subprocess.Popen([*command, "--port", str(port), "--dtype", "float32"]) as server:

        def is_up():
            assert server.poll() is None
            with suppress(requests.RequestException):
                return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok

        try:
            wait_until(is_up, 180, pause=0.3)
            yield Endpoint(folder, base_url=f"http://127.0.0.1:{port}/v1", api_key="", timeout=180)
        finally:
            server.kill()


def test_it_gets_an_answer_and_its_cost(endpoint):
    question = Message("user", "What is the capital of France? Answer in one sentence.")
    answer = endpoint.complete([question], max_tokens=20)
    assert "Paris" in answer.text
    assert 20 < answer.tokens < 100


def test_a_cut_off_answer_is_not_used(endpoint):
    with pytest.raises(ModelError, match="cut off"):
        endpoint.complete([Message("user", "Write a long story about a lighthouse.")], max_tokens=3)
