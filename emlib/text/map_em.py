"""MAP-EM's equations."""

from .gaussian import GAMMA, OUTER
from .language import N_
from .notation import Notation

OFFSET = r"(\boldsymbol{\mu}_k - \mathbf{m}_0)"
MU = r"\boldsymbol{\mu}_k = \frac{\beta_0 \mathbf{m}_0 + \sum_n \gamma_{nk} \mathbf{x}_n}"
SIGMA = (
    r"\boldsymbol{\Sigma}_k = \frac{\mathbf{W}_0^{-1} + \mathbf{A}_k + \beta_0 "
    rf"{OFFSET} {OFFSET}^{{\mathrm{{T}}}}}}{{\nu_0 + N_k + D + 2}}"
)

NOTATION = Notation(
    name=N_("Gaussian mixture with a prior (MAP)"),
    objective=N_("log posterior"),
    E=(GAMMA,),
    M=(
        (MU + r"{\beta_0 + N_k}", ""),
        (rf"\mathbf{{A}}_k = \sum_n {OUTER}", ""),
        (SIGMA, ""),
        (r"\pi_k = \frac{N_k + \alpha_0 - 1}{N + K (\alpha_0 - 1)}", ""),
    ),
    m_does=N_(
        "Each component moves to fit its share of the points, and the prior's imaginary ones."
    ),
)
