"""Fit everything above the encoder, on validation rows that no member has trained on."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

import numpy as np
from sklearn.linear_model import LogisticRegression

from eval.datasets.splits import Splits
from eval.recipes.tone.corpus import Sample
from models.tone.detectors.panel import Panel
from models.tone.ensemble import Ensemble, opinions
from models.tone.ensembles.stacker import Stacker
from models.tone.learners.vocabulary import Vocabulary
from models.tone.sentiment_model import Matrix
from models.tone.small.encoder import SmallEncoder
from models.tone.small.heads import POSITIVE
from models.tone.toxicity import Spellings, Toxicity, evidence, whole_words
from models.tone.verdict import Sentiment

# Each source's share of the stacker's loss. Lin's three sets stay unseen.
STACKED = {
    "github": 0.3, "code": 0.25, "talk-civil": 0.22, "talk-heated": 0.03, "feelings": 0.1,
    "so-calefato": 0.05, "jira-ortu": 0.05,
}  # fmt: skip
_DETECTED = (*STACKED, "written")
_SPELT = (
    "toxicr", "reviews", "written", "hard", "contrasts", "look-alike", "framed", "talk-civil",
    "talk-hostile",
)  # fmt: skip
_ORDINARY = ("reviews", "live", "written")
_HOSTILITY = (
    "hostile", "civil", "talk-hostile", "talk-civil", "hard", "contrasts", "framed", "look-alike",
)  # fmt: skip
# What each judge is fitted on: that of coarse language, then that of hostility.
_JUDGED = (("toxicr", *_ORDINARY), (*_HOSTILITY, *_ORDINARY))
# On validation rows, 0.5 raises about a fifth more false alarms, and 0.6 misses more attacks.
_THRESHOLD = 0.55


def build(encoder: SmallEncoder, corpus: Splits[Sample]) -> Ensemble:
    logits = encoder.read([sample.text for sample in corpus.valid]).logits
    panel = fit_panel(corpus.train)
    stacker = fit_stacker(panel, corpus.valid, logits)
    toxicity = fit_toxicity(fit_spellings(corpus.train), corpus.valid, logits)
    return Ensemble(encoder, panel, stacker, toxicity)


def fit_panel(samples: Sequence[Sample]) -> Panel:
    chosen = [sample for sample in samples if sample.source in _DETECTED and sample.sentiment]
    labels = [_three_way(sample, positive=False) for sample in chosen]
    return Panel().fit([sample.text for sample in chosen], labels)


def fit_stacker(panel: Panel, samples: Sequence[Sample], logits: Matrix) -> Stacker:
    """Logistic regression, whose probabilities are calibrated by the loss that it minimises."""
    rows = [
        row for row, sample in enumerate(samples) if sample.source in STACKED and sample.sentiment
    ]
    texts = [samples[row].text for row in rows]
    labels = [_three_way(samples[row], positive=logits[row, POSITIVE] > 0) for row in rows]
    sources = [samples[row].source for row in rows]
    sizes = Counter(sources)
    weights = np.array([len(rows) * STACKED[name] / sizes[name] for name in sources], np.float32)
    stacker = Stacker("logistic", bag_of_words=False, parameters={"C": 0.1})
    return stacker.fit(texts, opinions(logits[rows], panel.opinions(texts)), labels, weights)


def _three_way(sample: Sample, *, positive: bool) -> Sentiment:
    if sample.sentiment == "non-negative":
        return "positive" if positive else "neutral"
    return cast("Sentiment", sample.sentiment)


def fit_spellings(samples: Sequence[Sample]) -> Spellings:
    """Whole words only: their parts would find a swear word inside many a name."""
    chosen = [sample for sample in samples if sample.source in _SPELT]
    documents = [whole_words(sample.text) for sample in chosen]
    vocabulary = Vocabulary.learn(documents, min_documents=2, max_terms=30_000)
    learner = LogisticRegression(C=10, l1_ratio=1, solver="liblinear", random_state=0)
    learner.fit(vocabulary.tf_idf(documents).for_training(), [sample.toxic for sample in chosen])
    return Spellings(vocabulary, learner.coef_.T.astype(np.float32))


def fit_toxicity(spellings: Spellings, samples: Sequence[Sample], logits: Matrix) -> Toxicity:
    features = evidence(logits, spellings.scores([sample.text for sample in samples]))
    judges = []
    for sources in _JUDGED:
        rows = [row for row, sample in enumerate(samples) if sample.source in sources]
        judges.append(LogisticRegression().fit(features[rows], [samples[r].toxic for r in rows]))
    weights = np.vstack([judge.coef_ for judge in judges]).T.astype(np.float32)
    biases = np.hstack([judge.intercept_ for judge in judges]).astype(np.float32)
    return Toxicity(spellings, weights, biases, _THRESHOLD)
