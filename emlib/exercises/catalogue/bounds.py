"""The gap under the log-likelihood, and incremental EM (PRML 9.4)."""

from typing import Any

import numpy as np

from ... import gmm
from ...gmm import GMM
from ...numerics import Array
from ..examples import PROBLEMS, SMALL
from ..exercise import Pick, Trap
from . import exercise

HINTS = {
    "reversed": "This is KL(p ‖ q), with the two distributions exchanged. The gap, (9.72), is an "
    "average under q, and has q on top of the ratio.",
    "sign": "The sign is reversed, so the gap is never positive. Check which way up your ratio is: "
    "the gap, (9.72), divides q by the posterior.",
    "joint": "q is compared with the joint probability, as in the bound (9.71). The gap, (9.72), "
    "compares it with the posterior.",
    "cross_entropy": "The term in ln q is missing, so the result is not zero when q is the "
    "posterior. The gap, (9.72), has the logarithm of a ratio.",
    "unweighted": "The logarithms are added with equal weights. The gap, (9.72), weights each by "
    "q.",
    "mean_not_total": "This is a mean. The gap for all the data is the total over the points.",
    "old_count": "The move is divided by the old count. Find the new count first, and divide by "
    "that.",
    "old_divisor": "The new weighted sum is right, but it is divided by the old count. Divide it "
    "by the new count.",
    "not_removed": "The point's new responsibilities are added, but its old ones are still in the "
    "sums, so it counts twice. Only the change matters.",
    "change_sign": "The change in responsibility has the wrong sign: a component that gains a "
    "share of the point moves away from it.",
    "not_centred": "The mean moves by a multiple of x. To move towards the point, it must move by "
    "a multiple of x − μ.",
    "stale_count": "The counts come back as they went in. They change too, since N_k is a "
    "sum of responsibilities.",
}

ZEROS = (
    "Where q is exactly 0, it computes 0 × ln 0, which is NaN. That term should be 0, the limit "
    "of q ln q. Leave such entries out."
)


def kl_gap(X: Array, q: Array, params: GMM) -> float:
    return float((q * np.log(np.where(q > 0, q / gmm.e_step(X, params), 1))).sum())


@exercise(
    "kl_gap",
    "one number, the total over all points",
    [(X, q, params) for X, params, q in PROBLEMS],
    HINTS,
    reference=kl_gap,
    traps=[Trap("zero_log_zero", ZEROS, (SMALL.X, np.eye(3)[[0, 0, 1, 2]], SMALL.params))],
)
def gap(pick: Pick, X: Array, q: Array, params: GMM) -> Any:
    return divergence(pick, q, np.exp(gmm.log_joint(X, params)))


def divergence(pick: Pick, q: Array, rho: Array) -> Any:
    """(9.72), from the joint probabilities rho."""
    p = pick(rho / rho.sum(axis=1, keepdims=True), joint=rho)
    terms = pick(
        q * np.log(q / p),
        reversed=p * np.log(p / q),
        cross_entropy=-q * np.log(p),
        unweighted=np.log(q / p),
    )
    total = pick(terms.sum(), mean_not_total=[terms.mean(), terms.sum() / len(q)])
    return pick(total, sign=-total)


@exercise(
    "revise",
    "the new counts and the new means, as a pair with shapes (K,) and (K, D)",
    [(X[1], q[1], q[-1], q.sum(axis=0), params.mu.copy()) for X, params, q in PROBLEMS],
    HINTS,
)
def revision(pick: Pick, x: Array, old: Array, new: Array, N_k: Array, mu: Array) -> Any:
    """(9.78) and (9.79)."""
    change = pick(new - old, not_removed=new, change_sign=old - new)
    step = change / pick(N_k + change, old_count=N_k)
    moved = mu + step[:, None] * pick(x - mu, not_centred=x)
    moved = pick(moved, old_divisor=mu + np.outer(change / N_k, x))
    return pick(N_k + change, stale_count=N_k), moved
