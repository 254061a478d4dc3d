"""Wrong answers to the exercises of lessons 5 to 15, written as a learner would.

As in test_wrong_answers.py, each is a right answer with a piece of its text replaced. None uses
the catalogue's formulas, so a hint that is attached to the wrong formula fails here.
"""

import pytest

import emlib
from emlib.exercises.catalogue import exercises

IMPORTS = """
import numpy as np
from numpy.linalg import det, inv, matrix_power
from scipy import stats
from scipy.special import softmax, xlogy
import emlib
"""

RIGHT, WRONG = {}, {}

RIGHT["nearest"] = """
def answer(X, mu):
    X = np.array(X, float)
    table = np.array([[sum((x - m) ** 2) for m in mu] for x in X])
    return np.argmin(table, axis=1)
"""
WRONG["nearest"] = [
    ("farthest", "argmin", "argmax"),
    ("city_block", "(x - m) ** 2", "abs(x - m)"),
    ("summed_first", "sum((x - m) ** 2)", "sum(x - m) ** 2"),
    ("wrong_axis", "axis=1", "axis=0"),
    ("wraps_round", "np.array(X, float)", "np.array(X)"),
]

RIGHT["online_update"] = """
def answer(x, mu, counts):
    k = np.argmin([np.linalg.norm(x - m) for m in mu])
    new_mu, new_counts = mu.copy(), counts.copy()
    new_counts[k] += 1
    new_mu[k] += (x - mu[k]) / new_counts[k]
    return new_mu, new_counts
"""
WRONG["online_update"] = [
    ("farthest", "argmin", "argmax"),
    ("old_count", "/ new_counts[k]", "/ counts[k]"),
    ("total_count", "/ new_counts[k]", "/ sum(new_counts)"),
    ("full_step", "+= (x - mu[k]) / new_counts[k]", "= x"),
    ("away", "x - mu[k]", "mu[k] - x"),
    ("all_move", "[k] += (x - mu[k]) / new_counts[k]", " += (x - mu) / new_counts[:, None]"),
    ("not_counted", "return new_mu, new_counts", "return new_mu, counts"),
]

LOG_PATTERN = "sum(xlogy(x, m) + xlogy(1 - x, 1 - m))"
RIGHT["bernoulli_e_step"] = f"""
def answer(X, pi, mu):
    table = np.array([[{LOG_PATTERN} for m in mu] for x in X])
    return softmax(table + np.log(pi), axis=1)
"""
WRONG["bernoulli_e_step"] = [
    ("ink_only", " + xlogy(1 - x, 1 - m)", ""),
    ("swapped", "for m in mu", "for m in 1 - mu"),
    ("pixels_added", LOG_PATTERN, "np.log(sum(m**x * (1 - m) ** (1 - x)))"),
    ("no_weights", " + np.log(pi)", ""),
    ("wrong_axis", "axis=1", "axis=0"),
    ("underflow", LOG_PATTERN, "np.log(np.prod(m**x * (1 - m) ** (1 - x)))"),
    ("zero_log_zero", LOG_PATTERN, "x @ np.log(m) + (1 - x) @ np.log(1 - m)"),
]

RIGHT["bernoulli_map"] = """
def answer(X, gamma, a, b, alpha):
    N, K = gamma.shape
    pi = [(sum(w) + alpha - 1) / (N + K * alpha - K) for w in gamma.T]
    mu = [(w @ X + a - 1) / (sum(w) + a + b - 2) for w in gamma.T]
    return pi, mu
"""
WRONG["bernoulli_map"] = [
    ("mu_no_prior", "(w @ X + a - 1) / (sum(w) + a + b - 2)", "w @ X / sum(w)"),
    ("mu_posterior_mean", "a - 1) / (sum(w) + a + b - 2)", "a) / (sum(w) + a + b)"),
    ("mu_total", "a + b - 2", "a + b"),
    ("mu_total", " + a + b - 2", ""),
    ("pi_no_prior", "(sum(w) + alpha - 1) / (N + K * alpha - K)", "w.mean()"),
    ("pi_posterior_mean", "alpha - 1) / (N + K * alpha - K)", "alpha) / (N + K * alpha)"),
    ("pi_total", "K * alpha - K", "alpha - 1"),
]

RIGHT["relevance_step"] = """
def answer(Phi, t, alpha, beta):
    N, M = Phi.shape
    S = inv(np.diag(alpha) + beta * Phi.T @ Phi)
    m = S @ Phi.T @ t * beta
    misfit = sum((t - Phi @ m) ** 2)
    return 1 / (m**2 + np.diag(S)), N / (misfit + sum(row @ S @ row for row in Phi))
"""
WRONG["relevance_step"] = [
    ("alpha_no_variance", " + np.diag(S)", ""),
    ("alpha_shared", "1 / (m**2 + np.diag(S))", "M / (m @ m + np.trace(S))"),
    ("alpha_whole_trace", "np.diag(S)", "np.trace(S)"),
    ("alpha_variance", "return 1 / ", "return "),
    ("beta_no_variance", " + sum(row @ S @ row for row in Phi)", ""),
    ("beta_weight_trace", "sum(row @ S @ row for row in Phi)", "np.trace(S)"),
    ("beta_count", ", N / ", ", M / "),
    ("beta_variance", ", N / ", ", 1 / N * "),
    ("mean_no_beta", "t * beta", "t"),
    ("precision_no_beta", "beta * Phi.T", "Phi.T"),
    ("alpha_broadcast", "np.diag(alpha)", "alpha"),
    (
        "direct_update",
        "    return",
        "    g = 1 - alpha * np.diag(S)\n    return g / m**2, (N - sum(g)) / misfit\n    return",
    ),
]

RIGHT["forecast"] = """
def answer(b, pi, A, ahead):
    p = pi * b[0]
    for row in b[1:]:
        p = np.diag(row) @ A.T @ (p / sum(p))
    return p / sum(p) @ matrix_power(A, ahead)
"""
WRONG["forecast"] = [
    ("transposed", "    p = pi", "    A = A.T\n    p = pi"),
    ("no_first_reading", "pi * b[0]", "pi"),
    ("no_pi", "pi * b[0]", "b[0]"),
    ("one_move_short", "(A, ahead)", "(A, ahead - 1)"),
    ("one_move_only", "matrix_power(A, ahead)", "A"),
    ("entrywise_power", "matrix_power(A, ahead)", "A**ahead"),
    ("underflow", "(p / sum(p))", "p"),
]

# Unscaled, as in (13.43).
RIGHT["transitions"] = """
def answer(b, pi, A):
    alpha, beta = [pi * b[0]], [np.ones(len(pi))]
    for n in range(1, len(b)):
        alpha.append(alpha[-1] @ A * b[n])
        beta.insert(0, A @ (b[-n] * beta[0]))
    moves = 0
    for n in range(1, len(b)):
        xi = np.outer(alpha[n - 1], b[n] * beta[n]) * A
        moves += xi
    return moves / moves.sum(axis=1, keepdims=True)
"""
WRONG["transitions"] = [
    ("transposed", "beta[n]) * A", "beta[n]) * A.T"),
    ("independent", "+= xi", "+= np.outer(xi.sum(axis=1), xi.sum(axis=0))"),
    ("times_c", "+= xi", "+= xi * sum(alpha[n]) / sum(alpha[n - 1])"),
    ("times_c", "+= xi", "+= xi * (sum(alpha[n]) / sum(alpha[n - 1])) ** 2"),
    ("columns", "axis=1, keepdims", "axis=0, keepdims"),
]

RIGHT["viterbi"] = """
def answer(b, pi, A):
    scores, came_from = [np.log(pi * b[0])], []
    for row in b[1:]:
        ways = scores[-1][:, None] + np.log(A)
        came_from.append(ways.argmax(axis=0))
        scores.append(np.log(row) + ways.max(axis=0))
    path = [scores[-1].argmax()]
    for before in reversed(came_from):
        path.insert(0, before[path[0]])
    return path
"""
WRONG["viterbi"] = [
    ("transposed", "np.log(A)", "np.log(A.T)"),
    ("no_first_reading", "pi * b[0]", "pi"),
    ("no_pi", "pi * b[0]", "b[0]"),
    ("summed", "ways.max(axis=0)", "np.logaddexp.reduce(ways, axis=0)"),
    ("no_backtrack", "return path", "return np.argmax(scores, axis=1)"),
    ("underflow", "ways.max(axis=0)", "np.log(np.exp(ways).max(axis=0))"),
    (
        "each_likeliest",
        "    return path",
        """    alpha, beta = [pi * b[0]], [np.ones(len(pi))]
    for n in range(1, len(b)):
        alpha.append(alpha[-1] @ A * b[n])
        beta.insert(0, A @ (b[-n] * beta[0]))
    return np.multiply(alpha, beta).argmax(axis=1)""",
    ),
]

RIGHT["precision_gradient"] = """
def answer(Lambda, S):
    G = inv(Lambda) - S
    return G
"""
WRONG["precision_gradient"] = [
    ("no_inverse", "inv(Lambda)", "Lambda"),
    ("elementwise_inverse", "inv(Lambda)", "Lambda**-1"),
    ("no_logarithm", "inv(Lambda)", "inv(Lambda / det(Lambda))"),
    ("trace_sign", "- S", "+ S"),
    ("trace_kept", "- S", "- sum(np.diag(S))"),
    ("sandwich", "- S", "@ (Lambda - S) @ inv(Lambda)"),
    ("doubled", "return G", "return G + G.T - np.diag(np.diag(G))"),
]

RIGHT["log_sum_exp"] = """
def answer(a):
    result = []
    for row in a:
        m = max(row)
        result.append(m + np.log(sum(np.exp(row - m))))
    return result
"""
WRONG["log_sum_exp"] = [
    ("shift_not_restored", "m + np", "np"),
    ("shift_not_taken", "row - m", "row"),
    ("largest_only", " + np.log(sum(np.exp(row - m)))", ""),
    ("sum_of_logs", "m + np.log(sum(np.exp(row - m)))", "sum(row)"),
    ("no_logarithm", "np.log", ""),
    ("wrong_axis", "in a:", "in a.T:"),
    ("underflow", "max(row)", "0"),
    ("one_shift", "max(row)", "a.max()"),
    ("wrong_shift", "max(row)", "row[0]"),
]

RIGHT["kl_gap"] = """
def answer(X, q, params):
    p = emlib.e_step(X, params)
    return np.sum(xlogy(q, q) - xlogy(q, p))
"""
WRONG["kl_gap"] = [
    ("reversed", "xlogy(q, q) - xlogy(q, p)", "xlogy(p, p) - xlogy(p, q)"),
    ("sign", "np.sum", "-np.sum"),
    ("joint", "emlib.e_step(X, params)", "np.exp(emlib.gmm.log_joint(X, params))"),
    ("cross_entropy", "xlogy(q, q) ", ""),
    ("unweighted", "xlogy(q, ", "np.log("),
    ("mean_not_total", "np.sum", "np.mean"),
    ("zero_log_zero", "xlogy(q, q)", "q * np.log(q)"),
]

RIGHT["revise"] = """
def answer(x, old, new, N_k, mu):
    change = new - old
    count = N_k + change
    return count, (N_k[:, None] * mu + np.outer(change, x)) / count[:, None]
"""
NEW_MEANS = "(N_k[:, None] * mu + np.outer(change, x)) / count[:, None]"
WRONG["revise"] = [
    ("old_count", NEW_MEANS, "mu + (change / N_k)[:, None] * (x - mu)"),
    ("old_divisor", "count[:, None]", "N_k[:, None]"),
    ("not_removed", "new - old", "new"),
    ("change_sign", "new - old", "old - new"),
    ("not_centred", NEW_MEANS, "mu + np.outer(change / count, x)"),
    ("stale_count", "return count", "return N_k"),
]

RIGHT["bic"] = """
def answer(X, params):
    K, D = params.mu.shape
    M = K - 1 + K * D + K * D * (D + 1) / 2
    return -2 * emlib.log_likelihood(X, params) + M * np.log(len(X))
"""
WRONG["bic"] = [
    ("all_weights", "K - 1", "K"),
    ("no_weights", "K - 1 + ", ""),
    ("no_means", " + K * D + ", " + "),
    ("no_means", "(D + 1)", "(D - 1)"),
    ("all_entries", "(D + 1) / 2", "D"),
    ("diagonal_only", " * (D + 1) / 2", ""),
    ("one_covariance", "K * D * (D", "D * (D"),
    ("mean_not_total", "-2 *", "-2 / len(X) *"),
    ("not_doubled", "-2 * ", "-"),
    ("entries_not_rows", "len(X)", "X.size"),
    ("aic", "np.log(len(X))", "2"),
    ("log_base", "np.log(", "np.log10("),
    (
        "book_scale",
        "-2 * emlib.log_likelihood(X, params) +",
        "emlib.log_likelihood(X, params) - .5 *",
    ),
    ("penalty_sign", "+ M", "- M"),
]

RIGHT["update_tied"] = """
def answer(X, gamma, mu):
    scatters = [(w * (X - m).T) @ (X - m) for w, m in zip(gamma.T, mu)]
    return sum(scatters) / len(X)
"""
OWN_COVARIANCES = "sum(S / sum(w) for S, w in zip(scatters, gamma.T))"
WRONG["update_tied"] = [
    ("unweighted", "sum(scatters) / len(X)", f"{OWN_COVARIANCES} / len(mu)"),
    ("summed", "sum(scatters) / len(X)", OWN_COVARIANCES),
    ("overall_mean", "X - m", "X - X.mean(axis=0)"),
    ("not_divided", " / len(X)", ""),
]

RIGHT["expected_errors"] = """
def answer(gamma):
    return sum([1 - max(row) for row in gamma])
"""
WRONG["expected_errors"] = [
    ("right_ones", "1 - ", ""),
    ("fraction", "sum", "np.mean"),
    ("wrong_axis", "in gamma", "in gamma.T"),
    ("least", "1 - max(row)", "min(row)"),
    ("doubtful", "1 - max(row)", "max(row) < 0.5"),
    ("rounded", "gamma])", "gamma]).round()"),
]

RIGHT["log_scale_likelihood"] = """
def answer(X, params):
    return emlib.log_likelihood(np.log(X), params) + np.sum(np.log(1 / X))
"""
WRONG["log_scale_likelihood"] = [
    ("no_jacobian", " + np.sum(np.log(1 / X))", ""),
    ("jacobian_sign", "1 / X", "X"),
    ("one_column", "1 / X", "1 / X[:, 0]"),
    ("jacobian_mean", "np.sum", "np.mean"),
]

RIGHT["mixture_class"] = """
def answer(X, start, tol, new):
    params = emlib.run(X, start, tol).params
    gamma, score = emlib.e_step(new, params), emlib.log_likelihood(new, params) / len(new)
    return {"predict_proba": gamma, "predict": gamma.argmax(axis=1), "score": score}
"""
WRONG["mixture_class"] = [
    ("not_fitted", "emlib.run(X, start, tol).params", "start"),
    ("training_points", "    gamma, score", "    new = X\n    gamma, score"),
    ("wrong_axis", "axis=1", "axis=0"),
    ("total", " / len(new)", ""),
]

RIGHT["student_t"] = """
def e_step(x, p):
    return 5 / (4 + (x - p["mu"]) ** 2 / p["var"])
def m_step(x, u):
    mu = np.average(x, weights=u)
    return {"mu": mu, "var": np.mean(u * (x - mu) ** 2)}
def objective(x, p):
    return sum(stats.t.logpdf(x, 4, p["mu"], p["var"] ** 0.5) - stats.t.logpdf(0, 4))
answer = emlib.Model(e_step, m_step, objective)
"""
WRONG["student_t"] = [
    ("no_plus_one", "5 / (4", "4 / (4"),
    ("unscaled", ' / p["var"]', ""),
    ("plain_mean", ", weights=u", ""),
    ("mean_over_N", "np.average(x, weights=u)", "np.mean(u * x)"),
    ("variance_over_weights", "** 2)}", "** 2) / u.mean()}"),
    ("plain_variance", "u * (x - mu)", "(x - mu)"),
]

RIGHT["ppca"] = """
def e_step(X, p):
    v = 1 / (1 + p["w"] @ p["w"] / p["var"])
    return v * X @ p["w"] / p["var"], v
def m_step(X, q):
    z, v = q
    w = X.T @ z / sum(z**2 + v)
    return {"w": w, "var": np.mean((X - np.outer(z, w)) ** 2 + v * w**2)}
def objective(X, p):
    C = np.outer(p["w"], p["w"]) + p["var"] * np.eye(X.shape[1])
    return sum(stats.multivariate_normal.logpdf(X, cov=C)) + X.size * np.log(2 * np.pi) / 2
answer = emlib.Model(e_step, m_step, objective)
"""
WRONG["ppca"] = [
    ("squared_mean", '"], v', '"], 0'),
    ("no_noise", "(1 + p", "(p"),
    ("prior_variance", '"], v', '"], 1'),
    ("per_point", "v * w**2)", "v * w**2) * len(w)"),
    ("residual_only", " + v * w**2", ""),
]


def verdict(name, source):
    scope = {}
    exec(IMPORTS + source, scope)
    return emlib.check(name, scope["answer"])


@pytest.mark.parametrize("name", RIGHT)
def test_the_unedited_answer_is_right(name):
    result = verdict(name, RIGHT[name])
    assert result.passed, result.message


@pytest.mark.parametrize(
    ("name", "mistake", "old", "new"), [(name, *edit) for name in WRONG for edit in WRONG[name]]
)
def test_a_wrong_answer_gets_its_own_diagnosis(name, mistake, old, new):
    assert old in RIGHT[name]
    result = verdict(name, RIGHT[name].replace(old, new))
    assert result.diagnoses == (mistake,), result.message


@pytest.mark.parametrize("name", WRONG)
def test_every_mistake_and_trap_is_reached_by_an_answer_above(name):
    exercise = exercises()[name]
    known = {mistake for hints, _ in exercise.variants() for mistake in hints}
    known |= {trap.name for trap in exercise.traps}
    assert known == {mistake for mistake, *_ in WRONG[name]}
