"""Three questions for a hidden Markov model, given its emission densities b, (N, K)."""

from typing import Any

import numpy as np

from ...numerics import Array
from ..exercise import Pick, Trap, rightly
from . import exercise

HINTS = {
    "transposed": "A is used the wrong way round. A[j, k] is the probability of a move from j to "
    "k, so the earlier state picks the row.",
    "no_first_reading": "The first reading is ignored. The recursion starts from π times the first "
    "row of b: see (13.37).",
    "no_pi": "The first state's probabilities, π, are missing: see (13.37).",
    "one_move_short": "The forecast makes one move too few. The last row of α̂ describes the last "
    "reading's state, which is zero steps ahead.",
    "one_move_only": "The forecast always looks one step ahead, whatever `ahead` is.",
    "entrywise_power": "Each entry of A is raised to a power. Several moves are a matrix product, "
    "which sums over the states between.",
    "independent": "The expected moves are products of two responsibilities, as if neighbouring "
    "states were independent given the data. They are not: ξ is their joint probability, (13.65).",
    "times_c": "ξ is multiplied by c_n, or lacks it. Each step's ξ sums to 1 only if it is divided "
    "by c_n.",
    "columns": "Each column of the new A sums to 1. In (13.19) each row does, since the chain must "
    "go somewhere from state j.",
    "summed": "The paths into a state are added, as in the forward pass. To find the best single "
    "path, keep only the largest.",
    "no_backtrack": "Each step takes the state with the best score so far, but later readings can "
    "overturn that. Choose the last state, and trace back the way that led to it.",
    "each_likeliest": "This is the most probable state at each step, taken from γ. Strung "
    "together, those need not be the most probable path, or even a possible one.",
}


def _chain(N: int, K: int) -> tuple[Array, Array, Array]:
    rng = np.random.default_rng([N, K])
    shares = rng.dirichlet(np.full(K, 2), K + 1)
    return rng.uniform(0.1, 1, (N, K)), shares[0], shares[1:]


SMALL = np.array([[1.0, 4], [2, 2], [4, 1]]), np.array([0.9, 0.1]), np.array([[1, 9], [7, 3]]) / 10
CHAINS = [SMALL, *(_chain(N, K) for N, K in [(2, 3), (5, 4), (8, 3), (30, 3), (40, 4)])]
_b, _pi, _A = _chain(300, 3)
LONG = _b / 100, _pi, _A
UNDERFLOW = (
    "Over 300 readings, a product of densities underflows to 0. Rescale at every step, or add "
    "logarithms."
)


def _passes(pick: Pick, b: Array, pi: Array, A: Array) -> tuple[Array, Array, Array]:
    """α̂, β̂ and c: (13.59) and (13.62)."""
    alpha, beta, c = np.zeros(b.shape), np.ones(b.shape), np.zeros(len(b))
    first = pick(pi, no_pi=1) * pick(b[0], no_first_reading=1)
    for n in range(len(b)):
        alpha[n] = b[n] * (alpha[n - 1] @ A) if n else first
        c[n] = alpha[n].sum()
        alpha[n] /= c[n]
    for n in range(len(b) - 1, 0, -1):
        beta[n - 1] = A @ (b[n] * beta[n]) / c[n]
    return alpha, beta, c


@exercise(
    "forecast",
    "the probability of each state, (K,)",
    [(*chain, ahead) for chain, ahead in zip(CHAINS, [2, 1, 3, 2], strict=False)],
    HINTS,
    traps=[Trap("underflow", UNDERFLOW, (*LONG, 1))],
)
def forecast(pick: Pick, b: Array, pi: Array, A: Array, ahead: int) -> Any:
    A = pick(A, transposed=A.T)
    ahead = pick(ahead, one_move_short=ahead - 1, one_move_only=1)
    moves = pick(np.linalg.matrix_power(A, ahead), entrywise_power=A**ahead)
    return _passes(pick, b, pi, A)[0][-1] @ moves


@exercise("transitions", "the new A, (K, K)", CHAINS, HINTS)
def transitions(pick: Pick, b: Array, pi: Array, A: Array) -> Any:
    alpha, beta, c = _passes(rightly, b, pi, A)
    gamma, c = alpha * beta, c[:, None]
    later = b * beta * pick(1 / c, times_c=[c, 1])
    xi = pick(A, transposed=A.T) * (alpha[:-1].T @ later[1:])
    xi = pick(xi, independent=gamma[:-1].T @ gamma[1:])
    return xi / xi.sum(axis=pick(1, columns=0), keepdims=True)


@exercise(
    "viterbi",
    "the states along the best path, (N,), numbered from 0",
    CHAINS,
    HINTS,
    traps=[Trap("underflow", UNDERFLOW, LONG)],
)
def viterbi(pick: Pick, b: Array, pi: Array, A: Array) -> Any:
    alpha, beta, _ = _passes(rightly, b, pi, A)
    A = pick(A, transposed=A.T)
    best = [pick(pi, no_pi=1) * pick(b[0], no_first_reading=1)]
    for row in b[1:]:
        ways = best[-1][:, None] / best[-1].sum() * A
        best.append(row * pick(ways.max(axis=0), summed=ways.sum(axis=0)))
    path = [best[-1].argmax()]
    for scores in best[-2::-1]:
        path.append((scores * pick(A[:, path[-1]], no_backtrack=1)).argmax())
    return pick(np.array(path[::-1]), each_likeliest=(alpha * beta).argmax(axis=1))
