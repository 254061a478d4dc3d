"""Judging a fit: how many rows it expects to misplace, and its likelihood on another scale."""

from typing import Any

import numpy as np

from ... import gmm
from ...numerics import Array
from ..exercise import Pick
from . import exercise

HINTS = {
    "right_ones": "That is the expected number of rows in the right cluster. Take each row's "
    "chance of being in the wrong one.",
    "fraction": "That is the expected fraction of the rows. The exercise asks for their number.",
    "wrong_axis": "The largest responsibility is taken down each column. Each row has its own.",
    "least": "Only the least likely component is counted. A row is misplaced if it came from any "
    "component but the likeliest.",
    "doubtful": "That counts the rows with no responsibility above a half. Every row has some "
    "chance of being misplaced: add up the chances.",
    "rounded": "The total is rounded. An expected number need not be a whole number.",
    "no_jacobian": "This is the likelihood of the logarithms, not of X. Taking logarithms "
    "stretches some intervals and squeezes others, and a density must allow for that.",
    "jacobian_sign": "The correction has the wrong sign. The slope of ln x is 1/x, not x.",
    "one_column": "Only the first column is corrected. The logarithm was taken of all of them.",
    "jacobian_mean": "The correction is averaged. Every row and every column adds its own term.",
}


_rng = np.random.default_rng(0)
LOGS = [gmm.GMM([0.3, 0.7], _rng.uniform(1, 3, (2, D)), [np.eye(D) / 2] * 2) for D in (3, 1)]
POSITIVE = [(np.exp(gmm.sample(params, 9)[0]), params) for params in LOGS]
GAMMAS = [(_rng.dirichlet(np.ones(K), N),) for N, K in ((7, 3), (12, 4))]


@exercise("expected_errors", "one number", GAMMAS, HINTS)
def counted(pick: Pick, gamma: Array) -> Any:
    best = gamma.max(axis=pick(1, wrong_axis=0))
    wrong = pick(1 - best, right_ones=best, least=gamma.min(axis=1))
    total = wrong.sum()
    return pick(total, fraction=wrong.mean(), doubtful=(best < 0.5).sum(), rounded=total.round())


@exercise("log_scale_likelihood", "one number, the log-likelihood of X", POSITIVE, HINTS)
def corrected(pick: Pick, X: Array, params: gmm.GMM) -> Any:
    Y = np.log(X)
    averages = [-Y.mean(), -Y.sum() / len(Y)]
    total = pick(Y, one_column=Y[:, 0]).sum()
    term = pick(-total, no_jacobian=0, jacobian_sign=total, jacobian_mean=averages)
    return gmm.log_likelihood(Y, params) + term
