"""A run worth watching. `fit` starts close to its answer, so its own run is over at once."""

import numpy as np

from ..data.checks import random_generator
from ..gmm import GMM
from ..runs import record
from ..runs.trace import Trace

SHORTEST, LONGEST = 8, 60  # iterations
HELP = (0, 0, 0, 0, 0.2, 0.2, 0.4, 0.4, 0.6, 0.8)  # how far towards the answer each start is moved


def journey(fit: Trace[GMM], seed: int | None = 0) -> Trace[GMM]:
    """A run from a poor start to the clusters of `fit`, numbered alike; failing that, `fit`."""
    pi, mu, Sigma = fit.params.pi, fit.params.mu, fit.params.Sigma
    (K, D), rng, best = mu.shape, random_generator(seed), fit
    centre, within = pi @ mu, np.tensordot(pi, Sigma, 1)
    total = within + (pi * (mu - centre).T) @ (mu - centre)
    # A multiple of the mean Σ is of the fit's own covariance type. Wide components move slowly.
    wide = within * np.trace(np.linalg.solve(within, total)) / D
    clusters = fit.gamma.argmax(axis=1)

    def from_means(means: np.ndarray) -> Trace[GMM]:
        start = GMM(np.full(K, 1 / K), means, [wide] * K)
        return record.run(fit.data, fit.model, start, max_iter=LONGEST)

    for t in HELP if len(clusters) < 100_000 else HELP[::4]:
        if best.iterations >= SHORTEST or K == 1:
            break
        anywhere = centre + rng.standard_normal((K, D)) @ np.linalg.cholesky(total).T
        means = (1 - t) * anywhere + t * mu
        trial = from_means(means)
        if trial.status == "converged" and trial.iterations > best.iterations:
            # The trial's number for each cluster.
            order = (fit.gamma.T @ trial.gamma).argmax(axis=1)
            same = np.mean(order[clusters] == trial.gamma.argmax(axis=1)) > 0.995
            as_high = abs(trial.objective - fit.objective) < 1e-4 * len(clusters)
            if same and as_high and len(set(order)) == K:
                best = from_means(means[order])
    return best
