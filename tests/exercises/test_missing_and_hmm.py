"""The exercises of lessons 13 and 15, answered by other routes than the checker's own."""

from itertools import pairwise, product

import numpy as np
import pytest
from scipy import stats

import emlib
from emlib.exercises.catalogue import exercises, hmm


def impute(slip=None):
    """From the precision matrix, (2.75), where the lesson uses the covariance."""

    def answer(x, params):
        m, o = np.isnan(x), ~np.isnan(x)
        rows, weights = [], []
        for pi, mu, Sigma in zip(params.pi, params.mu, params.Sigma, strict=True):
            L, row = np.linalg.inv(Sigma), np.where(m, mu, x)
            if slip != "no_regression":
                row[m] -= np.linalg.solve(L[m][:, m], L[m][:, o] @ (x - mu)[o])
            use = m | o if slip == "filled_density" else o
            density = stats.multivariate_normal.pdf(row[use], mu[use], Sigma[use][:, use])
            rows.append(row)
            weights.append({"prior_weights": pi, "no_weights": density}.get(slip, pi * density))
        if slip == "likeliest_only":
            return rows[np.argmax(weights)]
        return np.average(rows, axis=0, weights=weights)

    return answer


def m_step(slip=None):
    def answer(gamma, x_hat, C):
        means, covariances = [], []
        for k, w in enumerate(gamma.T):
            rows = (gamma[..., None] * x_hat).sum(1) if slip == "shared_filling" else x_hat[:, k]
            total = np.tensordot(w, C[:, k], 1)
            wrong = {"no_C": 0, "C_unweighted": C[:, k].sum(0) / w.sum(), "C_undivided": total}
            if slip == "divided_by_N":
                means.append(w @ rows / len(w))
                d = rows - means[-1]
                covariances.append(((w * d.T) @ d + total) / len(w))
                continue
            means.append(np.average(rows, axis=0, weights=w))
            spread = np.cov(rows.T, aweights=w, bias=True)
            covariances.append(spread + wrong.get(slip, total / w.sum()))
        return np.array(means), np.array(covariances)

    return answer


ANSWERS = {
    "impute_row": (impute, "prior_weights no_weights filled_density likeliest_only no_regression"),
    "missing_m_step": (m_step, "no_C C_unweighted C_undivided shared_filling divided_by_N"),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_a_right_answer_passes(name):
    verdict = emlib.check(name, ANSWERS[name][0]())
    assert verdict.passed, verdict.message


@pytest.mark.parametrize(
    ("name", "slip"), [(name, slip) for name in ANSWERS for slip in ANSWERS[name][1].split()]
)
def test_a_wrong_answer_is_named(name, slip):
    assert emlib.check(name, ANSWERS[name][0](slip)).diagnoses == (slip,)


@pytest.mark.parametrize(("b", "pi", "A"), hmm.CHAINS[:4])
def test_the_best_path_beats_every_other(b, pi, A):
    def probability(path):
        moves = np.prod([A[move] for move in pairwise(path)])
        return pi[path[0]] * moves * b[range(len(b)), path].prod()

    best = max(product(range(len(pi)), repeat=len(b)), key=probability)
    assert tuple(exercises()["viterbi"].reference(b, pi, A)) == best
