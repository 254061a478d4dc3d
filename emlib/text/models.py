"""Each model's words and equations, for captions."""

from .language import N_
from .notation import Notation

# Symbols, in TeX that matplotlib also accepts.
X = r"\mathbf{x}"
MU = r"\boldsymbol{\mu}"
SIGMA = r"\boldsymbol{\Sigma}"
NORMAL = r"\mathcal{N}"
GAMMA = r"\gamma_{nk}"


def fraction(above: str, below: str) -> str:
    return rf"\frac{{{above}}}{{{below}}}"


def outer(vector: str) -> str:
    """A vector times its own transpose."""
    return rf"{vector} {vector}^{{\mathrm{{T}}}}"


# The Gaussian mixture's equations, several of which the other models share.
RESPONSIBILITY = f"{GAMMA} = " + fraction(
    rf"\pi_k \, {NORMAL}({X}_n | {MU}_k, {SIGMA}_k)",
    rf"\sum_j \pi_j \, {NORMAL}({X}_n | {MU}_j, {SIGMA}_j)",
)
AVERAGE = rf"\frac{{1}}{{N_k}} \sum_n {GAMMA}"
SPREAD = outer(f"({X}_n - {MU}_k)")
MEAN = f"{MU}_k = {AVERAGE} {X}_n"
FULL = f"{SIGMA}_k = {AVERAGE} {SPREAD}"
TIED = rf"{SIGMA} = \frac{{1}}{{N}} \sum_k \sum_n {GAMMA} {SPREAD}"
DIAG = rf"\sigma_{{kd}}^2 = {AVERAGE} (x_{{nd}} - \mu_{{kd}})^2"
SPHERICAL = rf"\sigma_k^2 = \frac{{1}}{{D N_k}} \sum_n {GAMMA} \| {X}_n - {MU}_k \|^2"
WEIGHT = r"\pi_k = \frac{N_k}{N}, \quad N_k = \sum_n \gamma_{nk}"


def _gaussian(name: str, covariance: str, number: str = "") -> Notation:
    return Notation(
        name=name,
        objective=N_("log-likelihood"),
        E=((RESPONSIBILITY, "9.23"),),
        M=((MEAN, "9.24"), (covariance, number), (WEIGHT, "9.26, 9.27")),
    )


GAUSSIAN = {
    "full": _gaussian(N_("Gaussian mixture"), FULL, "9.25"),
    "tied": _gaussian(N_("Gaussian mixture (tied)"), TIED),
    "diag": _gaussian(N_("Gaussian mixture (diag)"), DIAG),
    "spherical": _gaussian(N_("Gaussian mixture (spherical)"), SPHERICAL),
}

NEAREST = (
    r"r_{nk} = 1 \;\; \mathrm{if} \;\; k = \mathrm{arg\,min}_j \, "
    rf"\| {X}_n - {MU}_j \|^2, \;\; \mathrm{{else}} \;\; 0"
)
CENTRE = f"{MU}_k = " + fraction(rf"\sum_n r_{{nk}} {X}_n", r"\sum_n r_{nk}")
KMEANS = Notation(
    name="K-means",
    objective=N_("negative distortion"),
    cost=N_("distortion J"),
    E=((NEAREST, "9.2"),),
    M=((CENTRE, "9.4"),),
    e_does=N_("Each point goes wholly to its nearest centre."),
    m_does=N_("Each centre moves to the mean of its points."),
    gap=N_("gain from reassigning"),
    working=(N_("squared distance"), "r"),
)

PATTERN = rf"p({X} | {MU}_k) = " + r"\prod_i \mu_{ki}^{x_i} (1 - \mu_{ki})^{1 - x_i}"
SHARE_OF_PATTERN = f"{GAMMA} = " + fraction(
    rf"\pi_k \, p({X}_n | {MU}_k)", rf"\sum_j \pi_j \, p({X}_n | {MU}_j)"
)
BERNOULLI = Notation(
    name=N_("Bernoulli mixture"),
    objective=N_("log-likelihood"),
    E=((SHARE_OF_PATTERN, "9.56"), (PATTERN, "9.48")),
    M=((MEAN, "9.58, 9.59"), (WEIGHT, "9.60, 9.57")),
    e_does=N_("Each pattern is shared out among the prototypes."),
    m_does=N_("Each prototype becomes the average of its share of the patterns."),
    working=(N_("weight π"), N_("probability"), N_("product"), "γ"),
)

X_HAT = r"\hat{\mathbf{x}}_{nk}"
SLOPE = f"{SIGMA}_{{mo}} {SIGMA}_{{oo}}^{{-1}}"  # of the missing values on the observed ones
FILLED_SPREAD = outer(f"({X_HAT} - {MU}_k)")
MISSING = Notation(
    name=N_("Gaussian mixture with missing values"),
    objective=N_("log-likelihood"),
    E=(
        (rf"{GAMMA} \propto \pi_k \, {NORMAL}({X}_o | {MU}_o, {SIGMA}_{{oo}})", ""),
        (rf"\hat{{{X}}}_m = {MU}_m + {SLOPE} ({X}_o - {MU}_o)", "2.81"),
        (rf"\mathbf{{C}}_{{mm}} = {SIGMA}_{{mm}} - {SLOPE} {SIGMA}_{{om}}", "2.82"),
    ),
    M=(
        (f"{MU}_k = {AVERAGE} {X_HAT}", ""),
        (rf"{SIGMA}_k = {AVERAGE} [{FILLED_SPREAD} + \mathbf{{C}}_{{nk}}]", ""),
        (WEIGHT, "9.26, 9.27"),
    ),
    e_does=N_(
        "Each row is shared out by what is known of it, and each hole gets an expected value."
    ),
    m_does=N_("Each component moves to fit the filled rows, and allows for the doubt in them."),
)

TRANSITIONS = r"A_{jk} = \frac{\sum_n \xi_{njk}}{\sum_l \sum_n \xi_{njl}}"
HIDDEN_MARKOV = Notation(
    name=N_("hidden Markov model"),
    objective=N_("log-likelihood"),
    E=(
        (r"\alpha_{nk} = p(\mathbf{x}_n | k) \sum_j \alpha_{n-1,j} A_{jk}", "13.36"),
        (r"\beta_{nj} = \sum_k A_{jk} \, p(\mathbf{x}_{n+1} | k) \, \beta_{n+1,k}", "13.38"),
        (r"\gamma_{nk} = \alpha_{nk} \beta_{nk} / p(\mathbf{X})", "13.33"),
    ),
    M=((MEAN, "13.20"), (FULL, "13.21"), (TRANSITIONS, "13.19")),
    e_does=N_("Each step is shared out among the states, in the light of the whole series."),
    m_does=N_("Each state moves to fit its share of the steps, and A to fit the expected moves."),
    symbols=(N_("share"), "μ", "Σ"),
)

MAP_SUM = rf"\beta_0 \mathbf{{m}}_0 + \sum_n {GAMMA} {X}_n"
MAP_SCATTER = r"\mathbf{W}_0^{-1} + \mathbf{A}_k + \beta_0 " + outer(rf"({MU}_k - \mathbf{{m}}_0)")
MAP_EM = Notation(
    name=N_("Gaussian mixture with a prior (MAP)"),
    objective=N_("log posterior"),
    E=((RESPONSIBILITY, "9.23"),),
    M=(
        (f"{MU}_k = " + fraction(MAP_SUM, r"\beta_0 + N_k"), ""),
        (rf"\mathbf{{A}}_k = \sum_n {GAMMA} {SPREAD}", ""),
        (f"{SIGMA}_k = " + fraction(MAP_SCATTER, r"\nu_0 + N_k + D + 2"), ""),
        (r"\pi_k = \frac{N_k + \alpha_0 - 1}{N + K (\alpha_0 - 1)}", ""),
    ),
    m_does=N_(
        "Each component moves to fit its share of the points, and the prior's imaginary ones."
    ),
)

LOG_RHO = (
    r"\ln \rho_{nk} = \mathbb{E}[\ln \pi_k] + \mathbb{E}[\ln \mathcal{N}(\mathbf{x}_n | "
    r"\boldsymbol{\mu}_k, \boldsymbol{\Lambda}_k^{-1})]"
)
COUNTS = r"\alpha_k = \alpha_0 + N_k, \; \beta_k = \beta_0 + N_k, \; \nu_k = \nu_0 + N_k"
M_K = r"\mathbf{m}_k = (\beta_0 \mathbf{m}_0 + N_k \bar{\mathbf{x}}_k) / \beta_k"
D_K = r"\mathbf{d}_k = \bar{\mathbf{x}}_k - \mathbf{m}_0"
W_K = (
    r"\mathbf{W}_k^{-1} = \mathbf{W}_0^{-1} + N_k \mathbf{S}_k + "
    r"\frac{\beta_0 N_k}{\beta_k} \mathbf{d}_k \mathbf{d}_k^{\mathrm{T}}"
)
VARIATIONAL = Notation(
    name=N_("variational Gaussian mixture"),
    objective=N_("variational bound"),
    E=((LOG_RHO, "10.46"), (r"\gamma_{nk} = \frac{\rho_{nk}}{\sum_j \rho_{nj}}", "10.49")),
    M=((COUNTS, "10.58, 10.60, 10.63"), (M_K, "10.61"), (D_K, ""), (W_K, "10.62")),
    e_does=N_("Each point is shared out, and a component that is unsure of itself gets less."),
    m_does=N_("Each component's posterior is the prior, updated by its share of the points."),
    gap=N_("E-step gap"),  # not the gap to ln p(X), which stays open and is unknown
    objective_is_bound=True,
    symbols=("E[π]", "m", "E[Λ]⁻¹"),
    working=(N_("discounted weight"), N_("density"), "ρ", "γ"),
)
