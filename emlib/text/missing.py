"""The words and equations of the Gaussian mixture with missing values."""

from .gaussian import PI
from .language import N_
from .notation import Notation

MEAN, COV = r"\boldsymbol{\mu}", r"\boldsymbol{\Sigma}"
GAMMA = (
    rf"\gamma_{{nk}} \propto \pi_k \, \mathcal{{N}}(\mathbf{{x}}_o | {MEAN}_o, {COV}_{{oo}})",
    "",
)
FILLED = (
    rf"\hat{{\mathbf{{x}}}}_m = {MEAN}_m + {COV}_{{mo}} {COV}_{{oo}}^{{-1}} "
    rf"(\mathbf{{x}}_o - {MEAN}_o)",
    "2.81",
)
CONDITIONAL = (
    rf"\mathbf{{C}}_{{mm}} = {COV}_{{mm}} - {COV}_{{mo}} {COV}_{{oo}}^{{-1}} "
    rf"{COV}_{{om}}",
    "2.82",
)
X_HAT = r"\hat{\mathbf{x}}_{nk}"
MU = (rf"{MEAN}_k = \frac{{1}}{{N_k}} \sum_n \gamma_{{nk}} {X_HAT}", "")
SIGMA = (
    rf"{COV}_k = \frac{{1}}{{N_k}} \sum_n \gamma_{{nk}} [({X_HAT} - {MEAN}_k) "
    rf"({X_HAT} - {MEAN}_k)^{{\mathrm{{T}}}} + \mathbf{{C}}_{{nk}}]",
    "",
)

NOTATION = Notation(
    name=N_("Gaussian mixture with missing values"),
    objective=N_("log-likelihood"),
    E=(GAMMA, FILLED, CONDITIONAL),
    M=(MU, SIGMA, PI),
    e_does=N_(
        "Each row is shared out by what is known of it, and each hole gets an expected value."
    ),
    m_does=N_("Each component moves to fit the filled rows, and allows for the doubt in them."),
)
