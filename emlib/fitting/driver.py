"""The one driver behind every model's `fit`: check the data, search, and remark on the result."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..data.checks import as_count, as_tolerance, random_generator
from ..data.dataset import Dataset, subset
from ..data.holes import check_columns_observed, empty_rows
from ..em import TOL
from ..runs import record
from ..runs.failures import Failure
from ..runs.trace import Trace
from ..text.language import _
from .floor import variance_floor
from .limits import as_starts, check_entries, check_size
from .progress import Progress
from .recipe import Recipe
from .remarks import remarks
from .requirements import check_columns, check_rows
from .search import Search, filled


def fit(
    data: Dataset,
    K: int,
    recipe: Recipe,
    seed: int | None,
    n_starts: int,
    tol: float,
    max_iter: int,
) -> Trace[Any]:
    """The best sound run out of `n_starts`, or a ValueError that says why there is none."""
    K, n_starts, rng = as_count(K, "K"), as_starts(n_starts), random_generator(seed)
    tol, max_iter = as_tolerance(tol), as_count(max_iter, "max_iter", least=0)
    if K == 1:
        n_starts = 1  # they would all be the same
    if recipe.covariance:
        check_entries(K, len(data.columns))

    with Progress(_("EM starts"), n_starts) as progress:
        observed, table = data, data
        if not data.complete:
            check_columns_observed(data)
            observed = subset(data, ~empty_rows(data))
            table = _filled_by_one_component(observed, recipe, progress)
        check_size(table, K)
        if recipe.covariance and not recipe.has_prior:
            check_columns(table, recipe.covariance)
            check_rows(table, K, recipe.covariance)

        floor = variance_floor(data) if recipe.covariance else None
        model = recipe.model(floor)
        search = Search(observed, table, K, recipe, model, floor, rng, tol, max_iter, progress)
        best = search.best(n_starts)
        if recipe.finish:
            best = recipe.finish(best, search.run)

    best = replace(best, steps=tuple(replace(step, data=data) for step in best))
    return replace(best, message=" ".join([best.message, *remarks(best, floor)]))


def _filled_by_one_component(data: Dataset, recipe: Recipe, progress: Progress) -> Dataset:
    """A table with no holes, to check and to start from.

    There is no floor here, so a column that is a function of others is filled in as one.
    """
    model = recipe.model(None)
    by_means = replace(data, X=np.where(np.isnan(data.X), np.nanmean(data.X, axis=0), data.X))
    check_columns(by_means, "full")
    try:
        start = model.m_step(data, recipe.as_q(by_means.X, np.ones((len(data), 1))))
    except Failure:  # a wild row or distant groups make the whole table look like a line
        return by_means
    return filled(record.run(data, model, start, TOL, 50, lambda step: progress.show()))
