import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.tone.detectors.panel import Panel
from models.tone.ensembles.features import entropies, partial_polarities
from models.tone.ensembles.folds import assign_folds
from models.tone.ensembles.majority import vote_shares
from models.tone.ensembles.stacker import STACKING_LEARNERS, Stacker, votes
from models.tone.ensembles.transformer import with_votes
from models.tone.sentiment_model import likeliest, one_hot
from models.tone.verdict import SENTIMENTS
from tests.models.tone.small_corpus import LABELS, TEXTS, UNSEEN, UNSEEN_LABELS

SHORT = {"-": "negative", "0": "neutral", "+": "positive"}


def ballots(signs):
    return one_hot(SHORT[sign] for sign in signs).reshape(1, -1)


@pytest.mark.parametrize(
    ("signs", "winner"),
    [("+++--", "+"), ("--0+-", "-"), ("++--0", "0"), ("+-", "0"), ("+0", "0"), ("--", "-")],
)
def test_the_majority_wins_and_a_tie_is_neutral(signs, winner):
    assert likeliest(vote_shares(ballots(signs))) == [SHORT[winner]]


def test_a_model_with_no_neutral_class_never_ties_to_it():
    assert likeliest(np.array([[0.5, 0, 0.5]])) == ["negative"]


def test_entropy_is_as_in_the_papers_examples():
    polar, adjectives, verbs = entropies(["The API is great, but it's slow"])[0]
    assert (polar, adjectives, verbs) == pytest.approx((math.log(2), math.log(2), 0))
    assert entropies(["great slow slow"])[0, 0] == pytest.approx(0.6365, abs=1e-4)


def test_partial_polarity_reads_the_first_and_last_sentences():
    found = votes(partial_polarities(["I like this tool. It parses. But it is ugly", ""]))
    assert found == [["positive", "neutral"], ["negative", "neutral"]]


def test_the_transformer_reads_the_labels_first():
    assert with_votes(["Hm"], ballots("+0")) == ["positive neutral : Hm"]


@pytest.mark.parametrize("learner", STACKING_LEARNERS)
def test_each_learner_finds_out_whom_to_trust(learner):
    # The only informed member always names the next label along.
    def opinions(labels):
        return np.hstack([np.roll(one_hot(labels), 1, axis=1), one_hot(["neutral"] * len(labels))])

    stacker = Stacker(learner, bag_of_words=False).fit(TEXTS, opinions(LABELS), LABELS)
    assert likeliest(stacker.probabilities(UNSEEN, opinions(UNSEEN_LABELS))) == UNSEEN_LABELS


def test_the_bag_of_words_decides_where_the_members_know_nothing():
    silent = one_hot(["neutral"] * len(TEXTS))
    stacker = Stacker().fit(TEXTS, silent, LABELS)
    assert likeliest(stacker.probabilities(UNSEEN, silent[:3])) == UNSEEN_LABELS


def test_out_of_fold_opinions_have_not_seen_the_text_or_its_repeats():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bcdfgh"), 9)) for _ in range(60)]
    texts = words + [f"{word.upper()}." for word in words] + [f" {word}," for word in words]
    labels = list(random.choice(SENTIMENTS, 60)) * 3
    panel = Panel(["senti4sd"])

    def accuracy(opinions):
        return np.mean(np.array(likeliest(opinions)) == labels)

    assert accuracy(panel.fit(texts, labels).opinions(texts)) > 0.9
    assert accuracy(panel.out_of_fold(texts, labels)) < 0.5


@given(st.lists(st.integers(0, 40)).filter(lambda groups: len(set(groups)) > 1), st.integers(2, 6))
def test_folds_are_stratified_and_keep_groups_whole(groups, folds):
    labels = [SENTIMENTS[group % 3] for group in groups]
    places = set(zip(groups, assign_folds(groups, labels, folds).tolist(), strict=True))
    assert len(places) == len(set(groups))
    for code in range(3):
        sizes = [sum(g % 3 == code and f == fold for g, f in places) for fold in range(folds)]
        assert max(sizes) - min(sizes) <= 1
