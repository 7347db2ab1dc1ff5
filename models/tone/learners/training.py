"""The learners by name, and fitting one. Only this step imports scikit-learn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from models.errors import NitmendError
from models.tone.learners.export import export
from models.tone.learners.predictor import Linear, Predictor
from models.tone.sentiment_model import SEED, Integers, Matrix


@dataclass(frozen=True)
class _Recipe:
    module: str
    estimator: str
    parameters: Mapping[str, Any] = field(default_factory=dict)


LEARNERS = {
    "forest": _Recipe("sklearn.ensemble", "RandomForestClassifier"),
    "boosting": _Recipe("sklearn.ensemble", "GradientBoostingClassifier"),
    "adaboost": _Recipe("sklearn.ensemble", "AdaBoostClassifier", {"n_estimators": 100}),
    "xgboost": _Recipe(
        "xgboost", "XGBClassifier", {"max_depth": 4, "learning_rate": 0.1, "base_score": 0.5}
    ),
    "logistic": _Recipe("sklearn.linear_model", "LogisticRegression", {"max_iter": 1000}),
    "svm": _Recipe("sklearn.svm", "LinearSVC", {"C": 0.2, "max_iter": 5000}),
    # LASSO as a classifier is logistic regression with an L1 penalty.
    "lasso": _Recipe(
        "sklearn.linear_model",
        "LogisticRegression",
        {"l1_ratio": 1.0, "solver": "saga", "tol": 5e-3, "max_iter": 1000},
    ),
    "bayes": _Recipe("sklearn.naive_bayes", "BernoulliNB"),
    "mlp": _Recipe(
        "sklearn.neural_network",
        "MLPClassifier",
        {"hidden_layer_sizes": (32,), "alpha": 0.3, "learning_rate_init": 0.01, "tol": 3e-3},
    ),
    "tree": _Recipe("sklearn.tree", "DecisionTreeClassifier"),
    "gaussian-bayes": _Recipe("sklearn.naive_bayes", "GaussianNB"),
}


def new_estimator(learner: str, seed: int = SEED, **parameters: Any) -> Any:
    recipe = LEARNERS[learner]
    try:
        module = import_module(recipe.module)
    except ImportError as error:
        raise NitmendError(
            f"The {learner} learner needs {recipe.module}. Install Nitmend with its `eval` extra."
        ) from error
    estimator = getattr(module, recipe.estimator)(**{**recipe.parameters, **parameters})
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    if learner == "xgboost":
        # Then a zero means the same in a dense matrix as in a sparse one.
        estimator.set_params(missing=0.0)
    return estimator


def require_texts(count: int) -> None:
    if count == 0:
        raise NitmendError("There are no labelled texts to train on. Add some.")


def fit_predictor(
    estimator: Any, features: Any, codes: Integers, weights: Matrix | None = None
) -> Predictor:
    """Fit the estimator in place and return its arrays."""
    classes, targets = np.unique(codes, return_inverse=True)
    require_texts(len(codes))
    if len(classes) == 1:
        nothing = np.zeros((features.shape[1], 1), dtype=np.float32)
        return Predictor(Linear(nothing, nothing[0], np.array(False)), classes)
    return Predictor(export(estimator.fit(features, targets, sample_weight=weights)), classes)
