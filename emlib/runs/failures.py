"""The ways in which a mixture fit goes wrong, and how to say so (PRML 9.2.1)."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset
from ..numerics import EPSILON, Array
from ..text.language import _
from ..text.numbering import numbered

TINY = 1e-300  # a variance below this cannot be inverted safely

Status = Literal["converged", "max_iter", "collapsed", "empty", "invalid"]


class Failure(ValueError):
    """A half-step that cannot be taken, such as an M step whose component has collapsed."""

    def __init__(
        self,
        message: str,
        status: Status = "invalid",
        component: int | None = None,
        rows: Iterable[int] = (),
    ) -> None:
        super().__init__(message)
        self.status, self.component, self.rows = status, component, tuple(map(int, rows))


def refuse_empty(N_k: Array) -> None:
    """Raise if a component's share of the data, (K,), is lost in rounding: it has no mean."""
    k = int(N_k.argmin())
    if N_k[k] <= EPSILON * N_k.sum():
        message = _(
            "Component {k} is empty: every point belongs to another, so it has no mean. Start it "
            "nearer the data, or use fewer components."
        ).format(k=numbered(k))
        raise Failure(message, "empty", k)


def refuse_collapsed(data: Dataset, gamma: Array, Sigma: Array, precision: float = EPSILON) -> None:
    """Raise if, in some direction, one of Sigma (K, D, D) holds nothing but rounding error.

    Cholesky's failure would be too late a sign, and a fixed fraction of the data's variance
    would condemn tight groups that are far apart. So compare each Σ_k with its own rounding
    error, which comes from the mean and from the sums of squares. `precision` is the arithmetic's.
    """
    variances = Sigma.diagonal(axis1=1, axis2=2)
    error = np.sqrt(data.rounding_error**2 + 16 * len(data.columns) * precision * variances + TINY)
    narrowest = np.linalg.eigvalsh(Sigma / (error[:, :, None] * error[:, None, :]))[:, 0]
    k = int(narrowest.argmin())
    if narrowest[k] > 1:
        return
    rows = np.flatnonzero(gamma[:, k] > 1e-3 * gamma[:, k].max())
    raise collapse(data, k, rows, tied=np.flatnonzero(variances[k] <= error[k] ** 2))


def collapse(data: Dataset, k: int, rows: NDArray[np.intp], tied: NDArray[np.intp]) -> Failure:
    """The failure of component k, shrunk onto `rows` that agree in the `tied` columns."""
    column, value = "", 0.0
    if len(rows) == 1:
        what = _("Component {k} collapsed onto a single point ({rows}).")
    elif len(tied) == len(data.columns):
        what = _("Component {k} collapsed onto {n:,} tied copies of one point ({rows}).")
    elif len(tied):
        column, value = data.shown(data.columns[tied[0]]), np.fmax.reduce(data.X[rows, tied[0]])
        what = _("Component {k} collapsed onto {n:,} points tied at {column} = {value:g} ({rows}).")
    elif len(data.columns) == 2:
        what = _("Component {k} collapsed onto {n:,} points on a line ({rows}).")
    else:
        what = _("Component {k} collapsed onto {n:,} points in a flat ({rows}).")
    named = data.name_rows(rows)
    what = what.format(k=numbered(k), n=len(rows), column=column, value=value, rows=named)
    why = _("Its covariance is singular, and the likelihood grows without limit on the way there.")
    return Failure(f"{what} {why}", "collapsed", k, data.positions(rows))
