"""The loop wrapped in a class: fitted on some points, then asked about others."""

from typing import Any

import numpy as np

from ... import gmm
from ...demo import iris_demo
from ...gmm import GMM
from ...numerics import Array
from ..exercise import Pick
from . import exercise

HINTS = {
    "not_fitted": "These are the answers under the start. Does fit keep what the loop returns, and "
    "do the other methods use it?",
    "training_points": "These are the answers for the points that were fitted. Each method should "
    "answer for the points that it is given.",
    "wrong_axis": "predict finds each component's best point. It should find each point's best "
    "component.",
    "total": "score is the total log-likelihood. It should be the average for a point, so that "
    "data sets of different sizes can be compared.",
}

SIX, NEW = np.array([[1.0], [2], [3], [4], [7], [9]]), np.array([[0.0], [5], [6]])
IRIS, START = iris_demo()


@exercise(
    "mixture_class",
    "a dict of what predict_proba, predict and score give for the new points",
    [(SIX, GMM([0.5, 0.5], [2, 6], [4, 4]), 0.001, NEW), (IRIS.X[::2], START, 0.001, IRIS.X[1::2])],
    HINTS,
)
def use(pick: Pick, X: Array, start: GMM, tol: float, new: Array) -> dict[str, Any]:
    params = pick(gmm.run(X, start, tol).params, not_fitted=start)
    points = pick(new, training_points=X)
    gamma, ell = gmm.e_step(points, params), gmm.log_likelihood(points, params)
    return {
        "predict_proba": gamma,
        "predict": gamma.argmax(axis=pick(1, wrong_axis=0)),
        "score": ell / pick(len(points), total=1),
    }
