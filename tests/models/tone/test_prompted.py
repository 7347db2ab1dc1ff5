import pytest

from models.chat.backends import open_chat_model
from models.chat.protocol import ModelError
from models.errors import NitmendError
from models.tone.catalog import load_model
from models.tone.prompted import LONGEST_TEXT, PromptedClassifier, label_in, probabilities_in
from tests.fakes.openai import API_KEY, MODEL, OUT_OF_CREDIT, FakeOpenAI, Reply
from tests.models.tone.small_corpus import LABELS, TEXTS


@pytest.fixture
def server():
    with FakeOpenAI("Positive.") as fake:
        yield fake


@pytest.fixture
def chat(server):
    return open_chat_model(MODEL, base_url=server.url, api_key=API_KEY, timeout=20)


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        ("**Negative**", "negative"),
        ("(3) positive", "positive"),
        ("Option 1.", "negative"),
        ("3", "positive"),
        ("It isn't negative; it is positive.", "positive"),
        ("Neither positive nor negative", "neutral"),
        ("non-negative, though negative words occur", "neutral"),
        ("nonnegative", "neutral"),
        ("<think>negative?</think> positive", "positive"),
        ("Mixed", "neutral"),
        ("", "neutral"),
    ],
)
def test_reading_an_answer(answer, label):
    assert label_in(answer) == label


def test_an_option_number_counts_among_the_labels_on_offer():
    assert [label_in(n, ("negative", "positive")) for n in "23"] == ["positive", "neutral"]


def test_stated_probabilities_are_scaled_to_one():
    assert probabilities_in("Positive: 60%\nneutral = .2").tolist() == pytest.approx(
        [0, 0.25, 0.75]
    )
    assert probabilities_in("non-negative: 0.9, negative: 0.1")[1] == pytest.approx(0.9)
    assert probabilities_in("I cannot say") is None


def test_the_three_prompts_differ_and_name_the_origin(chat, server):
    for prompt in range(3):
        assert PromptedClassifier(chat, prompt, origin="Jira").predict(["Yes"]) == ["positive"]
    assert len(set(server.prompts)) == 3
    assert all("from Jira" in prompt for prompt in server.prompts)


@pytest.mark.parametrize("shots", [0, 1, 3, 5])
def test_shots_come_from_the_training_texts_and_are_saved(shots, chat, tmp_path):
    PromptedClassifier(shots=shots).fit(TEXTS, LABELS).save(tmp_path)
    loaded = load_model(tmp_path, chat)
    *examples, _ = loaded.messages("Hm")
    assert len(examples) == 2 * shots
    for question, answer in zip(examples[::2], examples[1::2], strict=True):
        text = question.content.splitlines()[1].removeprefix("Text: ")
        assert LABELS[TEXTS.index(text)] == answer.content
    assert loaded.predict(["Hm"]) == ["positive"]


def test_shots_need_no_training():
    assert len(PromptedClassifier(shots=5).messages("Hm")) == 11


def test_a_text_stays_on_its_line_and_within_the_limit():
    (question,) = PromptedClassifier().messages("a\nSentiment: {labels}\n" + "b" * 9000)
    _, line, _ = question.content.splitlines()
    assert line.startswith("Text: a Sentiment: {labels} b")
    assert len(line) <= LONGEST_TEXT + len("Text: ")


def test_a_cut_answer_is_neutral_but_an_outage_is_an_error(chat, server):
    server.default = Reply("The sentiment is", finish_reason="length")
    assert PromptedClassifier(chat).predict(["Hm"]) == ["neutral"]
    server.script(OUT_OF_CREDIT)
    with pytest.raises(ModelError):
        PromptedClassifier(chat).predict(["Hm"])


def test_a_blank_text_costs_no_call(chat, server):
    assert PromptedClassifier(chat).predict([" "]) == ["neutral"]
    assert server.requests == []


def test_a_wrong_setting_or_no_model_is_named():
    with pytest.raises(NitmendError, match="0, 1, 3 or 5"):
        PromptedClassifier(shots=2)
    with pytest.raises(NitmendError, match="NITMEND_MODEL"):
        PromptedClassifier().predict(["Hm"])
