"""The hidden Markov model's words and equations."""

from .gaussian import MU, SIGMA
from .language import N_
from .notation import Notation

ALPHA = (r"\alpha_{nk} = p(\mathbf{x}_n | k) \sum_j \alpha_{n-1,j} A_{jk}", "13.36")
BETA = (r"\beta_{nj} = \sum_k A_{jk} \, p(\mathbf{x}_{n+1} | k) \, \beta_{n+1,k}", "13.38")
GAMMA = (r"\gamma_{nk} = \alpha_{nk} \beta_{nk} / p(\mathbf{X})", "13.33")
TRANSITIONS = (r"A_{jk} = \frac{\sum_n \xi_{njk}}{\sum_l \sum_n \xi_{njl}}", "13.19")

NOTATION = Notation(
    name=N_("hidden Markov model"),
    objective=N_("log-likelihood"),
    E=(ALPHA, BETA, GAMMA),
    M=((MU[0], "13.20"), (SIGMA["full"][0], "13.21"), TRANSITIONS),
    e_does=N_("Each step is shared out among the states, in the light of the whole series."),
    m_does=N_("Each state moves to fit its share of the steps, and A to fit the expected moves."),
    symbols=(N_("share"), "μ", "Σ"),
)
