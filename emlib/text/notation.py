"""What a model calls things."""

from dataclasses import dataclass
from typing import Any

from .language import N_, _

WORDS = {"name", "objective", "e_does", "m_does", "gap", "cost", "symbols", "working"}


@dataclass(frozen=True)
class Notation:
    """A model's words and equations, for captions. Equations are (TeX, PRML number) pairs.

    The words are given in English, and are read back in the language in use.
    """

    name: str  # "Gaussian mixture"
    objective: str  # "log-likelihood"
    E: tuple[tuple[str, str], ...]
    M: tuple[tuple[str, str], ...]
    e_does: str = N_("Each point is shared out among the components.")
    m_does: str = N_("Each component moves to fit its share of the points.")
    gap: str = N_("KL gap")  # what objective − bound is called
    cost: str = ""  # the name of −objective, if that is the number which pictures should show
    objective_is_bound: bool = False  # as in variational Bayes
    symbols: tuple[str, str, str] = ("π", "μ", "Σ")  # for the pi, mu and Sigma of `Components`
    # Headings for one point's E step: weight, density, product and result. A model with no
    # weights has two headings, for −ln ρ and for the result.
    working: tuple[str, ...] = (N_("weight π"), N_("density"), N_("product"), "γ")

    @property
    def measure(self) -> tuple[str, int]:
        """What the pictures' curve is of, and the sign that turns the objective into that."""
        return (self.cost, -1) if self.cost else (self.objective, 1)

    def __hash__(self) -> int:
        return hash((self.E, self.M))  # the same in every language

    def __getattribute__(self, field: str) -> Any:
        value = super().__getattribute__(field)
        if field not in WORDS:
            return value
        return _(value) if isinstance(value, str) else tuple(map(_, value))


OWN = Notation(
    name=N_("your model"),
    objective=N_("objective"),
    E=(),
    M=(),
    e_does=N_("The parameters stay, and q is worked out from them."),
    m_does=N_("The parameters move to the best values for this q."),
)
