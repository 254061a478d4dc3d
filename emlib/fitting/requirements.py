"""What a table must be like for Gaussians to be fitted to it by maximum likelihood."""

import numpy as np

from ..data.checks import short_list
from ..data.dataset import Dataset
from ..numerics import Array
from ..text.language import _

SMALLEST_SPREAD = 1e-100  # variances and their inverses must stay well inside the range of a float


def check_table(data: Dataset, K: int, covariance: str) -> None:
    """Raise if K Gaussians with this type of covariance are bound to be singular."""
    _refuse_few_rows(data, K, covariance)
    _refuse_constant(data)
    if covariance in ("full", "tied"):
        _refuse_dependent(data)


def _refuse_few_rows(data: Dataset, K: int, covariance: str) -> None:
    N, D = data.X.shape
    if N == 1:
        raise ValueError(_("X has only one row, and so no spread to fit. Each point is a row."))
    needed = {"full": K * (D + 1), "tied": K + D}.get(covariance, 2 * K)
    if needed <= N:
        return
    problem = _(
        "K = {K} with {covariance} covariances needs at least {needed:,} rows, but X has {N:,}."
    ).format(K=K, covariance=covariance, needed=needed, N=N)
    if covariance in ("full", "tied"):
        cure = _(
            "Use fewer columns or components, or a simpler covariance type such as 'diag' or "
            "'spherical'."
        )
    else:
        cure = _("Use fewer columns or components.")
    hint = _("Each point is a row: is X transposed?") if D > N else ""
    raise ValueError(f"{problem} {cure} {hint}".strip())


def _refuse_constant(data: Dataset) -> None:
    for name, column, error in zip(data.columns, data.X.T, data.rounding_error, strict=True):
        if 0 < np.ptp(column) < SMALLEST_SPREAD:
            problem = _("Column {name!r} varies by less than 1e-100. Use a smaller unit.")
            raise ValueError(problem.format(name=name))
        if column.std() <= error:
            problem = _(
                "Column {name!r} is constant (always {value:g}, to within rounding error), and a "
                "Gaussian needs some spread in every column. Leave it out."
            )
            raise ValueError(problem.format(name=name, value=column[0]))


def _refuse_dependent(data: Dataset) -> None:
    """Raise if some columns are a linear function of others, to about six digits or better."""
    # Against their overall spread, far-apart groups or one wild row would also look like a line.
    errors = data.rounding_error
    local = np.array([_local_spread(x, error) for x, error in zip(data.X.T, errors, strict=True)])
    Z = (data.X - data.X.mean(axis=0)) / np.hypot(errors, 1e-5 * local)
    _U, s, Vt = np.linalg.svd(np.linalg.qr(Z, mode="r"))
    flat = Vt[s**2 <= len(data)]  # the directions in which Z has a variance of 1 or less
    if len(flat):
        share = np.linalg.norm(flat, axis=0)
        names = [repr(data.columns[d]) for d in np.flatnonzero(share > 1e-4 * share.max())]
        problem = _(
            "Columns {listed} are linearly dependent: one can be worked out from the others, so "
            "every full or tied covariance is singular, or all but. Leave {n} of them out, or use "
            "covariance='diag'."
        )
        raise ValueError(problem.format(listed=short_list(names, 12), n=len(flat)))


def _local_spread(column: Array, error: float) -> float:
    """The typical width of a thirtieth of the values: for one Gaussian, a tenth of its sd."""
    values, lag = np.sort(column), len(column) // 30 + 1
    widths = values[lag:] - values[:-lag]
    wide = widths[widths > error]  # tied values say nothing about the spread
    return float(np.quantile(wide, 0.5, method="lower")) if len(wide) else error
