"""Log-sum-exp: adding probabilities that are known only by their logarithms."""

from typing import Any

import numpy as np

from ...gmm import log_joint
from ...numerics import Array
from ..examples import PROBLEMS
from ..exercise import Pick, Trap
from . import exercise

HINTS = {
    "shift_not_restored": "The largest entry is taken out of each row, but never put back. "
    "Dividing the sum by eᵐ lowers its logarithm by m.",
    "shift_not_taken": "The largest entry is added at the end, but was never taken out of the "
    "exponents.",
    "largest_only": "This is each row's largest entry. The other terms raise the result, by as "
    "much as ln K.",
    "sum_of_logs": "The logarithms themselves are added, which multiplies the probabilities.",
    "no_logarithm": "The sum is right, but its logarithm has not been taken.",
    "wrong_axis": "It sums down the columns. Each row is one point, and gets one result.",
}


LOGS = [(log_joint(X, params).round(1),) for X, params, _ in PROBLEMS]
TRAPS = [
    Trap(
        "underflow",
        "When every entry is below −745, each exponential is stored as 0, and ln 0 is −∞. Take "
        "the largest entry out before exponentiating. Adding a small number only hides this.",
        (np.array([[-1000.0, -1001, -1003], [-1002, -1000, -1001]]),),
    ),
    Trap(
        "one_shift",
        "It fails when one row is far below another. A shift that suits the highest row leaves "
        "the others to underflow: each row needs its own.",
        (np.array([[-1.0, -2, -4], [-3000, -3001, -3002], [900, 899, 897]]),),
    ),
    Trap(
        "wrong_shift",
        "It fails when one row's entries are far apart. Only a shift by the largest of them "
        "keeps every exponential at 1 or below.",
        (np.array([[-3000.0, -1, -2], [-2, -5000, -1]]),),
    ),
]


@exercise("log_sum_exp", "ln Σ_k exp(a_nk) for each row, (N,)", LOGS, HINTS, traps=TRAPS)
def shifted(pick: Pick, a: Array) -> Any:
    a = pick(a, wrong_axis=a.T)
    m = a.max(axis=1)
    total = np.exp(a - pick(m[:, None], shift_not_taken=0)).sum(axis=1)
    rest = pick(np.log(total), no_logarithm=total, largest_only=0)
    return pick(pick(m, shift_not_restored=0) + rest, sum_of_logs=a.sum(axis=1))
