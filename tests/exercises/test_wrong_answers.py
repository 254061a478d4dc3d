"""Wrong answers, written as a learner would, each get their own diagnosis.

Each is a right answer with a piece of its text replaced.
"""

import linecache

import numpy as np
import pytest
from scipy import special, stats

import emlib
from emlib.exercises.catalogue import gaussian, gaussian_updates

SOURCE = """
def gaussian(X, mu, Sigma):
    N, D = X.shape
    d = X - mu
    square = np.sum(d @ np.linalg.inv(Sigma) * d, axis=1)
    return np.exp(-0.5 * square) / ((2 * np.pi) ** (D / 2) * np.sqrt(np.linalg.det(Sigma)))

def table(X, params):
    rho = np.zeros((len(X), len(params.pi)))
    for k in range(len(params.pi)):
        rho[:, k] = params.pi[k] * gaussian(X, params.mu[k], params.Sigma[k])
    return rho

def e_step(X, params):
    rho = table(X, params)
    return rho / rho.sum(axis=1, keepdims=True)

def log_likelihood(X, params):
    rho = table(X, params)
    return np.log(rho.sum(axis=1)).sum()

def update_mu(X, gamma):
    N_k = gamma.sum(axis=0)
    return gamma.T @ X / N_k[:, None]

def update_Sigma(X, gamma, mu):
    (N, D), K = X.shape, len(mu)
    Sigma = np.zeros((K, D, D))
    for k in range(K):
        S = np.zeros((D, D))
        for n in range(N):
            v = X[n] - mu[k]
            S += gamma[n, k] * np.outer(v, v)
        Sigma[k] = S / gamma[:, k].sum()
    return Sigma

def update_pi(gamma):
    return gamma.sum(axis=0) / len(gamma)

def m_step(X, gamma):
    mu = update_mu(X, gamma)
    return emlib.GMM(update_pi(gamma), mu, update_Sigma(X, gamma, mu))
"""

INVERSE, ROOT = "np.linalg.inv(Sigma)", "np.sqrt(np.linalg.det(Sigma))"
RATIO, TOTAL = "rho / rho.sum(axis=1, keepdims=True)", "np.log(rho.sum(axis=1)).sum()"
OUTER, SHARE = "np.outer(v, v)", "gamma.sum(axis=0) / len(gamma)"
DENSITY = "gaussian(X, params.mu[k], params.Sigma[k])"

IN_DENSITY = [
    ("no_inverse", INVERSE, "Sigma"),
    ("elementwise_inverse", INVERSE, "Sigma**-1"),
    ("diagonal_only", f"d @ {INVERSE} * d", "d**2 / np.diag(Sigma)"),
    ("diagonal_only", "    d = X - mu", "    d, Sigma = X - mu, np.diag(np.diag(Sigma))"),
    ("no_covariance", f"d @ {INVERSE} * d", "d**2"),
    ("wrong_triangle", f"d @ {INVERSE} * d", "(d @ np.linalg.inv(np.linalg.cholesky(Sigma)))**2"),
    ("inverse_twice", f"d @ {INVERSE} * d", "np.linalg.solve(Sigma, d.T).T ** 2"),
    ("matmul", f"d @ {INVERSE} * d", f"d.T @ {INVERSE} @ d"),
    ("no_mean", "d = X - mu", "d = X"),
    ("no_half", "-0.5 * square", "-square"),
    ("exponent_sign", "-0.5 * square", "0.5 * square"),
    ("distance_not_squared", "-0.5 * square", "-0.5 * np.sqrt(square)"),
    ("squared_twice", "-0.5 * square", "-0.5 * square**2"),
    ("diagonal_determinant", ROOT, "np.sqrt(np.prod(np.diag(Sigma)))"),
    ("no_determinant", ROOT, "1"),
    ("determinant_power", ROOT, "np.linalg.det(Sigma)"),
    ("determinant_power", f" * {ROOT})", f") * {ROOT}"),
]
IN_CONSTANT = [
    ("two_pi", "(D / 2)", "0.5"),
    ("two_pi", "(D / 2)", "(N / 2)"),
    ("two_pi", "(D / 2)", "(D // 2)"),
    ("two_pi", "(2 * np.pi) ** (D / 2)", "2 * np.pi"),
    ("two_pi", "(2 * np.pi) ** (D / 2)", "2 * np.pi ** (D / 2)"),
    ("two_pi", "** (D / 2)", "** D / 2"),
    ("nearly", "np.pi", "3.1416"),
]
IN_JOINT = [
    ("no_weights", "params.pi[k] * ", ""),
    ("no_weights", "params.pi[k] * ", "np.pi * "),
    (
        "weights_not_logged",
        f"params.pi[k] * {DENSITY}",
        f"np.exp(params.pi[k] + np.log({DENSITY}))",
    ),
    ("weights_times_log", f"params.pi[k] * {DENSITY}", f"np.exp(params.pi[k] * np.log({DENSITY}))"),
    ("log_density", DENSITY, f"np.log({DENSITY})"),
    ("one_covariance", "params.Sigma[k]", "params.Sigma[0]"),
    ("changes_input", "    d = X - mu", "    d = X\n    d -= mu"),
    ("no_inverse no_half", f"{INVERSE} * d, axis=1)", "Sigma * d, axis=1) * 2"),
]
IN_E_STEP = [
    ("unnormalised", RATIO, "rho"),
    ("wrong_axis", RATIO, "rho / rho.sum(axis=0)"),
    ("grand_total", RATIO, "rho / np.sum(rho)"),
    ("denominator_weights", RATIO, "rho / (rho / params.pi).sum(axis=1)[:, None]"),
    ("running_total", RATIO, "[[r[k] / sum(r[: k + 1]) for k in range(len(r))] for r in rho]"),
    ("hard_assignment", RATIO, "np.eye(len(params.pi))[rho.argmax(axis=1)]"),
    ("log_responsibilities", RATIO, "special.log_softmax(np.log(rho), axis=1)"),
    ("ratio_of_logs", RATIO, "np.log(rho) / np.log(rho).sum(axis=1)[:, None]"),
    ("softmax_of_densities", RATIO, "special.softmax(rho, axis=1)"),
    ("transposed", RATIO, "rho.T / rho.sum(axis=1)"),
    ("no_weights transposed", RATIO, "(rho / params.pi).T / (rho / params.pi).sum(axis=1)"),
    ("broadcast", RATIO, "rho / rho.sum(axis=1)"),
    ("padded_denominator", RATIO, "rho / (rho.sum(axis=1, keepdims=True) + 1e-8)"),
    ("nearly", RATIO, f"np.round({RATIO}, 4)"),
    ("nearly", RATIO, f"({RATIO}).astype(np.float32)"),
    ("underflow", RATIO, RATIO),
    ("underflow", RATIO, "rho / (rho.sum(axis=1, keepdims=True) + 1e-300)"),
    ("underflow", RATIO, "special.softmax(np.log(rho + 1e-300), axis=1)"),
    ("no_return", f"return {RATIO}", f"gamma = {RATIO}"),
    ("wrong_type", RATIO, f"{RATIO}, rho.sum()"),
    ("signature", "e_step(X, params)", "e_step(X, pi, mu, Sigma)"),
    ("signature", "e_step(X, params)", "e_step(params, X)"),
]
IN_LIKELIHOOD = [
    ("log_inside_sum", TOTAL, "np.log(rho).sum()"),
    ("log_inside_sum", TOTAL, "(params.pi * np.log(rho / params.pi)).sum()"),
    ("log_outside_sum", TOTAL, "np.log(rho.sum())"),
    ("sum_over_points", TOTAL, "np.log(rho.sum(axis=0)).sum()"),
    ("best_component", TOTAL, "np.log(rho.max(axis=1)).sum()"),
    ("shift_not_restored", TOTAL, "np.log((rho / rho.max(axis=1)[:, None]).sum(axis=1)).sum()"),
    ("no_logarithm", TOTAL, "rho.sum(axis=1).prod()"),
    ("log_base", TOTAL, "np.log10(rho.sum(axis=1)).sum()"),
    ("mean_not_total", TOTAL, "np.log(rho.sum(axis=1)).mean()"),
    ("n_times", TOTAL, "(np.zeros((len(X), 1)) + np.log(rho.sum(axis=1))).sum()"),
    ("per_point", TOTAL, "np.log(rho.sum(axis=1))"),
    ("normalised_first", TOTAL, "np.log(e_step(X, params).sum(axis=1)).sum()"),
    ("sign", TOTAL, f"-{TOTAL}"),
    ("mean_not_total sign", TOTAL, "-np.log(rho.sum(axis=1)).mean()"),
    ("underflow", TOTAL, TOTAL),
]
IN_MEANS = [
    ("mu_N_for_N_k", "N_k[:, None]", "len(X)"),
    ("mu_N_for_N_k", "N_k[:, None]", "gamma.sum()"),
    ("mu_not_divided", " / N_k[:, None]", ""),
    ("mu_no_gamma", "gamma.T @ X", "X.sum(axis=0)"),
    ("mu_gamma_squared", "gamma.T @ X", "(gamma**2).T @ X"),
    ("changes_input", "return gamma.T @ X / N_k[:, None]", "gamma /= N_k; return gamma.T @ X"),
]
IN_COVARIANCES = [
    ("Sigma_N_for_N_k", "S / gamma[:, k].sum()", "S / N"),
    ("Sigma_not_divided", "S / gamma[:, k].sum()", "S"),
    ("Sigma_no_gamma", f"gamma[n, k] * {OUTER}", OUTER),
    ("Sigma_gamma_squared", OUTER, "np.outer(gamma[n, k] * v, v)"),
    ("unbiased", "S / gamma[:, k].sum()", "S / (gamma[:, k].sum() - 1)"),
    ("unbiased", "S / gamma[:, k].sum()", "np.cov(X.T, aweights=gamma[:, k])"),
    ("data_covariance", "S / gamma[:, k].sum()", "np.cov(X.T)"),
    ("inner_product", OUTER, "(v @ v.T)"),
    ("elementwise_product", OUTER, "v * v.T"),
    ("elementwise_product", OUTER, "np.diag(v**2)"),
    ("not_centred", "X[n] - mu[k]", "X[n]"),
    ("overall_mean", "X[n] - mu[k]", "X[n] - X.mean(axis=0)"),
    ("pooled", "return Sigma", "return [np.average(Sigma, 0, gamma.sum(axis=0))] * K"),
    ("not_reset", "S = np.zeros((D, D))", "S = S if k else np.zeros((D, D))"),
    ("last_point_only", "S += ", "S = "),
    ("ridge", "return Sigma", "return Sigma + 1e-6 * np.eye(D)"),
    (
        "Sigma_N_for_N_k inner_product",
        f"gamma[n, k] * {OUTER}",
        "gamma[n, k] * (v @ v) * gamma[:, k].mean()",
    ),
]
IN_WEIGHTS = [
    ("pi_not_divided", SHARE, "gamma.sum(axis=0)"),
    ("pi_wrong_total", SHARE, "gamma.sum(axis=0) / gamma.shape[1]"),
    ("pi_uniform", SHARE, "np.ones(gamma.shape[1]) / gamma.shape[1]"),
    ("pi_wrong_axis", SHARE, "gamma.sum(axis=1) / len(gamma)"),
    ("hard_counts", SHARE, "np.bincount(gamma.argmax(1), minlength=gamma.shape[1]) / len(gamma)"),
]
IN_M_STEP = [
    (
        "hard_assignment",
        "    mu = update_mu",
        "    gamma = gamma == gamma.max(1)[:, None]\n    mu = update_mu",
    ),
    ("gamma_squared", "    mu = update_mu", "    gamma = gamma**2\n    mu = update_mu"),
    ("wrong_type", "emlib.GMM(update_pi(gamma), mu,", "dict(pi=update_pi(gamma), mu=mu, Sigma=0 +"),
    ("result_order", "GMM(update_pi(gamma), mu,", "GMM(mu, update_pi(gamma),"),
]
IN_GIVEN_MEANS = [
    ("ignores_mu", "X[n] - mu[k]", "X[n] - update_mu(X, gamma)[k]"),
    ("ignores_mu", "S / gamma[:, k].sum()", "np.cov(X.T, aweights=gamma[:, k], bias=True)"),
    ("only_first", "    return Sigma", "        return Sigma[k]"),
    ("only_first", "    return Sigma", "        return [Sigma[k]]"),
]

ANSWERS = [
    (name, *edit)
    for names, edits in [
        ("gaussian e_step log_likelihood", IN_DENSITY),
        ("gaussian log_likelihood", IN_CONSTANT),
        ("e_step log_likelihood", IN_JOINT),
        ("e_step", IN_E_STEP),
        ("log_likelihood", IN_LIKELIHOOD),
        ("update_mu m_step", IN_MEANS),
        ("update_Sigma m_step", IN_COVARIANCES),
        ("update_pi m_step", IN_WEIGHTS),
        ("update_mu", [("transposed", "gamma.T @ X / N_k[:, None]", "X.T @ gamma / N_k")]),
        ("update_mu", [("broadcast one_column", "N_k[:, None]", "N_k")]),
        ("m_step", [("broadcast", "N_k[:, None]", "N_k"), *IN_M_STEP]),
        ("update_Sigma m_step", [("only_first", "    return Sigma", "        return Sigma")]),
        ("update_Sigma", IN_GIVEN_MEANS),
    ]
    for name in names.split()
    for edit in edits
]


def answer(name, old, new):
    assert old in SOURCE
    scope = {"__name__": "__main__", "np": np, "emlib": emlib, "special": special, "stats": stats}
    exec(SOURCE.replace(old, new), scope)
    return scope[name]


@pytest.mark.parametrize(("name", "diagnoses", "old", "new"), ANSWERS)
def test_a_wrong_answer_gets_its_own_diagnosis(name, diagnoses, old, new):
    verdict = emlib.check(name, answer(name, old, new))
    assert verdict.status == "failed"
    assert set(verdict.diagnoses) == set(diagnoses.split()), verdict.message


@pytest.mark.parametrize("name", ["gaussian", "update_mu", "update_Sigma", "update_pi", "m_step"])
def test_the_unedited_answers_are_right(name):
    assert emlib.check(name, answer(name, "", "")).passed


def test_every_hint_is_reached_by_an_answer_above():
    reached = {diagnosis for _, diagnoses, *_ in ANSWERS for diagnosis in diagnoses.split()}
    assert {*gaussian.HINTS, *gaussian_updates.HINTS} <= reached


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        (
            "update_Sigma",
            "return Sigma",
            "return Sigma / gamma.sum(axis=0)[:, None]",
            ["(3, 2, 2) and (3, 1)", "needs the shape (3, 1, 1)", "`Sigma` (3, 2, 2)"],
        ),
        ("update_mu", "N_k[:, None]", "N_k", ["(3, 2) and (3,)", "needs the shape (3, 1)."]),
        ("update_mu", "gamma.T @ X /", "X.T @ gamma /", ["needs the shape (1, 3)"]),
        ("e_step", RATIO, "rho / rho.sum(axis=1)", ["needs the shape (4, 1)"]),
        ("update_Sigma", "X[n] - mu[k]", "X - mu", ["(3, 2)", "(4, 2)", "An index, a transpose"]),
    ],
)
def test_a_clash_of_shapes_names_them_and_the_one_that_is_needed(name, old, new, words):
    source = SOURCE.replace(old, new)
    linecache.cache["cell"] = (len(source), None, source.splitlines(), "cell")  # as IPython does
    scope = {"__name__": "__main__", "np": np}
    exec(compile(source, "cell", "exec"), scope)
    verdict = emlib.check(name, scope[name])
    assert "broadcast" in verdict.diagnoses
    assert all(phrase in verdict.message for phrase in words), verdict.message


@pytest.mark.parametrize("shift", ["a[:, :1]", "a[:, -1:]", "a.mean(axis=1)[:, None]"])
def test_a_shift_by_anything_but_the_largest_entry_fails(shift):
    def shifted(X, params):
        a = emlib.gmm.log_joint(X, params)
        m = eval(shift)
        return np.exp(a - m), m[:, 0]

    def e_step(X, params):
        rho, _ = shifted(X, params)
        return rho / rho.sum(axis=1, keepdims=True)

    def log_likelihood(X, params):
        rho, m = shifted(X, params)
        return np.sum(m + np.log(rho.sum(axis=1)))

    for function in (e_step, log_likelihood):
        assert emlib.check(function.__name__, function).diagnoses == ("wrong_shift",)
