import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from models.tone.learners.predictor import Predictor
from models.tone.learners.rows import Rows
from models.tone.learners.training import LEARNERS, fit_predictor, new_estimator
from models.tone.learners.vocabulary import Vocabulary


def problem(classes, density):
    random = np.random.default_rng(0)
    features = (random.random((260, 12)) * (random.random((260, 12)) < density)).astype("float32")
    scores = features[:, : len(classes)] - features[:, 5:6] * (features[:, 6:7] == 0)
    noisy = scores + random.normal(0, 0.2, scores.shape)
    return features, np.array(classes)[noisy.argmax(axis=1)]


@pytest.mark.parametrize(("classes", "density"), [([0, 1, 2], 0.2), ([0, 2], 0.7)])
@pytest.mark.parametrize("learner", LEARNERS)
def test_the_arrays_answer_as_the_library_does(learner, classes, density):
    features, codes = problem(classes, density)
    if learner == "gaussian-bayes":
        features += 0.01
    estimator = new_estimator(learner)
    if "n_estimators" in estimator.get_params():
        estimator.set_params(n_estimators=20)
    fitted = fit_predictor(estimator, Rows.of(features[:200]).for_training(), codes[:200])

    ours = Predictor.from_arrays(fitted.to_arrays()).probabilities(Rows.of(features))

    assert np.allclose(ours.sum(axis=1), 1, atol=1e-5)
    if learner == "svm":
        assert (ours[:, classes].argmax(axis=1) == estimator.predict(features)).all()
    else:
        assert np.allclose(ours[:, classes], estimator.predict_proba(features), atol=1e-4)


def test_a_value_next_to_a_threshold_goes_the_same_way():
    low = np.float32(4.0000005)
    features = np.array([[low], [np.nextafter(low, np.float32(9))]])
    predictor = fit_predictor(new_estimator("tree"), features, np.array([0, 2]))
    assert predictor.probabilities(Rows.of(features)).tolist() == [[1, 0, 0], [0, 0, 1]]


def test_more_rows_than_one_batch_holds_keep_their_order():
    features, codes = problem([0, 1, 2], 0.5)
    predictor = fit_predictor(new_estimator("forest"), features, codes)
    once = predictor.probabilities(Rows.of(features))
    assert (
        predictor.probabilities(Rows.of(np.tile(features, (5, 1)))) == np.tile(once, (5, 1))
    ).all()


def test_one_class_gives_that_class():
    features = np.ones((3, 2), dtype="float32")
    predictor = fit_predictor(new_estimator("svm"), features, np.array([2, 2, 2]))
    assert predictor.probabilities(Rows.of(features)).tolist() == [[0, 0, 1]] * 3


def test_a_tree_that_loops_is_refused():
    arrays = fit_predictor(new_estimator("tree"), *problem([0, 1], 0.5)).to_arrays()
    arrays["trees.steps"][0] = 0
    with pytest.raises(ValueError, match="loops"):
        Predictor.from_arrays(arrays)


documents = st.lists(st.lists(st.sampled_from(["a", "b", "c d", "é", "👍"])), min_size=1)


@given(documents.filter(any), documents)
def test_tf_idf_is_scikit_learns(training, asked):
    learnt = Vocabulary.learn(training, min_documents=1, max_terms=99)
    ours = Vocabulary.from_arrays(learnt.to_arrays("x"), "x").tf_idf(asked)
    theirs = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(training).transform(asked)
    assert np.allclose(ours.dense(0, len(asked)), theirs.toarray(), atol=1e-6)
