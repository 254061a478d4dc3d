"""EM on one parameter of a mixture, with the whole curve of every lower bound (PRML 9.4)."""

from dataclasses import dataclass, replace

import numpy as np

from ... import gmm
from ...data.checks import as_choice, as_count
from ...data.dataset import Data, Dataset, as_dataset
from ...gmm import GMM
from ...numerics import Array, entropy, log_sum_exp
from ...runs import record
from ...runs.failures import refuse_empty
from ...runs.trace import Trace
from ...text.display import subscript
from ...text.language import _

MOST_POINTS = 10_000
MAX_ITER = 40
TOL = 1e-5


@dataclass(frozen=True)
class Free:
    """The one number that may change: a component's mean ("mu") or its weight ("pi")."""

    start: GMM
    name: str
    k: int

    @property
    def symbol(self) -> str:
        return {"mu": "μ", "pi": "π"}[self.name] + subscript(self.k)

    def value(self, params: GMM) -> float:
        return float(getattr(params, self.name).flat[self.k])

    def params(self, value: float) -> GMM:
        """The start with this value in it. Other weights keep their proportions."""
        pi, mu = self.start.pi.copy(), self.start.mu.copy()
        if self.name == "mu":
            mu[self.k] = value
        else:
            pi *= (1 - value) / np.delete(pi, self.k).sum()
            pi[self.k] = value
        return GMM.unchecked(pi=pi, mu=mu, Sigma=self.start.Sigma)

    def m_step(self, data: Dataset, gamma: Array) -> GMM:
        N_k = gamma.sum(axis=0)
        if self.name == "pi":
            return self.params(N_k[self.k] / len(data))  # (9.26)
        is_free = np.arange(len(N_k)) == self.k
        refuse_empty(np.where(is_free, N_k, N_k.max()))  # the others stay still, and may be empty
        return self.params(gamma[:, self.k] @ data.X[:, 0] / N_k[self.k])  # (9.24)


@dataclass(frozen=True)
class Climb:
    """A run of T iterations, and curves over G values of the free parameter."""

    free: Free
    trace: Trace[GMM]
    path: Array  # (T + 1,) the parameter at the start and after each M step
    grid: Array  # (G,) includes the path, so that the curves touch exactly
    objective: Array  # (G,) the log-likelihood
    bounds: Array  # (T, G) the bound that each E step builds

    @property
    def heights(self) -> tuple[float, float]:
        """Limits for the vertical axis."""
        low, high = self.objective.min(), self.objective.max()
        span = max(high - low, 1)
        return low - 0.12 * span, high + 0.1 * span


def climb(
    X: Data, start: GMM, parameter: str = "mu", component: int = 0, at: float | None = None
) -> Climb:
    """Run EM on one parameter from `start`, or from the value `at`, with the others held still."""
    data = as_dataset(X)
    free = _free(data, start, parameter, component)
    model = replace(gmm.as_model(), m_step=free.m_step)
    trace = record.run(data, model, start if at is None else free.params(at), TOL, MAX_ITER)
    path = np.array([free.value(step.params) for step in trace[::2]])
    gammas = np.array([step.gamma for step in trace[1::2]])

    x = data.X[:, 0]
    margin = 0.15 * (np.ptp(x) or np.sqrt(start.Sigma.max()))
    ends = (x.min() - margin, x.max() + margin) if parameter == "mu" else (0.01, 0.99)
    low, high = min(*ends, free.value(start)), max(*ends, free.value(start))
    grid = np.union1d(np.linspace(low, high, 241), path)
    objective, Q = np.empty(len(grid)), np.empty((len(gammas), len(grid)))
    for g, value in enumerate(grid):
        log_rho = gmm.log_joint(data, free.params(value))
        objective[g] = log_sum_exp(log_rho).sum()  # (9.14)
        Q[:, g] = np.tensordot(gammas, log_rho.clip(-1e200))  # (9.40), with 0 ln 0 = 0
    bounds = Q + np.array([entropy(gamma) for gamma in gammas])[:, None]  # (9.74)
    return Climb(free, trace, path, grid, objective, bounds)


def _free(data: Dataset, start: GMM, parameter: str, component: int) -> Free:
    if len(data.columns) != 1:
        problem = _(
            "The bounds are drawn for data with one column, but X has {D}. Choose one, as "
            "in X[:, 0]."
        )
        raise ValueError(problem.format(D=len(data.columns)))
    if len(data) > MOST_POINTS:
        problem = _("X has {N:,} points; the limit here is {most_points:,}.")
        raise ValueError(problem.format(N=len(data), most_points=MOST_POINTS))
    K = gmm.log_joint(data, start).shape[1]
    if as_count(component, "component", least=0) >= K:
        problem = _("There is no component {component}: they are numbered 0 to {last}.")
        raise ValueError(problem.format(component=component, last=K - 1))
    if as_choice(parameter, "parameter", ("mu", "pi")) == "pi" and not 0 < start.pi[component] < 1:
        problem = _("pi[{component}] must lie strictly between 0 and 1, or EM cannot move it.")
        raise ValueError(problem.format(component=component))
    return Free(start, parameter, component)


def caption(climb: Climb, index: int) -> str:
    """What happened in step `index` of the trace."""
    trace, symbol = climb.trace, climb.free.symbol
    step, value = trace[index], climb.path[index // 2]
    if step.phase == "start":
        text = _(
            "Start at {symbol} = {value:.4g}. There is no bound until an E step chooses q."
        ).format(symbol=symbol, value=value)
    elif step.phase == "E":
        text = _(
            "E step {n}: q becomes the posterior at {symbol} = {value:.4g}. The new bound "
            "touches ℓ there, so the gap is zero."
        ).format(n=step.iteration, symbol=symbol, value=value)
    else:
        assert step.bound is not None
        before = trace[index - 1].objective
        bound, total = max(step.bound - before, 0), max(step.objective - before, 0)
        text = _(
            "M step {n}: {symbol} moves to the top of the bound, at {value:.4g}. The bound "
            "gains {bound:.2f}. With the gap, ℓ gains {total:.2f}."
        ).format(n=step.iteration, symbol=symbol, value=value, bound=bound, total=total)
    if index < len(trace) - 1:
        return text
    ending = trace.message
    if trace.status == "max_iter":
        ending = _("Still climbing, but only {max_iter} iterations are drawn.")
        ending = ending.format(max_iter=MAX_ITER)
    return f"{text} {ending}"
