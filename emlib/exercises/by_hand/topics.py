"""The nine topics. Each draws its numbers, and takes its answers and slips from the catalogue."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

import numpy as np

from ...gmm import GMM
from ...numerics import Array
from ...text.language import _
from ..catalogue import bernoulli as patterns
from ..catalogue import bounds, gaussian, gaussian_updates, selection
from ..catalogue import kmeans as centres
from ..catalogue.gaussian_updates import covariances, means, update_mu, weights
from ..exercise import Pick, rightly
from .calculation import Calculation, fill, joined, require

TENTHS = np.arange(1, 10) / 10
K = [1, 2]  # the components' numbers, as in the book


def draw(rng: Random, choices: Any, *shape: int) -> Array:
    return np.reshape(rng.choices(list(choices), k=int(np.prod(shape))), shape) * 1.0


def shares(rng: Random) -> Array:
    """Two unequal tenths that add up to 1."""
    first = rng.choice([2, 3, 4, 6, 7, 8])
    return np.array([first, 10 - first]) / 10


def require_multiples(values: Any, unit: float) -> None:
    require(abs(values / unit - np.round(values / unit)) < 1e-9)


def named(hints: Mapping[str, str], *names: str) -> dict[str, str]:
    return {name: _(hints[name]).replace("_k", "ₖ") for name in names}


def on_a_line(rng: Random, N: int) -> tuple[Array, GMM]:
    """N points, and two Gaussians that are within two standard deviations of them."""
    X, mu = np.sort(draw(rng, range(7), N)), np.sort(draw(rng, range(7), 2))
    variances = draw(rng, [1, 4], 2)
    require(np.all(np.diff(X)) and np.all(np.diff(mu)) and variances.max() > 1)
    require((X[:, None] - mu) ** 2 <= 4 * variances)
    return X[:, None], GMM(shares(rng), mu, variances)


def bell(x: Any, params: GMM) -> Any:
    mu, variances = params.mu[:, 0], params.Sigma[:, 0, 0]
    return fill("exp(−({0} − {1})² / (2 × {2})) / √(2π × {2})", x, mu, variances)


def bell_hints() -> dict[str, str]:
    return {
        "no_half": _("The exponent is twice what it should be. Its denominator is 2σ²."),
        "no_determinant": _(
            "The σ² under the square root is missing. A wider curve must be lower, so that its "
            "area is still 1."
        ),
        "determinant_power": _(
            "The factor in front has the wrong power of σ. The table gives the variance σ², "
            "which goes under the square root as it is."
        ),
        "no_weights": _(
            "The weights have been left out. Multiply each density by its own weight, π₁ or π₂."
        ),
    }


def share_out(
    c: Calculation, density: str, p: Any, pi: Array, joint: Callable[[Pick], Any], gamma: Any
) -> None:
    """From the boxes `p` of one point's densities to its responsibilities, by Bayes' rule."""
    does = _("Multiply each of these by the component's weight.")
    rho = c.ask(does, f"πₖ {density}", "ₖ", fill("{} × {}", pi, p), lambda pick: joint(pick)[0])
    does = _("Add up the products.")
    total = c.ask(does, f"p(x) = ∑ₖ πₖ {density}", "", joined(rho), lambda pick: joint(pick).sum())
    does = _("Divide each product by the total, to get the responsibilities.")
    formula = f"γₖ = πₖ {density} / p(x)"
    c.ask(does, formula, "ₖ", fill("{} / {}", rho, total), lambda pick: gamma(pick)[0])


def gaussian_shares(c: Calculation, formula: str, working: Any, X: Array, params: GMM) -> None:
    does = _("Find each component's density at the point.")
    p = c.ask(does, formula, "ₖ", working, lambda pick: gaussian.joint(pick, X, params)[0][0])
    share_out(
        c,
        formula.partition(" = ")[0],
        p,
        params.pi,
        lambda pick: gaussian.joint(pick, X, params)[1],
        lambda pick: gaussian.responsibilities(pick, X, params),
    )


def e_step(rng: Random) -> Calculation:
    X, params = on_a_line(rng, 1)
    c = Calculation(
        _("A mixture has these two Gaussians. Find their responsibilities for the point x."),
        {"k": K, "πₖ": params.pi, "μₖ": params.mu[:, 0], "σₖ²": params.Sigma[:, 0, 0]},
        {"x": X[0, 0]},
    )
    formula = "N(x | μₖ, σₖ²) = exp(−(x − μₖ)² / 2σₖ²) / √(2π σₖ²)"
    gaussian_shares(c, formula, bell(X[0, 0], params), X, params)
    c.recognise(bell_hints() | named(gaussian.HINTS, "denominator_weights"))
    return c


def e_step_2d(rng: Random) -> Calculation:
    # Σ = [a b; b e] has a determinant of 1 or 1/4, whose root is easy. The second one is tilted.
    upright = rng.choice([(0.5, 0, 0.5), (1, 0, 0.25), (0.25, 0, 1)])
    tilted = rng.choice([(1, 0.5, 0.5), (0.5, -0.5, 1), (2, -1, 1), (1, 1, 2)])
    X, (a, b, e) = draw(rng, range(1, 5), 1, 2), np.transpose([upright, tilted])
    u, v = np.transpose([draw(rng, [-1, -0.5, 0, 0.5, 1], 2), draw(rng, [-1, 1], 2)])
    mu, Sigma = X - np.transpose([u, v]), np.transpose([[a, b], [b, e]])
    squares = gaussian.mahalanobis(rightly, X, mu, Sigma)
    require(squares.min() > 0 and squares.max() < 3 and np.ptp(squares) > 0.1)
    params = GMM(shares(rng), mu, Sigma)
    c = Calculation(
        _("A mixture has these two Gaussians. Find their responsibilities for the point x."),
        {"k": K, "πₖ": params.pi, "μₖ": mu, "Σₖ": Sigma},
        {"x": X[0]},
    )
    size = c.ask(
        _("Find the determinant of each covariance matrix."),
        "|Σₖ| = ac − b²\nΣₖ = [a b; b c]",
        "ₖ",
        fill("{} × {} − {}²", a, e, b),
        lambda pick: gaussian.determinant(pick, Sigma)[:, 0],
    )
    square = c.ask(
        _("Find the squared Mahalanobis distance from each mean to the point."),
        "Δₖ² = (x − μₖ)ᵀ Σₖ⁻¹ (x − μₖ)\nΣₖ⁻¹ = [c −b; −b a] / |Σₖ|",
        "ₖ",
        fill("({4} × {0}² − 2 × {3} × {0} × {1} + {2} × {1}²) / {5}", u, v, a, b, e, size),
        lambda pick: gaussian.mahalanobis(pick, X, mu, Sigma)[:, 0],
    )
    formula = "N(x | μₖ, Σₖ) = exp(−Δₖ² / 2) / (2π √(|Σₖ|))"
    gaussian_shares(c, formula, fill("exp(−{} / 2) / (2π × √({}))", square, size), X, params)
    distance = ("no_inverse", "diagonal_only", "no_covariance", "diagonal_determinant")
    c.recognise(named(gaussian.HINTS, *distance, "no_half", "no_determinant", "no_weights"))
    return c


def log_likelihood(rng: Random) -> Calculation:
    X, params = on_a_line(rng, 2)
    c = Calculation(
        _("A mixture has these two Gaussians. Find the log-likelihood of the two points."),
        {"k": K, "πₖ": params.pi, "μₖ": params.mu[:, 0], "σₖ²": params.Sigma[:, 0, 0]},
        {"x₁": X[0, 0], "x₂": X[1, 0]},
    )
    p = c.ask(
        _("Find each component's density at each point."),
        "N(xₙ | μₖ, σₖ²) = exp(−(xₙ − μₖ)² / 2σₖ²) / √(2π σₖ²)",
        "ₙₖ",
        bell(X, params),
        lambda pick: gaussian.joint(pick, X, params)[0],
    )
    total = c.ask(
        _("For each point, multiply the densities by the weights, and add."),
        "p(xₙ) = ∑ₖ πₖ N(xₙ | μₖ, σₖ²)",
        "ₙ",
        joined(fill("{} × {}", params.pi, p).T),
        lambda pick: gaussian.joint(pick, X, params)[1].sum(axis=1),
    )
    c.ask(
        _("Take the natural logarithm of each total, and add."),
        "ℓ = ∑ₙ ln p(xₙ)",
        "",
        joined(fill("ln({})", total)),
        lambda pick: gaussian.likelihood(pick, X, params),
    )
    logarithms = ("log_outside_sum", "log_base", "mean_not_total", "best_component", "sign")
    c.recognise(bell_hints() | named(gaussian.HINTS, *logarithms))
    return c


def m_step(rng: Random) -> Calculation:
    x, first = np.sort(rng.sample(range(12), 4)), np.sort(draw(rng, [0, *TENTHS, 1], 4))[::-1]
    require(first[0] > 0.6 and first[-1] < 0.4)
    X, gamma = x[:, None] * 1.0, np.column_stack([first, 1 - first])
    mu, N_k = update_mu(X, gamma), gamma.sum(axis=0)
    require_multiples(mu, 1)
    require(abs(N_k - 2) > 0.1)
    c = Calculation(
        _("An E step has shared four points between two Gaussians. Find the new parameters."),
        {"n": range(1, 5), "xₙ": x, "γₙ₁": gamma[:, 0], "γₙ₂": gamma[:, 1]},
        {"N": 4},
    )
    does = _("Add up each component's responsibilities, to get its count.")
    count = c.ask(does, "Nₖ = ∑ₙ γₙₖ", "ₖ", joined(gamma), lambda pick: N_k)
    does = _("Divide by the number of points, to get the weights.")
    c.ask(does, "πₖ = Nₖ / N", "ₖ", fill("{} / 4", count), lambda pick: weights(pick, gamma))
    mean = c.ask(
        _("Add up the weighted points, and divide by the component's count."),
        "μₖ = (1 / Nₖ) ∑ₙ γₙₖ xₙ",
        "ₖ",
        fill("({}) / {}", joined(fill("{} × {}", gamma, X)), count),
        lambda pick: means(pick, X, gamma)[:, 0],
    )
    squares = c.ask(
        _("Add up the weighted squares of the distances from the new mean."),
        "∑ₙ γₙₖ (xₙ − μₖ)²",
        "ₖ",
        joined(fill("{} × ({} − {})²", gamma, X, mean)),
        lambda pick: gaussian_updates.scatter(pick, X, gamma, mu)[:, 0, 0],
    )
    c.ask(
        _("Divide by the count, to get the variances."),
        "σₖ² = (1 / Nₖ) ∑ₙ γₙₖ (xₙ − μₖ)²",
        "ₖ",
        fill("{} / {}", squares, count),
        lambda pick: covariances(pick, X, gamma, mu)[:, 0, 0],
    )
    c.recognise(update_hints() | named(gaussian_updates.HINTS, "pi_not_divided", "pi_wrong_total"))
    return c


def update_hints() -> dict[str, str]:
    of_means = ("mu_N_for_N_k", "mu_not_divided", "mu_no_gamma")
    of_spread = ("Sigma_N_for_N_k", "Sigma_no_gamma", "Sigma_gamma_squared", "not_centred")
    unbiased = _("The divisor is the count itself. Maximum likelihood takes nothing away from it.")
    return named(gaussian_updates.HINTS, *of_means, *of_spread) | {"unbiased": unbiased}


def covariance(rng: Random) -> Calculation:
    X, gamma = draw(rng, range(6), 4, 2), draw(rng, [0.25, 0.5, 0.5, 1, 1], 4, 1)
    mu = update_mu(X, gamma)
    require_multiples(mu, 1)
    require(len(np.unique(X, axis=0)) == 4 and np.ptp(gamma) and gamma.sum() in (2, 2.5))
    (a, b), (_b, e) = gaussian_updates.update_Sigma(X, gamma, mu)[0]
    require(0 < b**2 < 0.9 * a * e)
    c = Calculation(
        _("One Gaussian has these responsibilities for four points. Find its new covariance."),
        {"n": range(1, 5), "xₙ": X, "γₙ": gamma[:, 0]},
        {},
    )
    does = _("Add up the responsibilities, to get the count.")
    count = c.ask(does, "Nₖ = ∑ₙ γₙ", "", joined(gamma[:, 0]), lambda pick: gamma.sum())
    mean = c.ask(
        _("Find each coordinate of the new mean."),
        "μᵢ = (1 / Nₖ) ∑ₙ γₙ xₙᵢ",
        "ᵢ",
        fill("({}) / {}", joined(fill("{} × {}", gamma, X)), count),
        lambda pick: means(pick, X, gamma)[0],
    )
    d, upper = fill("({} − {})", X, mean), np.tri(2).T
    sums = c.ask(
        _("For each pair of coordinates, add up the weighted products of the deviations."),
        "Rᵢⱼ = ∑ₙ γₙ (xₙᵢ − μᵢ)(xₙⱼ − μⱼ)",
        "ᵢⱼ",
        np.where(upper, joined(fill("{} × {} × {}", gamma[:, None], d[..., None], d[:, None])), ""),
        lambda pick: gaussian_updates.scatter(pick, X, gamma, mu)[0],
    )
    c.ask(
        _("Divide by the count. The matrix is symmetric, so three entries are enough."),
        "Σᵢⱼ = Rᵢⱼ / Nₖ",
        "ᵢⱼ",
        np.where(upper, fill("{} / {}", sums, count), ""),
        lambda pick: covariances(pick, X, gamma, mu)[0],
    )
    c.recognise(update_hints())
    return c


def kmeans(rng: Random) -> Calculation:
    X, mu = draw(rng, range(6), 4, 2), draw(rng, range(6), 2, 2)
    distances = centres.distances(rightly, X, mu)
    r = np.eye(2)[distances.argmin(axis=1)]
    require(np.ptp(distances, axis=1).all() and distances.all() and r.sum(axis=0).min() == 2)
    require(len(np.unique(X, axis=0)) == 4)
    own = r.argmax(axis=1)
    require(abs(mu[0] - mu[1]).sum() > 2)
    c = Calculation(
        _("Do one iteration of K-means on these four points, from these two centres."),
        {"n": range(1, 5), "xₙ": X},
        {"μ₁": mu[0], "μ₂": mu[1]},
    )
    square = c.ask(
        _("Find the squared distance from each point to each centre."),
        "‖xₙ − μₖ‖²",
        "ₙₖ",
        joined(fill("({} − {})²", X.T[..., None], mu.T[:, None])),
        lambda pick: centres.distances(pick, X, mu) ** pick(1, not_squared=0.5),
    )
    c.ask(
        _("Give each point to its nearest centre, 1 or 2."),
        "kₙ = argminₖ ‖xₙ − μₖ‖²",
        "ₙ",
        fill("argmin({})", joined(square.T, ", ")),
        lambda pick: centres.assigned(pick, X, mu) + 1,
    )
    c.ask(
        _("Add up each point's squared distance to its own centre, to get the distortion."),
        "J = ∑ₙ minₖ ‖xₙ − μₖ‖²",
        "",
        joined(square[r == 1]),
        lambda pick: (pick(r, every_centre=1) * distances ** pick(1, not_squared=0.5)).sum(),
    )
    c.ask(
        _("Move each centre to the mean of its points. Give both of its coordinates."),
        "μₖᵢ = (1 / Nₖ) ∑ₙ rₙₖ xₙᵢ",
        "ₖᵢ",
        fill("({}) / 2", [joined(X[own == k]) for k in range(2)]),
        lambda pick: means(pick, X, r),
    )
    hints = {
        "not_squared": _("K-means uses the squared distance, so take no square root."),
        "every_centre": _("Each point counts only its distance to its own centre."),
        "mu_N_for_N_k": _("Divide by the number of the centre's own points, not of all four."),
    }
    c.recognise(hints | named(centres.HINTS, "city_block", "summed_first", "farthest"))
    return c


def bound(rng: Random) -> Calculation:
    q, gamma = shares(rng), shares(rng)
    rho = gamma * rng.choice([0.2, 0.3, 0.4, 0.5, 0.6])
    require(abs(q - gamma) > 0.15)
    c = Calculation(
        _(
            "For one point, the table gives a guess q at its component, and the joint "
            "probabilities. Split the log-likelihood into the lower bound and the gap."
        ),
        {"k": K, "qₖ": q, "ρₖ = p(x, k)": rho},
        {},
    )
    does = _("Add up the joint probabilities.")
    total = c.ask(does, "p(x) = ∑ₖ ρₖ", "", joined(rho), lambda pick: rho.sum())
    does = _("Divide each by the total, to get the posterior.")
    p = c.ask(does, "γₖ = ρₖ / p(x)", "ₖ", fill("{} / {}", rho, total), lambda pick: gamma)
    lower = c.ask(
        _("Find the lower bound."),
        "ℒ = ∑ₖ qₖ ln(ρₖ / qₖ)",
        "",
        joined(fill("{0} × ln({1} / {0})", q, rho)),
        lambda pick: q @ np.log(rho / pick(q, no_entropy=1)) / pick(1, log_base=np.log(10)),
    )
    gap = c.ask(
        _("Find the gap, which is the KL divergence of q from the posterior."),
        "KL = ∑ₖ qₖ ln(qₖ / γₖ)",
        "",
        joined(fill("{0} × ln({0} / {1})", q, p)),
        lambda pick: bounds.divergence(pick, q[None], rho[None]),
    )
    does = _("Add the two, and compare with the logarithm of the first box.")
    c.ask(does, "ln p(x) = ℒ + KL", "", fill("{} + {}", lower, gap), lambda pick: np.log(rho.sum()))
    no_entropy = _("This is Q. The bound also has the entropy of q, from the q inside the ln.")
    of_the_gap = named(bounds.HINTS, "reversed", "sign", "joint", "cross_entropy")
    c.recognise(of_the_gap | named(gaussian.HINTS, "log_base") | {"no_entropy": no_entropy})
    return c


def bic(rng: Random) -> Calculation:
    N, D = rng.choice([50, 100, 150, 200]), rng.choice([2, 3, 4])
    sizes = np.array([0, 1]) + rng.choice([2, 3, 4])
    ell = np.array([0, 5 * rng.randint(2, 9)]) - 10 * rng.randint(N // 8, N // 4)
    c = Calculation(
        _(
            "Two mixtures with full covariances were fitted to N points in D dimensions. "
            "The table gives their sizes and log-likelihoods. Which one does BIC prefer?"
        ),
        {"i": K, "Kᵢ": sizes, "ℓᵢ": ell},
        {"N": N, "D": D},
    )
    count = c.ask(
        _("Count each mixture's free parameters: its weights, its means and its covariances."),
        "Mᵢ = (Kᵢ − 1) + Kᵢ D + Kᵢ D(D + 1) / 2",
        "ᵢ",
        fill("({0} − 1) + {0} × {1} + {0} × {1} × ({1} + 1) / 2", sizes, D),
        lambda pick: selection.counted(pick, sizes, D),
    )

    def scores(pick: Pick) -> Any:
        return selection.penalised(pick, ell, N, sizes, D)

    does = _("Find each mixture's score.")
    working = fill("−2 × {} + {} × ln({})", ell, count, N)
    score = c.ask(does, "BICᵢ = −2ℓᵢ + Mᵢ ln N", "ᵢ", working, scores)
    first, second = scores(rightly)
    require(abs(first - second) > 3 and max(first, second) < 1000)  # "1,000" would be read as 1
    does, working = _("Choose the one with the lower score, 1 or 2."), joined(score, ", ")
    best = 1 if first < second else 2
    c.ask(does, "i = argminᵢ BICᵢ", "", fill("argmin({})", working), lambda pick: best)
    counts = ("all_weights", "no_weights", "all_entries", "diagonal_only", "one_covariance")
    c.recognise(named(selection.HINTS, *counts, "not_doubled", "aic", "log_base", "penalty_sign"))
    return c


def bernoulli(rng: Random) -> Calculation:
    X, mu, pi = draw(rng, [0, 1], 1, 3), draw(rng, TENTHS, 2, 3), shares(rng)
    require(np.ptp(X))
    require_multiples(patterns.joint(rightly, X, np.ones(2), mu), 0.01)
    c = Calculation(
        _(
            "Each component turns three pixels on with these probabilities. "
            "Find the responsibilities for the pattern x."
        ),
        {"k": K, "πₖ": pi, "μₖ": mu},
        {"x": X[0]},
    )
    p = c.ask(
        _(
            "Find the pattern's probability under each component. It is a product, with a "
            "factor for each pixel, whether that pixel is on (1) or off (0)."
        ),
        "p(x | μₖ)",
        "ₖ",
        joined(np.where(X, fill("{}", mu), fill("(1 − {})", mu)).T, " × "),
        lambda pick: patterns.joint(pick, X, np.ones(2), mu)[0],
    )
    share_out(
        c,
        "p(x | μₖ)",
        p,
        pi,
        lambda pick: patterns.joint(pick, X, pi, mu),
        lambda pick: patterns.responsibilities(pick, X, pi, mu),
    )
    c.recognise(named(patterns.HINTS, "ink_only", "swapped", "pixels_added", "no_weights"))
    return c


TOPICS = {
    topic.__name__: topic
    for topic in (
        e_step,
        m_step,
        e_step_2d,
        covariance,
        log_likelihood,
        kmeans,
        bound,
        bic,
        bernoulli,
    )
}
