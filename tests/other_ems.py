"""EM for models that no lesson has, as source text, each with a slip for each of its functions.

Each source defines X, start, e_step, m_step, objective and Q. A slip is (function, old, new).
"""

import emlib

IMPORTS = """
from collections import defaultdict, namedtuple
from dataclasses import dataclass
import numpy as np
from numpy.linalg import inv, slogdet, solve
from scipy.special import xlogy
from scipy.stats import norm
rng = np.random.default_rng(SEED)
"""
SOURCES, SLIPS = {}, {}


def build(source, old="", new="", with_Q=False, seed=0, **options):
    """The trace of a source's model, after one piece of its text is replaced."""
    assert not old or source.count(old) == 1
    scope = {"SEED": seed, "__name__": "__main__"}
    exec(IMPORTS + source.replace(old, new), scope)
    functions = [scope[name] for name in ("e_step", "m_step", "objective")]
    model = emlib.Model(*functions, Q=scope["Q"] if with_Q else None)
    return emlib.run(scope["X"], scope["start"], model=model, **options)


SOURCES["zero-inflated Poisson, in a tuple"] = """
X, start = rng.poisson(1.8, 200) * (rng.random(200) > 0.3), (0.5, 1.0)
def e_step(X, p):
    return (X == 0) * p[0] / (p[0] + (1 - p[0]) * np.exp(-p[1]))
def m_step(X, z):
    return z.mean(), X.sum() / (1 - z).sum()
def objective(X, p):
    return np.log((X == 0) * p[0] + (1 - p[0]) * np.exp(-p[1]) * p[1] ** X).sum()
def Q(X, p, z):
    return (z * np.log(p[0]) + (1 - z) * (np.log(1 - p[0]) + X * np.log(p[1]) - p[1])).sum()
"""
SLIPS["zero-inflated Poisson, in a tuple"] = [
    ("e_step", "/ (p[0] + (1 - p[0]) *", "/ (p[0] +"),
    ("m_step", "X.sum() / (1 - z).sum()", "X.mean()"),
    ("m_step", "z.mean()", "z.sum() / (X == 0).sum() / 2"),
    ("objective", "(X == 0) * p[0] + (1", "p[0] + (1"),
    ("Q", " - p[1])).sum()", ")).sum()"),
]

SOURCES["random intercepts, in a dict"] = """
X = 5 + rng.normal(0, 1, (30, 1)) + rng.normal(0, 1.5, (30, 4))
start = {"mu": 0, "between": 1, "within": 1}
def e_step(X, p):
    v = 1 / (1 / p["between"] + 4 / p["within"])
    return v * (p["mu"] / p["between"] + X.sum(axis=1) / p["within"]), v
def m_step(X, q):
    m, v = q
    return {"mu": m.mean(), "between": m.var() + v, "within": ((X.T - m) ** 2).mean() + v}
def objective(X, p):
    C, d = p["within"] * np.eye(4) + p["between"], X - p["mu"]
    return -(len(X) * slogdet(C)[1] + (d @ inv(C) * d).sum()) / 2
def Q(X, p, q):
    m, v = q
    groups = np.log(p["between"]) + ((m - p["mu"]) ** 2 + v) / p["between"]
    return -(groups.sum() + (np.log(p["within"]) + ((X.T - m) ** 2 + v) / p["within"]).sum()) / 2
"""
SLIPS["random intercepts, in a dict"] = [
    ("e_step", 'p["within"]), v', 'p["within"]), v / 4'),
    ("m_step", ".mean() + v}", ".mean()}"),
    ("m_step", "m.var()", "m.var(ddof=1)"),
    ("objective", "len(X) * slogdet", "slogdet"),
    ("Q", '** 2 + v) / p["between"]', '** 2) / p["between"]'),
]

SOURCES["probit regression, with a prior"] = """
A = np.c_[np.ones(120), rng.normal(size=(120, 2))]
X, start = np.sign(A @ [0.3, 1, -0.7] + rng.normal(size=120)), np.zeros(3)
def e_step(X, w):
    return A @ w + X * norm.pdf(A @ w) / norm.cdf(X * (A @ w))
def m_step(X, z):
    return solve(A.T @ A + 2 * np.eye(3), A.T @ z)
def objective(X, w):
    return norm.logcdf(X * (A @ w)).sum() - w @ w
def Q(X, w, z):
    return -w @ w - ((z - A @ w) ** 2).sum() / 2
"""
SLIPS["probit regression, with a prior"] = [
    ("e_step", "/ norm.cdf(X * (A @ w))", "/ norm.cdf(A @ w).clip(0.3)"),
    ("m_step", " + 2 * np.eye(3)", ""),
    ("objective", ".sum() - w @ w", ".sum()"),
    ("Q", "-w @ w - ", "-"),
]

SOURCES["weights of known densities, one of them zero"] = """
x = rng.normal(rng.choice([0, 2, 4], 200), 1)
X, start = norm.pdf(x[:, None], [0, 2, 4, 9]), np.full(4, 0.25)
def e_step(X, pi):
    return X * pi / (X @ pi)[:, None]
def m_step(X, g):
    return g.sum(axis=0) / len(X)
def objective(X, pi):
    return np.log(X @ pi).sum()
def Q(X, pi, g):
    return xlogy(g, pi).sum()
"""
SLIPS["weights of known densities, one of them zero"] = [
    ("e_step", "X * pi / (X @ pi)[:, None]", "X / X.sum(axis=1)[:, None]"),
    ("m_step", "/ len(X)", "/ 4"),
    ("m_step", "g.sum(axis=0) / len(X)", "(g**2).sum(axis=0) / (g**2).sum()"),
    ("objective", "np.log(X @ pi).sum()", "np.log((X * pi).max(axis=1)).sum()"),
]

SOURCES["multivariate t, with a symmetric matrix and nu fixed"] = """
@dataclass(frozen=True)
class T:
    mu: np.ndarray
    Sigma: np.ndarray
    nu: float = 4.0
X = rng.normal(size=(150, 3)) @ rng.normal(size=(3, 3)) / np.sqrt(rng.gamma(2, 0.5, (150, 1)))
start = T(np.ones(3), np.eye(3))
def square(X, p):
    return ((X - p.mu) @ inv(p.Sigma) * (X - p.mu)).sum(axis=1)
def e_step(X, p):
    return (p.nu + 3) / (p.nu + square(X, p))
def m_step(X, u):
    mu = u @ X / u.sum()
    return T(mu, u * (X - mu).T @ (X - mu) / len(X))
def objective(X, p):
    return -(slogdet(p.Sigma)[1] + (p.nu + 3) * np.log(1 + square(X, p) / p.nu)).sum() / 2
def Q(X, p, u):
    return -(slogdet(p.Sigma)[1] + u * square(X, p)).sum() / 2
"""
SLIPS["multivariate t, with a symmetric matrix and nu fixed"] = [
    ("e_step", "return (p.nu + 3)", "return (p.nu + 1)"),
    ("m_step", "u @ X / u.sum()", "X.mean(axis=0)"),
    ("m_step", "u * (X - mu).T", "(X - mu).T"),
    ("objective", "+ (p.nu + 3)", "+ (p.nu + 1)"),
]

SOURCES["zero-truncated Poisson, one float that converges very slowly"] = """
X, start = np.r_[np.ones(2000), 2, 2], 1.0
def e_step(X, rate):
    return len(X) / np.expm1(rate)
def m_step(X, zeros):
    return X.sum() / (len(X) + zeros)
def objective(X, rate):
    return X.sum() * np.log(rate) - len(X) * (rate + np.log(-np.expm1(-rate)))
def Q(X, rate, zeros):
    return X.sum() * np.log(rate) - (len(X) + zeros) * rate
"""
SLIPS["zero-truncated Poisson, one float that converges very slowly"] = [
    ("e_step", "/ np.expm1(rate)", "* np.exp(-rate)"),
    ("m_step", "X.sum() / (len(X) + zeros)", "(X.sum() + zeros) / (len(X) + zeros)"),
    ("objective", " + np.log(-np.expm1(-rate))", ""),
]

SOURCES["three raters and no truth, with beta priors"] = """
truth = rng.random(150) < 0.4
X = 1.0 * (rng.random((150, 3)) < np.where(truth[:, None], [0.9, 0.8, 0.7], [0.1, 0.3, 0.2]))
start = {"prevalence": 0.5, "rates": np.array([[0.4] * 3, [0.6] * 3])}
def log_joint(X, p):
    r, s = p["rates"].T, p["prevalence"]
    return np.log([1 - s, s]) + X @ np.log(r) + (1 - X) @ np.log(1 - r)
def log_prior(p):
    return np.log(p["rates"] * (1 - p["rates"])).sum()
def e_step(X, p):
    joint = np.exp(log_joint(X, p))
    return joint / joint.sum(axis=1, keepdims=True)
def m_step(X, g):
    return {"prevalence": g[:, 1].mean(), "rates": (g.T @ X + 1) / (g.sum(axis=0)[:, None] + 2)}
def objective(X, p):
    return np.logaddexp(*log_joint(X, p).T).sum() + log_prior(p)
def Q(X, p, g):
    return log_prior(p) + (g * log_joint(X, p)).sum()
"""
SLIPS["three raters and no truth, with beta priors"] = [
    ("e_step", "np.exp(log_joint(X, p))", 'np.exp(log_joint(X, p | {"prevalence": 0.5}))'),
    ("m_step", "None] + 2)", "None] + 3)"),
    ("objective", ".sum() + log_prior(p)", ".sum()"),
]

SOURCES["deblurring counts, slow and with many zeros"] = """
B = norm.pdf(np.arange(20)[:, None], np.arange(20), 1.5)
X, start = rng.poisson(B @ np.bincount([5, 6, 14], [300, 100, 200], 20) + 2), np.full(20, 10.0)
def e_step(X, image):
    return image * (B.T @ (X / (B @ image)))
def m_step(X, counts):
    return counts / B.sum(axis=0)
def objective(X, image):
    return X @ np.log(B @ image) - (B @ image).sum()
def Q(X, image, counts):
    return xlogy(counts, image).sum() - B.sum(axis=0) @ image
"""
SLIPS["deblurring counts, slow and with many zeros"] = [
    ("e_step", "(B.T @ (X / (B @ image)))", "(X / (B @ image))"),
    ("m_step", "counts / B.sum(axis=0)", "counts"),
    ("objective", "X @ np.log(B @ image)", "X @ np.log(B @ image + 1)"),
]

SOURCES["two exponentials, in a named tuple"] = """
P = namedtuple("P", "pi mean")
X, start = rng.exponential(rng.choice([1, 6], 300)), P([0.5, 0.5], [0.5, 3])
def joint(X, p):
    return np.array(p.pi) * np.exp(-X[:, None] / p.mean) / p.mean
def e_step(X, p):
    return joint(X, p) / joint(X, p).sum(axis=1, keepdims=True)
def m_step(X, g):
    return P(list(g.mean(axis=0)), list(X @ g / g.sum(axis=0)))
def objective(X, p):
    return np.log(joint(X, p).sum(axis=1)).sum()
def Q(X, p, g):
    return (g * np.log(joint(X, p))).sum()
"""
SLIPS["two exponentials, in a named tuple"] = [
    ("e_step", "    return joint(X, p) /", "    p = P([1, 1], p.mean)\n    return joint(X, p) /"),
    ("m_step", "list(g.mean(axis=0))", "list(g.sum(axis=0))"),
    ("m_step", "X @ g / g.sum(axis=0)", "X @ g / (g.sum(axis=0) - 1)"),
    ("objective", "np.log(joint(X, p).sum(axis=1)).sum()", "np.log(joint(X, p)).sum()"),
    ("objective", "return np.log(joint(X, p).sum", "return -np.log(joint(X, p).sum"),
]

SOURCES["heights rounded into bins, in one array"] = """
x = 10 * np.floor(rng.normal(170, 6, 200) / 10)
X, start = np.c_[x, x + 10], np.array([160.0, 20])
def e_step(X, p):
    a, b = (X.T - p[0]) / p[1]
    mass = norm.cdf(b) - norm.cdf(a)
    shift = (norm.pdf(a) - norm.pdf(b)) / mass
    spread = 1 + (a * norm.pdf(a) - b * norm.pdf(b)) / mass - shift**2
    return p[0] + p[1] * shift, p[1] ** 2 * spread
def m_step(X, q):
    return np.array([q[0].mean(), np.sqrt(q[0].var() + q[1].mean())])
def objective(X, p):
    return np.log(np.diff(norm.cdf(X, *p))).sum()
def Q(X, p, q):
    return -(np.log(p[1]) + ((q[0] - p[0]) ** 2 + q[1]) / (2 * p[1] ** 2)).sum()
"""
SLIPS["heights rounded into bins, in one array"] = [
    ("e_step", "p[1] ** 2 * spread", "0 * spread"),
    ("e_step", "p[0] + p[1] * shift, p[1] ** 2 * spread", "X.mean(axis=1), 0 * spread"),
    ("m_step", " + q[1].mean()", ""),
    ("objective", "np.diff(norm.cdf(X, *p))", "norm.pdf(X.mean(axis=1), *p)"),
]

SOURCES["effects measured with known errors, and a floor on their variance"] = """
s2 = rng.uniform(0.5, 2, 40)
X, start = rng.normal(1, 0.7 * np.sqrt(s2)), {"mu": 0.0, "tau2": 2.0}
def e_step(X, p):
    shrink = p["tau2"] / (p["tau2"] + s2)
    return p["mu"] + shrink * (X - p["mu"]), shrink * s2
def m_step(X, q):
    return {"mu": q[0].mean(), "tau2": max(q[0].var() + q[1].mean(), 0.25)}
def objective(X, p):
    return norm.logpdf(X, p["mu"], np.sqrt(p["tau2"] + s2)).sum()
def Q(X, p, q):
    return -(np.log(p["tau2"]) + ((q[0] - p["mu"]) ** 2 + q[1]) / p["tau2"]).sum() / 2
"""
SLIPS["effects measured with known errors, and a floor on their variance"] = [
    ("e_step", '/ (p["tau2"] + s2)', '/ (p["tau2"] + s2**2)'),
    ("m_step", '"mu": q[0].mean()', '"mu": np.median(q[0])'),
    ("objective", 'np.sqrt(p["tau2"] + s2)', 'p["tau2"] + s2'),
]

SOURCES["a test that misses some cases, where everyone is a case"] = """
X, start = np.array([85, 15]), 0.4
def e_step(X, p):
    return X[1] * 0.2 * p / (1 - 0.8 * p)
def m_step(X, missed):
    return (X[0] + missed) / X.sum()
def objective(X, p):
    return X @ np.log([0.8 * p, 1 - 0.8 * p])
def Q(X, p, missed):
    return xlogy(X[0] + missed, p) + xlogy(X[1] - missed, 1 - p)
"""
SLIPS["a test that misses some cases, where everyone is a case"] = [
    ("e_step", " / (1 - 0.8 * p)", ""),
    ("m_step", "X[0] + missed) /", "X[0] - missed) /"),
    ("objective", "[0.8 * p, 1 - 0.8 * p]", "[p, 1 - 0.99 * p]"),
]

SOURCES["two normals, from even weights"] = """
X = rng.normal(rng.choice([1.5, 6.5], 200, p=[0.3, 0.7]), 1.2)
start = {"pi": np.array([0.5, 0.5]), "mu": np.array([1.0, 5.0]), "var": np.ones(2)}
def log_joint(X, p):
    return np.log(p["pi"]) - (np.log(p["var"]) + (X[:, None] - p["mu"]) ** 2 / p["var"]) / 2
def e_step(X, p):
    joint = np.exp(log_joint(X, p))
    return joint / joint.sum(axis=1, keepdims=True)
def m_step(X, g):
    N_k = g.sum(axis=0)
    mu = X @ g / N_k
    var = (g * (X[:, None] - mu) ** 2).sum(axis=0) / N_k
    return {"pi": N_k / len(X), "mu": mu, "var": var}
def objective(X, p):
    return np.log(np.exp(log_joint(X, p)).sum(axis=1)).sum()
def Q(X, p, g):
    return (g * log_joint(X, p)).sum()
"""
SLIPS["two normals, from even weights"] = [
    ("e_step", "joint = np.exp(log_joint(X, p))", 'joint = np.exp(log_joint(X, p)) / p["pi"]'),
    ("m_step", "X @ g / N_k", "X @ g / len(X)"),
    ("m_step", "sum(axis=0) / N_k", "sum(axis=0) / len(X)"),
    ("m_step", "N_k / len(X)", "g.sum(axis=1)[:2] / 2.5"),
    ("objective", "np.exp(log_joint(X, p)).sum", '(np.exp(log_joint(X, p)) / p["pi"]).sum'),
]

SOURCES["two Poissons, with one weight"] = """
X, start = rng.poisson(rng.choice([2, 9], 200, p=[0.35, 0.65])), (0.5, 1.0, 5.0)
def log_joint(X, p):
    return np.log([p[0], 1 - p[0]]) + xlogy(X[:, None], p[1:]) - p[1:]
def e_step(X, p):
    joint = np.exp(log_joint(X, p))
    return joint / joint.sum(axis=1, keepdims=True)
def m_step(X, g):
    return g[:, 0].mean(), *(X @ g / g.sum(axis=0))
def objective(X, p):
    return np.logaddexp(*log_joint(X, p).T).sum()
def Q(X, p, g):
    return (g * log_joint(X, p)).sum()
"""
SLIPS["two Poissons, with one weight"] = [
    ("e_step", "np.exp(log_joint(X, p))", "np.exp(log_joint(X, (0.5, *p[1:])))"),
    ("m_step", "/ g.sum(axis=0)", "/ len(X)"),
    ("m_step", "g[:, 0].mean()", "g[:, 1].mean()"),
    ("objective", "logaddexp(*log_joint(X, p).T)", "logaddexp(*log_joint(X, (0.5, *p[1:])).T)"),
]

SOURCES["answers from two classes of people"] = """
chances = np.array([[0.9, 0.8, 0.8, 0.2, 0.3], [0.2, 0.1, 0.3, 0.7, 0.9]])
X = 1.0 * (rng.random((200, 5)) < chances[rng.choice(2, 200, p=[0.3, 0.7])])
start = np.array([0.5, 0.5]), rng.uniform(0.3, 0.7, (2, 5))
def log_joint(X, p):
    return np.log(p[0]) + (xlogy(X[:, None], p[1]) + xlogy(1 - X[:, None], 1 - p[1])).sum(axis=2)
def e_step(X, p):
    joint = np.exp(log_joint(X, p))
    return joint / joint.sum(axis=1, keepdims=True)
def m_step(X, g):
    return g.mean(axis=0), g.T @ X / g.sum(axis=0)[:, None]
def objective(X, p):
    return np.logaddexp(*log_joint(X, p).T).sum()
def Q(X, p, g):
    return (g * log_joint(X, p)).sum()
"""
SLIPS["answers from two classes of people"] = [
    ("e_step", "np.exp(log_joint(X, p))", "np.exp(log_joint(X, p)) / p[0]"),
    ("m_step", "/ g.sum(axis=0)[:, None]", "/ (g.sum(axis=0)[:, None] + 1)"),
    ("objective", "np.logaddexp(*", "np.maximum(*"),
]

SOURCES["two lines, with the weights held at a half"] = """
t = rng.uniform(-2, 2, 150)
X = rng.choice([-1, 2], 150) * t + rng.normal(0, 0.6, 150)
start = {"pi": np.array([0.5, 0.5]), "slope": np.array([-0.5, 1]), "var": np.ones(2)}
def log_joint(X, p):
    error = X[:, None] - np.outer(t, p["slope"])
    return np.log(p["pi"]) - (np.log(p["var"]) + error**2 / p["var"]) / 2
def e_step(X, p):
    joint = np.exp(log_joint(X, p))
    return joint / joint.sum(axis=1, keepdims=True)
def m_step(X, g):
    slope = (t * X) @ g / (t**2 @ g)
    var = (g * (X[:, None] - np.outer(t, slope)) ** 2).sum(axis=0) / g.sum(axis=0)
    return {"pi": np.array([0.5, 0.5]), "slope": slope, "var": var}
def objective(X, p):
    return np.logaddexp(*log_joint(X, p).T).sum()
def Q(X, p, g):
    return (g * log_joint(X, p)).sum()
"""
SLIPS["two lines, with the weights held at a half"] = [
    ("e_step", "np.exp(log_joint(X, p))", "np.exp(2 * log_joint(X, p))"),
    ("m_step", "/ g.sum(axis=0)", "/ len(X)"),
    ("m_step", "(t**2 @ g)", "(t @ t)"),
    ("objective", "np.logaddexp(*", "np.maximum(*"),
]

SOURCES["blood groups, with a number for each allele"] = """
X, start = np.array([186, 38, 13, 284]), {"a": 0.3, "b": 0.3, "o": 0.4}
def e_step(X, p):
    aa, bb = X[0] * p["a"] / (p["a"] + 2 * p["o"]), X[1] * p["b"] / (p["b"] + 2 * p["o"])
    return np.array([X[0] + aa + X[2], X[1] + bb + X[2], X[0] - aa + X[1] - bb + 2 * X[3]])
def m_step(X, alleles):
    return dict(zip("abo", alleles / (2 * X.sum())))
def objective(X, p):
    a, b, o = p.values()
    return X @ np.log([a * a + 2 * a * o, b * b + 2 * b * o, 2 * a * b, o * o])
def Q(X, p, alleles):
    return alleles @ np.log(list(p.values()))
"""
SLIPS["blood groups, with a number for each allele"] = [
    ("e_step", '(p["a"] + 2 * p["o"])', '(p["a"] + p["o"])'),
    ("m_step", "(2 * X.sum())", "X.sum()"),
    ("m_step", '"abo", alleles', '"abo", alleles[[1, 0, 2]]'),
    ("objective", "a * a + 2 * a * o", "a * a + a * o"),
]

SOURCES["word translations, in a defaultdict"] = """
WORDS, SENTENCES = 7, 25
english = [rng.choice(WORDS, 3, replace=False).tolist() for _ in range(SENTENCES)]
X = [(es, [e if rng.random() < 0.8 else int(rng.integers(WORDS)) for e in es]) for es in english]
start = defaultdict(float, {(f, e): 1 / WORDS for es, fs in X for f in fs for e in es})
def e_step(X, t):
    counts = defaultdict(float)
    for es, fs in X:
        for f in fs:
            total = sum(t[f, e] for e in es)
            for e in es:
                counts[f, e] += t[f, e] / total
    return counts
def m_step(X, counts):
    totals = defaultdict(float)
    for (f, e), count in counts.items():
        totals[e] += count
    return defaultdict(float, {(f, e): count / totals[e] for (f, e), count in counts.items()})
def objective(X, t):
    return np.log([sum(t[f, e] for e in es) for es, fs in X for f in fs]).sum()
def Q(X, t, counts):
    return xlogy(list(counts.values()), [t[pair] for pair in counts]).sum()
"""
SLIPS["word translations, in a defaultdict"] = [
    ("e_step", "+= t[f, e] / total", "+= t[f, e] ** 2 / sum(t[f, e] ** 2 for e in es)"),
    ("m_step", "totals[e] += count", "totals[e] = max(totals[e], count)"),
    ("objective", "[sum(t[f, e]", "[max(t[f, e]"),
]
