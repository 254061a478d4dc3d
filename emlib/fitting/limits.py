"""The sizes past which every `fit` refuses at once."""

import numpy as np

from ..data.checks import as_count
from ..data.dataset import Dataset
from ..text.language import _

MAX_RESPONSIBILITIES = 50_000_000  # rows × K; one such array takes 400 MB
MAX_STARTS = 10_000
MAX_COVARIANCE_ENTRIES = 250_000  # K × D × D, which a trace keeps for every iteration


def check_memory(data: Dataset, K: int) -> None:
    """Raise if the responsibilities would be too many."""
    if len(data) >= K and len(data) * K > MAX_RESPONSIBILITIES:
        problem = _(
            "{N:,} rows × {K:,} components is past the limit of {limit:,} "
            "responsibilities. Fit a random sample of the rows, or use fewer components."
        )
        raise ValueError(problem.format(N=len(data), K=K, limit=MAX_RESPONSIBILITIES))


def check_size(data: Dataset, K: int) -> None:
    """Raise unless these data can support K components, and those will fit in memory."""
    check_memory(data, K)
    for rows in (data.X[: 10 * K], data.X):  # the first few rows nearly always settle it
        distinct = len(np.unique(rows, axis=0))
        if distinct >= K:
            return
    problem = _(
        "K = {K:,} is more components than X has distinct rows ({distinct:,}). Use a smaller K."
    )
    raise ValueError(problem.format(K=K, distinct=distinct))


def as_starts(n_starts: int) -> int:
    """The number of starts, which must be a whole number within the limit."""
    if as_count(n_starts, "n_starts") > MAX_STARTS:
        problem = _("n_starts = {n_starts:,} is past the limit of {limit:,}.")
        raise ValueError(problem.format(n_starts=n_starts, limit=MAX_STARTS))
    return int(n_starts)


def check_gaussians(data: Dataset, K: int) -> None:
    """Raise unless K Gaussians are within the limits for these data."""
    check_entries(as_count(K, "K"), len(data.columns))
    check_size(data, K)


def check_entries(K: int, D: int) -> None:
    """Raise if K covariances of D columns would be too large."""
    if K * D * D > MAX_COVARIANCE_ENTRIES:
        problem = _(
            "K × D × D = {K} × {D:,} × {D:,} is past the limit of {limit:,} "
            "covariance entries. Use fewer columns. (Each point is a row: is X transposed?)"
        )
        raise ValueError(problem.format(K=K, D=D, limit=MAX_COVARIANCE_ENTRIES))
