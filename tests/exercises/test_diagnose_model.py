"""`diagnose` on a reader's own model."""

import re

import numpy as np
import pytest
from other_ems import SLIPS, SOURCES, build
from own_models import COINS, DEATHS, HEADS, LINKAGE, POISSONS, PPCA, Subspace

import emlib
from emlib.exercises.debugging import probes

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from the faulty code

EVERY_SLIP = [(name, *slip) for name in SLIPS for slip in SLIPS[name]]
THREE = ("e_step", "m_step", "objective")


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """A verdict must not depend on how busy the machine is."""
    monkeypatch.setattr(probes, "SECONDS", 600)


def source(words):
    (name,) = (name for name in SOURCES if words in name)
    return SOURCES[name]


def edited(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize("with_Q", [False, True])
@pytest.mark.parametrize("name", SOURCES)
def test_a_right_model_passes(name, with_Q):
    verdict = emlib.diagnose(build(SOURCES[name], with_Q=with_Q))
    assert verdict.passed and not verdict.suspects and not verdict.diagnoses, verdict.message


@pytest.mark.parametrize(("name", "function", "old", "new"), EVERY_SLIP)
def test_a_slip_is_found_and_Q_narrows_it_down(name, function, old, new):
    if function != "Q":
        verdict = emlib.diagnose(build(SOURCES[name], old, new))
        assert (verdict.status, verdict.suspects) == ("failed", THREE), verdict.message
    verdict = emlib.diagnose(build(SOURCES[name], old, new, with_Q=True))
    wanted = (function,) if function in ("m_step", "Q") else ("e_step", "objective")
    assert (verdict.status, verdict.suspects) == ("failed", wanted), verdict.message


def test_a_bug_that_never_causes_a_fall_is_found_and_its_parameter_is_named():
    text = source("bins").replace("[160.0, 20]", "[165.0, 3]")
    trace = build(text, " + q[1].mean()", "")
    verdict = emlib.diagnose(trace)
    assert (trace.status, trace.falls) == ("converged", [])
    assert verdict.diagnoses == ("slope",) and "slope in `θ[1]`" in verdict.message


@pytest.mark.parametrize(
    ("words", "old", "new", "said"),
    [
        ("exponentials", "list(g.mean(axis=0))", "list(g.sum(axis=0))", "to 300 after every"),
        ("exponentials", "return np.log(joint(X, p).s", "return -np.log(joint(X, p).s", "sign"),
        ("zero-inflated", "X.sum() / (1 - z).sum()", "X.mean()", "`θ[1]` the same value"),
        ("nu fixed", "", "", "if you mean the M step to hold `nu` still"),
        ("two Poissons", "g[:, 0].mean()", "g.mean()", "to hold `θ[0]` still"),
        ("blood", "(2 * X.sum())", "X.sum()", "`a`, `b`, `o` sums to 1 at the start, but to 2"),
        ("very slowly", "", "", "stopped early"),
    ],
)
def test_the_verdict_says_what_was_seen(words, old, new, said):
    assert said in emlib.diagnose(build(source(words), old, new)).message


TOPICS = """
X = rng.poisson(5, (6, 4)) + 1
start = {"topics": rng.dirichlet([5] * 2, 6), "words": rng.dirichlet([5] * 4, 2)}
def e_step(X, p):
    return (X / (p["topics"] @ p["words"]))[:, None] * p["topics"][:, :, None] * p["words"]
def m_step(X, counts):
    t, w = counts.sum(axis=2), counts.sum(axis=0)
    return {"topics": t / t.sum(axis=1)[:, None], "words": w / w.sum(axis=1)[:, None]}
def objective(X, p):
    return (X * np.log(p["topics"] @ p["words"])).sum()
"""


@pytest.mark.parametrize(("divisor", "axis"), [("w.sum(axis=0)", 0), ("X.sum()", None)])
def test_probabilities_that_are_normalised_along_the_wrong_axis_are_found(divisor, axis):
    assert emlib.diagnose(build(TOPICS)).passed
    verdict = emlib.diagnose(build(TOPICS, "w.sum(axis=1)[:, None]", divisor))
    said = f"`words` sums to 1 with `axis=1` at the start, but with `axis={axis}`"
    assert verdict.status == "failed" and said in verdict.message


IRIS = emlib.load_iris().X
PLANE = Subspace(np.random.default_rng(0).normal(size=(4, 2)), 1.0)


@pytest.mark.parametrize(
    ("X", "start", "model"),
    [
        (HEADS, np.array([0.6, 0.5]), COINS),
        (HEADS, np.array([0.6, 0.6]), COINS),  # stuck at a saddle, where EM is still right
        (DEATHS, {"weight": 0.5, "means": np.array([1.0, 4])}, POISSONS),
        ([125, 18, 20, 34], 0.5, LINKAGE),
        (IRIS - IRIS.mean(axis=0), PLANE, PPCA),
    ],
)
@pytest.mark.parametrize("max_iter", [1, 1000])
def test_a_right_model_passes_however_early_its_run_stopped(X, start, model, max_iter):
    verdict = emlib.diagnose(emlib.run(X, start, max_iter=max_iter, model=model))
    assert verdict.passed, verdict.message


MIXTURE = """
X, K = rng.normal(size=(60, 2)) + rng.choice([0, 3], (60, 1)), 2
start = np.full(K, 1 / K), X[:K], np.array([np.eye(2)] * K)
def log_joint(X, p):
    d = X - p[1][:, None]
    return np.log(p[0]) - (slogdet(p[2])[1] + (d @ inv(p[2]) * d).sum(axis=2).T) / 2
def e_step(X, p):
    a = log_joint(X, p)
    return np.exp(a - np.logaddexp.reduce(a, axis=1, keepdims=True)), p
def m_step(X, q):
    g, old = q
    mu = g.T @ X / g.sum(axis=0)[:, None]
    d = X - mu[:, None]
    Sigma = (g.T[:, :, None] * d).mT @ d / g.sum(axis=0)[:, None, None]
    return g.mean(axis=0), mu, Sigma
def objective(X, p):
    return np.logaddexp.reduce(log_joint(X, p), axis=1).sum()
def Q(X, p, q):
    return (q[0] * log_joint(X, p)).sum()
"""
RETURN = "    return g.mean(axis=0), mu, Sigma"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("(60, 1)), 2", "(60, 1)) + 1e7, 2"),
        ("axis=1).sum()", "axis=1).mean()"),
        (RETURN, f"{RETURN} + 1e-9 * np.eye(2)"),
        (RETURN, "    return old[0], mu, Sigma"),
        (RETURN, "    return tuple(np.float32(a) for a in (g.mean(axis=0), mu, Sigma))"),
        (RETURN, "    old[2][:] = Sigma\n    return g.mean(axis=0), mu, old[2]"),
    ],
    ids=["plain", "offset", "a mean", "a tiny ridge", "fixed weights", "float32", "in place"],
)
def test_a_right_mixture_passes_in_any_style(old, new):
    verdict = emlib.diagnose(build(MIXTURE, old, new))
    assert verdict.passed, verdict.message


def test_an_m_step_that_only_improves_Q_passes_with_a_remark():
    trace = build(MIXTURE, "d = X - mu[:, None]", "d = X - old[1][:, None]", with_Q=True)
    verdict = emlib.diagnose(trace)
    assert verdict.passed and verdict.diagnoses == ("partial_m_step",)


def test_a_weight_that_is_left_implicit_may_reach_zero():
    text = source("known densities").replace("np.full(4, 0.25)", "np.full(3, 0.25)")
    text = text.replace("(X, pi):\n", "(X, pi):\n    pi = np.r_[pi, 1 - pi.sum()]\n")
    verdict = emlib.diagnose(build(text, "g.sum(axis=0)", "g.sum(axis=0)[:3]"))
    assert verdict.status != "failed", verdict.message


def test_a_floor_on_the_eigenvalues_is_not_called_a_bug():
    floor = (
        "    lam, U = np.linalg.eigh(Sigma)\n    Sigma = U * np.maximum(lam, 0.9)[:, None] @ U.mT\n"
    )
    verdict = emlib.diagnose(build(MIXTURE, RETURN, floor + RETURN))
    assert verdict.passed, verdict.message


def test_a_collapse_is_not_called_a_bug():
    text = MIXTURE.replace("(60, 1)), 2", "(60, 1)), 2\nX[0] = X[2] = 9, 9.5")
    verdict = emlib.diagnose(build(text, max_iter=1))
    assert (verdict.status, verdict.diagnoses) == ("undecided", ("broke_down",)), verdict.message


@pytest.mark.parametrize("seed", [2, 3, 5, 9, 21])
def test_a_collapse_that_rounding_holds_open_is_neither_a_bug_nor_a_pass(seed):
    def joint(x, params):
        pi, mu, var = params
        return pi * np.exp(-((x[:, None] - mu) ** 2) / 2 / var) / np.sqrt(2 * np.pi * var)

    def e_step(x, params):
        return joint(x, params) / joint(x, params).sum(axis=1, keepdims=True)

    def m_step(x, gamma):
        N_k = gamma.sum(axis=0)
        mu = x @ gamma / N_k
        return N_k / len(x), mu, (gamma * (x[:, None] - mu) ** 2).sum(axis=0) / N_k

    rng = np.random.default_rng(seed)
    x = np.r_[rng.normal(size=20), [3.3] * rng.integers(1, 8)].round(1)
    model = emlib.Model(e_step, m_step, lambda x, p: np.log(joint(x, p).sum(axis=1)).sum())
    start = np.array([0.5, 0.5]), np.array([0, 3.2]), np.array([1, 0.1])
    assert emlib.diagnose(emlib.run(x, start, model=model)).diagnoses == ("broke_down",)


@pytest.mark.parametrize(
    ("old", "new", "diagnosis"),
    [
        ("return X[1] * 0.2 * p / (1 - 0.8 * p)", "return rng.beta(50, 50) * 15 * p", "random"),
        ("return (X[0] + missed) / X.sum()", "return 0.4", "never_moved"),
        ("return (X[0] + missed) / X.sum()", "...", "broke_down"),
    ],
)
def test_where_it_cannot_judge_it_says_so(old, new, diagnosis):
    verdict = emlib.diagnose(build(source("misses"), old, new, max_iter=20))
    assert (verdict.status, verdict.diagnoses, verdict.suspects) == ("undecided", (diagnosis,), ())
    assert not verdict and repr(verdict).startswith("? ")


def test_a_start_that_breaks_the_models_constraint_is_not_called_a_bug():
    verdict = emlib.diagnose(
        build(source("floor"), '"mu": 0.0, "tau2": 2.0', '"mu": 1, "tau2": 0.01')
    )
    assert verdict.diagnoses == ("constraint",), verdict.message


NORMALS = source("two normals")
OVER_N = "sum(axis=0) / N_k", "sum(axis=0) / len(X)"
APART = {"[1.5, 6.5]": "[1.5, 66.5]", "[1.0, 5.0]": "[1.0, 65.0]"}


def assert_right_passes_and_wrong_fails(text, suspects=("m_step",)):
    verdict = emlib.diagnose(build(text, with_Q=True))
    assert verdict.passed and not verdict.diagnoses, verdict.message
    verdict = emlib.diagnose(build(text, *OVER_N, with_Q=True))
    assert (verdict.status, verdict.suspects) == ("failed", suspects), verdict.message


@pytest.mark.parametrize("term", ["np.nan", "np.log(np.exp(log_joint(X, p)))"])
def test_a_Q_that_is_nan_is_set_aside(term):
    text = edited(NORMALS, APART | {"g * log_joint(X, p)": f"g * {term}"})
    assert_right_passes_and_wrong_fails(text, THREE)
    assert "Q was not used" in emlib.diagnose(build(text, with_Q=True)).message


def test_a_Q_that_returns_an_array_is_refused():
    trace = build(NORMALS, "(g * log_joint(X, p)).sum()", "g * log_joint(X, p)", with_Q=True)
    with pytest.raises(emlib.Failure, match=r"Your Q must return one number.*\(200, 2\)"):
        emlib.diagnose(trace)


def test_parameters_that_repeat_one_another_are_not_called_a_bug():
    changes = {
        "np.ones(2)}": 'np.ones(2), "sd": np.ones(2)}',
        '"var": var}': '"var": var, "sd": var**0.5}',
        "g * log_joint(X, p)": 'g * np.log(p["pi"] * norm.pdf(X[:, None], p["mu"], p["sd"]))',
    }
    assert_right_passes_and_wrong_fails(edited(NORMALS, changes), THREE)


def test_integers_are_a_bug_only_if_fractions_are_stored_in_them():
    text = edited(NORMALS, {"[1.0, 5.0]": "[1, 5]", '{"pi"': '{"k": np.arange(2), "pi"'})
    assert_right_passes_and_wrong_fails(text)
    in_place = {
        "keepdims=True)": 'keepdims=True), p["mu"]',
        "def m_step(X, g):": "def m_step(X, q):\n    g, mu = q",
        "mu = X @": "mu[:] = X @",
    }
    verdict = emlib.diagnose(build(edited(text, in_place)))
    assert (verdict.diagnoses, verdict.suspects) == (("truncated",), ("m_step",))
    assert "`mu`" in verdict.headline


def test_integers_that_the_m_step_makes_are_no_pass():
    verdict = emlib.diagnose(build(NORMALS, "X @ g / N_k", "(X @ g / N_k).astype(int)"))
    assert verdict.diagnoses == ("integers",) and "`mu`" in verdict.message


@pytest.mark.parametrize(
    ("seed", "with_Q", "diagnosis", "suspects"),
    [(0, False, "died_out", ()), (1, True, "died_out", ()), (0, True, "not_maximum", ("m_step",))],
)
def test_a_class_that_N_for_N_k_kills_off_does_not_pass(seed, with_Q, diagnosis, suspects):
    text = edited(source("two classes"), {"0.3, 0.7, (2": "0.02, 0.98, (2"})
    trace = build(text, "/ g.sum(axis=0)[:, None]", "/ len(X)", with_Q, seed)
    verdict = emlib.diagnose(trace)
    assert not trace.falls
    assert (verdict.diagnoses, verdict.suspects) == ((diagnosis,), suspects), verdict.message


IN_LOGS = {"np.exp(log_joint(X, p))\n": "np.exp(log_joint(X, p).T - log_joint(X, p).max(1)).T\n"}


def test_an_objective_of_minus_infinity_on_the_way_hides_no_bug():
    outlier = {"start =": "X = np.r_[np.tile(X, 10), 75]\nstart =", "[1.0, 5.0]": "[1.0, 9.0]"}
    text = edited(NORMALS, IN_LOGS | outlier)
    assert build(text, *OVER_N)[2].objective == -np.inf
    assert_right_passes_and_wrong_fails(text)


def test_an_objective_that_stays_at_minus_infinity_is_given_as_the_reason():
    text = edited(NORMALS, {"200, p": "2000, p", "sum(axis=1)).sum()": "sum(axis=1).prod())"})
    verdict = emlib.diagnose(build(text, max_iter=5))
    assert (verdict.status, verdict.diagnoses) == ("undecided", ("infinite",))


def test_weights_may_start_at_a_half_and_stay_there():
    even = {"rng.choice([1.5, 6.5], 200, p=[0.3, 0.7])": "np.repeat([1.5, 6.5], 100)"}
    assert_right_passes_and_wrong_fails(edited(NORMALS, even | APART))


def test_weights_that_jump_to_a_half_are_neither_a_bug_nor_a_pass():
    text = edited(NORMALS, {"[0.5, 0.5]": "[0.4, 0.6]", "N_k / len(X)": "np.full(2, g.mean())"})
    verdict = emlib.diagnose(build(text, with_Q=True))
    assert verdict.diagnoses == ("constraint",) and "`pi`" in verdict.message


def test_weights_may_be_separate_numbers():
    changes = {
        "[2, 9]": "[2, 90]",
        "(0.5, 1.0, 5.0)": "(0.5, 0.5, 1.0, 80.0)",
        "[p[0], 1 - p[0]]": "p[:2]",
        "p[1:]": "p[2:]",
        "g[:, 0].mean()": "*g.mean(axis=0)",
    }
    verdict = emlib.diagnose(build(edited(source("two Poissons"), changes), with_Q=True))
    assert verdict.passed, verdict.message


BOXES = [
    "class Box(dict):\n    __getattr__ = dict.get",
    "class Box(dict):\n    __getattr__ = dict.__getitem__",
    """class Box(dict):
    def __init__(self, **items):
        super().__init__(items)
        self.__dict__ = self""",
    """class Box:
    def __init__(self, pi, mu, var):
        self._pi, self._others = pi, {"mu": mu, "var": var}
    pi = property(lambda self: self._pi)
    mu = property(lambda self: self._others["mu"])
    var = property(lambda self: self._others["var"])""",
]


@pytest.mark.parametrize("box", BOXES, ids=["get", "getitem", "its own __dict__", "private"])
def test_parameters_may_be_attributes(box):
    text = re.sub(r'(\{"pi".*\})', r"Box(**\1)", NORMALS)
    assert_right_passes_and_wrong_fails(box + re.sub(r'p\["(\w+)"\]', r"p.\1", text))


def test_a_defaultdict_may_start_empty():
    text = re.sub("start = .*", "start = defaultdict(lambda: 1 / WORDS)", source("translations"))
    assert emlib.diagnose(build(text)).passed
    assert emlib.diagnose(build(text, "[sum(t[f, e]", "[max(t[f, e]")).status == "failed"


def test_thousands_of_separate_numbers_are_varied_as_one_table(monkeypatch):
    monkeypatch.setattr(probes, "SECONDS", -1)
    trace = build(source("translations"), "7, 25", "60, 300", max_iter=2)
    assert len(trace.params) > 1000 and len(probes.Probe(trace).parameters) == 1


def test_a_search_that_runs_out_of_time_is_no_pass(monkeypatch):
    monkeypatch.setattr(probes, "SECONDS", -1)
    assert emlib.diagnose(build(NORMALS)).diagnoses == ("too_slow",)


def test_the_trace_is_left_as_it_was():
    trace = build(MIXTURE, RETURN, "    old[2][:] = Sigma\n    return g.mean(axis=0), mu, old[2]")
    before = [step.params[2].copy() for step in trace]
    emlib.diagnose(trace)
    np.testing.assert_array_equal([step.params[2] for step in trace], before)


def test_with_Q_a_trace_has_the_bound():
    trace = build(source("intercepts"), with_Q=True)
    assert trace[1].bound == pytest.approx(trace[1].objective)
    assert trace[1].objective < trace[2].bound < trace[2].objective


def test_a_run_that_fell_leads_with_the_fall_and_blames_no_step():
    message = build(source("bins"), "p[1] ** 2 * spread", "0 * spread").message
    assert message.startswith("The objective fell") and "emlib.diagnose(trace)" in message
    assert "M step" not in message


def test_anything_else_is_refused_or_left_undecided():
    with pytest.raises(ValueError, match="Expected a trace"):
        emlib.diagnose(COINS)
    assert emlib.diagnose(emlib.run(*emlib.iris_demo())).status == "undecided"
