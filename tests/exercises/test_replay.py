"""`replay` and `diagnose` on a reader's own Gaussian mixture."""

import numpy as np
import pytest
from scipy import stats

import emlib

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from the faulty code

DATA, START = emlib.iris_demo()
WAITS = emlib.load_faithful().X[:, 1]

MANY = """
X, pi, mu, Sigma = DATA.X, START.pi, START.mu, START.Sigma
history = [(pi, mu, Sigma)]
for _ in range(4):
    p = np.array([pi[k] * density(X, mu[k], Sigma[k]) for k in range(3)]).T
    gamma = p / p.sum(axis=1, keepdims=True)
    N_k, old = gamma.sum(axis=0), mu
    pi = N_k / len(X)
    mu = gamma.T @ X / N_k[:, None]
    Sigma = [(gamma[:, k] * (X - mu[k]).T) @ (X - mu[k]) / N_k[k] for k in range(3)]
    history.append((pi, mu, Sigma))
"""
ONE = """
X, pi, mu, var = WAITS, [0.4, 0.6], [60, 70], [30, 50]
history = [(pi, mu, var)]
for _ in range(12):
    p = pi * stats.norm.pdf(X[:, None], mu, np.sqrt(var))
    gamma = p / p.sum(axis=1, keepdims=True)
    N_k, old = gamma.sum(axis=0), mu
    pi = N_k / len(X)
    mu = X @ gamma / N_k
    var = (gamma * (X[:, None] - mu) ** 2).sum(axis=0) / N_k
    history.append((pi, mu, var))
"""


def density(X, mu, Sigma):
    square = ((X - mu) @ np.linalg.inv(Sigma) * (X - mu)).sum(axis=1)
    return np.exp(-square / 2) / (2 * np.pi * np.sqrt(np.linalg.det(Sigma)))


def replayed(source, old="", new=""):
    assert old in source
    scope = {
        "np": np,
        "stats": stats,
        "density": density,
        "DATA": DATA,
        "START": START,
        "WAITS": WAITS,
    }
    exec(source.replace(old, new), scope)
    return emlib.replay(scope["X"], scope["history"])


def test_a_replay_of_right_code_is_the_librarys_run():
    trace, plain = replayed(MANY), emlib.run(DATA, START, max_iter=4)
    np.testing.assert_allclose(trace.objectives, plain.objectives)
    np.testing.assert_allclose(trace[5].gamma, plain[5].gamma, atol=1e-12)
    assert trace[6].bound == pytest.approx(plain[6].bound)
    assert trace.message == "Replayed 4 iterations."
    assert emlib.diagnose(trace).passed and emlib.diagnose(replayed(ONE)).passed


def test_single_precision_passes_and_a_bug_in_it_is_still_named():
    single = ONE.replace("WAITS,", "np.float32(WAITS),").replace("p = pi *", "p = np.float32(pi *")
    single = single.replace("np.sqrt(var))", "np.sqrt(var)))")
    assert emlib.diagnose(replayed(single)).passed
    assert emlib.diagnose(replayed(single, "None] - mu)", "None] - old)")).diagnoses == (
        "old_mean",
    )


def test_the_start_may_be_recorded_twice():
    assert emlib.diagnose(replayed(ONE, "[(pi, mu, var)]", "[(pi, mu, var)] * 2")).passed


def test_a_start_from_which_em_itself_fails_is_blamed():
    history = [([0.5, 0.5], [0, 10], [1, 1]), ([np.nan] * 2,) * 3]
    verdict = emlib.diagnose(emlib.replay(emlib.load_faithful("waiting"), history))
    assert verdict.status == "undecided" and "Start it nearer the data" in verdict.message


def test_a_history_of_mixtures_ends_as_converged():
    trace = emlib.replay(DATA, (step.params for step in emlib.run(DATA, START)[::2]))
    assert (trace.status, trace.iterations) == ("converged", 44)
    assert "all 44 iterations" in emlib.diagnose(trace).message


@pytest.mark.parametrize(
    ("source", "old", "new", "diagnosis", "suspects", "where"),
    [
        (MANY, "X - mu[k]", "X - old[k]", "old_mean", "m_step", "1, in `Sigma`"),
        (ONE, "None] - mu)", "None] - old)", "old_mean", "m_step", "1, in `Sigma`"),
        (MANY, "/ N_k[k]", "/ len(X)", "Sigma_N_for_N_k", "m_step", "1, in `Sigma`"),
        (MANY, "/ N_k[k]", "/ N_k[k] + 1e-6 * np.eye(2)", "ridge", "m_step", "1, in `Sigma`"),
        (MANY, "/ N_k[:, None]", "/ len(X)", "mu_N_for_N_k", "m_step", "1, in `mu`"),
        (MANY, "N_k / len(X)", "N_k", "pi_not_divided", "m_step", "1, in `pi`"),
        (MANY, " / p.sum(axis=1, keepdims=True)", "", "unnormalised", "e_step", "1, in `pi`"),
        (MANY, "append((pi, mu,", "append((pi, mu.T,", "transposed", "m_step", "1, in `mu`"),
        (MANY, "pi[k] * ", "", "no_weights", "e_step", "2, in `pi`"),
        (MANY, "Sigma[k]) for", "Sigma[0]) for", "one_covariance", "e_step", "2, in `pi`"),
        (
            MANY,
            "keepdims=True)",
            "keepdims=True).__add__(1e-8)",
            "padded_denominator",
            "e_step",
            "1",
        ),
        (ONE, "axis=1, keepdims", "axis=0, keepdims", "wrong_axis", "e_step", "1, in `pi`"),
        (ONE, "np.sqrt(var)", "var", "variance_as_sd", "e_step", "1, in `pi`"),
        (ONE, "(axis=0) / N_k", "(axis=0) / N_k + 7", "", "m_step", "1, in `Sigma`"),
        (ONE, "np.sqrt(var))", "np.sqrt(var)) ** 0.7", "", "e_step m_step", "1, in `pi`"),
        (ONE, "(axis=0) / N_k", "(axis=0) / -N_k", "sign", "m_step", "1, in `Sigma`"),
        (ONE, "mu = X @", "mu = np.nan * X @", "not_finite", "m_step", "1, in `mu`"),
    ],
    ids=lambda value: "" if "\n" in value else None,
)
def test_the_first_departure_is_found_and_named(source, old, new, diagnosis, suspects, where):
    verdict = emlib.diagnose(replayed(source, old, new))
    assert verdict.status == "failed" and f"iteration {where}" in verdict.headline, verdict.message
    assert (verdict.diagnoses, verdict.suspects) == ((*diagnosis.split(),), (*suspects.split(),))


def test_recording_standard_deviations_is_not_blamed_on_the_code():
    verdict = emlib.diagnose(replayed(ONE, "(pi, mu, var)", "(pi, mu, np.sqrt(var))"))
    assert (verdict.status, verdict.diagnoses, verdict.suspects) == ("failed", ("sd_recorded",), ())
    assert "standard deviations" in verdict.headline and not verdict.details


@pytest.mark.parametrize(
    ("old", "new", "diagnoses", "suspects"),
    [
        ("None] - mu)", "None] - old)", ("old_mean",), ("m_step",)),
        ("gamma / N_k", "gamma / len(X)", ("mu_N_for_N_k",), ("m_step",)),
        ("(axis=0) / N_k", "(axis=0) / N_k + 7", (), ("m_step",)),
        ("pi * stats", "stats", ("no_weights",), ("e_step",)),
    ],
)
def test_a_bug_is_found_in_a_history_of_standard_deviations(old, new, diagnoses, suspects):
    source = ONE.replace("(pi, mu, var)", "(pi, mu, np.sqrt(var))")
    verdict = emlib.diagnose(replayed(source, old, new))
    assert (verdict.diagnoses, verdict.suspects) == ((*diagnoses, "sd_recorded"), suspects)


@pytest.mark.parametrize(
    "safeguard",
    [
        ("/ p.sum(axis=1, keepdims=True)", "/ (p.sum(axis=1, keepdims=True) + 1e-8)"),
        ("    history.append", "    Sigma = Sigma + 1e-6 * np.eye(2)\n    history.append"),
    ],
    ids=["denominator", "ridge"],
)
@pytest.mark.parametrize(
    ("old", "new", "diagnosis", "suspect"),
    [
        ("X - mu[k]", "X - old[k]", "old_mean", "m_step"),
        ("pi[k] * ", "", "no_weights", "e_step"),
        ("Sigma[k]) for", "Sigma[0]) for", "one_covariance", "e_step"),
    ],
)
def test_a_small_number_added_for_safety_hides_no_bug(safeguard, old, new, diagnosis, suspect):
    verdict = emlib.diagnose(replayed(MANY.replace(*safeguard), old, new))
    assert (verdict.diagnoses, verdict.suspects) == ((diagnosis,), (suspect,)), verdict.message


def test_a_small_difference_of_unknown_cause_blames_no_one_step():
    verdict = emlib.diagnose(replayed(ONE, "    gamma =", "    p = p + 1e-10\n    gamma ="))
    assert (verdict.diagnoses, verdict.suspects) == (("nearly",), ("e_step", "m_step"))


def history_of(X, start):
    return [
        (s.params.pi, s.params.mu, s.params.Sigma) for s in emlib.run(X, start, max_iter=3)[::2]
    ]


def test_a_history_may_have_any_reasonable_shape():
    many = history_of(DATA, START)
    one = history_of(WAITS, emlib.GMM([0.4, 0.6], [60, 70], [30, 50]))
    table = np.empty((4, 3), object)
    table[:] = many
    whole, mean, spread = [1.0], DATA.X.mean(axis=0), np.cov(DATA.X.T, bias=True)
    for X, history in [
        (DATA, table),
        (DATA, list(table)),
        (DATA, [(pi[:, None], list(mu[:, :, None]), Sigma) for pi, mu, Sigma in many]),
        (WAITS, [[a.reshape(2, 1) for a in entry] for entry in one]),
        (WAITS, np.array([[a.ravel() for a in entry] for entry in one])),
        (WAITS, [(1, 60, 30), (1, WAITS.mean(), WAITS.var())]),
        (DATA, [(whole, [0, 0], np.eye(2)), (whole, mean, spread), (whole, mean, spread)]),
    ]:
        verdict = emlib.diagnose(emlib.replay(X, history))
        assert verdict.passed, verdict.message


@pytest.mark.parametrize(
    ("source", "order", "other"),
    [
        (ONE, "(pi, mu, var)", "(mu, var, pi)"),
        (ONE, "(pi, mu, var)", "(mu, pi, var)"),
        (MANY, "(pi, mu, Sigma)", "(mu, Sigma, pi)"),
    ],
    ids=["last", "second", "many"],
)
def test_a_history_in_another_order_is_not_blamed_on_the_code(source, order, other):
    with pytest.raises(ValueError, match="weights must come first"):
        replayed(source, order, other)


def test_invalid_parameters_end_the_trace_with_the_good_steps_kept():
    trace = replayed(ONE, "(axis=0) / N_k", "(axis=0) / -N_k")
    assert (trace.status, len(trace)) == ("invalid", 2) and "positive definite" in trace.message


@pytest.mark.parametrize("source", [ONE, MANY], ids=["one", "many"])
def test_a_replay_plays_and_saves(source, tmp_path):
    trace = replayed(source, "N_k / len(X)", "N_k")
    assert emlib.play(trace).standalone()["kind"] == "player"
    emlib.save(trace, tmp_path / "run.png")
    assert (tmp_path / "run.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    ("history", "words"),
    [
        ([START], "the start, then one for each iteration"),
        (START, "must be a list"),
        ([(START.mu, START.Sigma)] * 2, "must be a list"),
        ([([0.5, 0.5], np.eye(2), [np.eye(2)] * 2)] * 3, "the very same pi twice"),
        ([([1], [0], [1]), ([1], [1], [1])], "column"),
        ([([1], ["a"], [1]), ([1], [1], [1])], "not a number"),
    ],
)
def test_a_history_that_cannot_be_read_is_refused(history, words):
    with pytest.raises(ValueError, match=words):
        emlib.replay(DATA, history)


def padded_e_step(X, params):
    rho = np.exp(emlib.gmm.log_joint(X, params))
    return rho / (rho.sum(axis=1, keepdims=True) + 1e-8)


def m_step_over_N(X, gamma):
    right = emlib.m_step(X, gamma)
    return right.pi, right.mu, right.Sigma * right.pi[:, None, None]


def counts_for_weights(X, gamma):
    right = emlib.m_step(X, gamma)
    return emlib.GMM(gamma.sum(axis=0), right.mu, right.Sigma)


@pytest.mark.parametrize(
    ("steps", "diagnoses"),
    [
        ({"e_step": padded_e_step}, ("padded_denominator",)),
        ({"m_step": m_step_over_N}, ("Sigma_N_for_N_k",)),
        ({"m_step": counts_for_weights}, ("pi_not_divided",)),
        ({"e_step": lambda X, p: emlib.e_step(X, p).T}, ("transposed",)),
        ({"m_step": lambda X, g: ...}, ()),
        (
            {"e_step": padded_e_step, "m_step": m_step_over_N},
            ("padded_denominator", "Sigma_N_for_N_k"),
        ),
    ],
)
def test_swapped_steps_are_judged_one_by_one(steps, diagnoses):
    right = {"e_step": emlib.e_step, "m_step": emlib.m_step}
    verdict = emlib.diagnose(emlib.run(DATA, START, **right | steps))
    assert (verdict.diagnoses, verdict.suspects) == (diagnoses, tuple(steps)), verdict.message


def test_right_steps_pass_even_if_the_run_collapses():
    start = emlib.GMM([0.5, 0.5], [1, 12], [1, 9])
    trace = emlib.run([0, 1, 2, 3, 12], start, e_step=emlib.e_step, m_step=emlib.m_step)
    assert trace.status == "collapsed" and emlib.diagnose(trace).passed


def test_a_padded_denominator_can_be_watched():
    trace = emlib.run(DATA, START, e_step=padded_e_step)
    assert trace.iterations == 44 and "added to the denominator" in trace.message


def test_an_m_step_may_return_a_tuple():
    trace = emlib.run(DATA, START, m_step=lambda X, g: tuple(emlib.m_step(X, g).arrays().values()))
    assert trace.objective == pytest.approx(emlib.run(DATA, START).objective)
