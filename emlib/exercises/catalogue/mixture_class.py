"""The loop wrapped in a class: fitted on some points, then asked about others."""

from typing import Any

import numpy as np

from ... import gmm
from ...demo import iris_demo
from ...gmm import GMM
from ...numerics import Array
from ..exercise import Exercise, Pick, Slips, rightly


def _use(pick: Pick, X: Array, start: GMM, tol: float, new: Array) -> dict[str, Any]:
    params = pick(gmm.run(X, start, tol).params, not_fitted=start)
    points = pick(new, training_points=X)
    gamma, ell = gmm.e_step(points, params), gmm.log_likelihood(points, params)
    return {
        "predict_proba": gamma,
        "predict": gamma.argmax(axis=pick(1, wrong_axis=0)),
        "score": ell / pick(len(points), total=1),
    }


def use_mixture(X: Array, start: GMM, tol: float, new: Array) -> dict[str, Any]:
    return _use(rightly, X, start, tol, new)


def _cases() -> list[tuple[Array, GMM, float, Array]]:
    iris, start = iris_demo()
    six, new = np.array([[1.0], [2], [3], [4], [7], [9]]), np.array([[0.0], [5], [6]])
    return [
        (six, GMM([0.5, 0.5], [2, 6], [4, 4]), 0.001, new),
        (iris.X[::2], start, 0.001, iris.X[1::2]),
    ]


EXERCISES = [
    Exercise(
        "mixture_class",
        reference=use_mixture,
        cases=_cases(),
        returns="a dict of what predict_proba, predict and score give for the new points",
        mistakes=[
            Slips(
                _use,
                {
                    "not_fitted": "These are the answers under the start. Does fit keep what the "
                    "loop returns, and do the other methods use it?",
                    "training_points": "These are the answers for the points that were fitted. "
                    "Each method should answer for the points that it is given.",
                    "wrong_axis": "predict finds each component's best point. It should find "
                    "each point's best component.",
                    "total": "score is the total log-likelihood. It should be the average for a "
                    "point, so that data sets of different sizes can be compared.",
                },
            )
        ],
    )
]
