"""The one driver behind every model's `fit`: check the data, search, and remark on the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..data.checks import as_count, as_tolerance, random_generator
from ..data.dataset import Dataset, subset
from ..data.holes import check_columns_observed, empty_rows
from ..em import TOL
from ..runs import record
from ..runs.failures import Failure
from ..runs.model import AnnotatedModel
from ..runs.remarks import with_remarks
from ..runs.trace import Trace
from ..text.language import _
from .floor import variance_floor
from .limits import as_starts, check_entries, check_size
from .progress import Progress
from .remarks import remarks
from .requirements import check_table
from .search import Run, Search, filled


def fit(
    data: Dataset,
    K: int,
    model: AnnotatedModel,
    seed: int | None,
    n_starts: int,
    tol: float,
    max_iter: int,
    prune: Callable[[Trace[Any], Run], Trace[Any] | None] | None = None,
) -> Trace[Any]:
    """The best sound run out of `n_starts`, or a ValueError that says why there is none.

    `prune` may offer a better run than the best, with fewer components in use.
    """
    K, n_starts, rng = as_count(K, "K"), as_starts(n_starts), random_generator(seed)
    tol, max_iter = as_tolerance(tol), as_count(max_iter, "max_iter", least=0)
    if K == 1:
        n_starts = 1  # they would all be the same
    if model.covariance:
        check_entries(K, len(data.columns))

    with Progress(_("EM starts"), n_starts) as progress:
        observed, table = data, data
        if not data.complete:
            check_columns_observed(data)
            observed = subset(data, ~empty_rows(data))
            table = _filled_by_one_component(observed, K, model, progress)
        check_size(table, K)
        if model.covariance and not model.prior_term:
            check_table(table, K, model.covariance)

        floor = None
        if model.covariance:
            floor = variance_floor(data)
            m_step: Callable[..., Any] = model.m_step
            model = replace(model, m_step=partial(m_step, floor=floor))
        search = Search(observed, table, K, model, floor, rng, tol, max_iter, progress)
        best, restarts = search.best(n_starts)
        origin = restarts.summary
        if prune and (pruned := prune(best, search.run)):
            origin = _(
                "This run continues the best start, which had reached {value:.6g}, with surplus "
                "components emptied."
            ).format(value=best.objective)
            best = pruned

    steps = tuple(replace(step, data=data) for step in best)  # with any empty rows back in place
    best = with_remarks(replace(best, steps=steps, restarts=restarts))
    return replace(best, message=" ".join([best.message, origin, *remarks(best, floor)]))


def _filled_by_one_component(
    data: Dataset, K: int, model: AnnotatedModel, progress: Progress
) -> Dataset:
    """A table with no holes, to check and to start from.

    There is no floor here, so a column that is a function of others is filled in as one.
    """
    by_means = replace(data, X=np.where(np.isnan(data.X), np.nanmean(data.X, axis=0), data.X))
    check_table(by_means, K, "full")
    try:
        start = model.first_guess(data, by_means.X, np.ones((len(data), 1)))
    except Failure:  # a wild row or distant groups make the whole table look like a line
        return by_means
    return filled(record.follow(data, model, start, TOL, 50, lambda step: progress.show()))
