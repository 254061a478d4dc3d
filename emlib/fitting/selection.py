"""Choosing the number of components and the covariance type (PRML 1.3, 4.4.1)."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from html import escape
from itertools import islice, product
from math import log
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import gmm, hmm, missing
from ..data.checks import as_choice, as_count, random_generator
from ..data.dataset import Data, Dataset, as_dataset, subset
from ..data.holes import empty_rows
from ..gmm import GMM, TYPES, as_type, free_parameters, log_likelihood
from ..runs.trace import Trace
from ..text.display import Rows, html_table, text_table
from ..text.language import _
from .floor import on_floor, variance_floor
from .limits import check_memory
from .progress import Progress
from .restarts import NoSoundFit

Folds = NDArray[np.intp]  # (N,) each row's fold

MODELS: dict[str, Any] = {"gmm": gmm, "missing": missing, "hmm": hmm}
MAX_CANDIDATES = 1000  # values of K in one call


def bic(X: Data, params: GMM, covariance: str) -> float:
    """−2 ln p(X | θ) + M ln N for M free parameters: (4.139) times −2, so lower is better."""
    data = GMM.data_for(X, params)
    M = free_parameters(len(params.pi), len(data.columns), covariance)
    return -2 * log_likelihood(data, params) + M * log(len(data))


def aic(X: Data, params: GMM, covariance: str) -> float:
    """−2 ln p(X | θ) + 2M for M free parameters: (1.73) times −2, so lower is better."""
    data = GMM.data_for(X, params)
    M = free_parameters(len(params.pi), len(data.columns), covariance)
    return -2 * log_likelihood(data, params) + 2 * M


@dataclass(frozen=True)
class Candidate:
    """One K and covariance type, with its scores. A score that could not be had is None."""

    K: int
    covariance: str
    parameters: int
    trace: Trace[Any] | None = None
    log_likelihood: float | None = None
    bic: float | None = None
    aic: float | None = None
    held_out: float | None = None  # the total of ln p(x_n), each from a fit that did not see x_n
    on_floor: bool = False  # whether tied values hold a component on the variance floor
    failure: str | None = None  # why a score is missing
    cause: Hashable = None  # the same for candidates that failed for the same reason


@dataclass(frozen=True, repr=False)
class Selection:
    """Every candidate that was tried. `chosen` is the winning row, and `best` is its trace."""

    rows: tuple[Candidate, ...]
    chosen: Candidate
    folds: int | None = None

    @property
    def best(self) -> Trace[Any]:
        assert self.chosen.trace is not None
        return self.chosen.trace

    @property
    def K(self) -> int:
        return self.chosen.K

    @property
    def covariance(self) -> str:
        return self.chosen.covariance

    @property
    def summary(self) -> str:
        """The choice in a sentence, and whether a larger K might have beaten it."""
        if self.folds:
            choice = _(
                "{folds}-fold cross-validation chooses K = {K} with {covariance} covariances."
            )
        else:
            choice = _("BIC chooses K = {K} with {covariance} covariances.")
        said = [choice.format(folds=self.folds, K=self.K, covariance=self.covariance)]
        if min(row.K for row in self.rows) < self.K == max(row.K for row in self.rows):
            said.append(_("That is the largest K tried, so try larger ones."))
        if failed := sum(row.failure is not None for row in self.rows):
            said.append(
                _("{failed} of the {n} candidates failed.").format(failed=failed, n=len(self.rows))
            )
        larger = [row for row in self.rows if row.K > self.K]
        if larger and all(row.failure for row in larger):
            said.append(
                _("No larger K could be fitted, so this is no evidence against more groups.")
            )
        return " ".join(said)

    def table(self) -> Rows:
        """A header, then a row of text for each candidate."""
        header = [_("covariance"), "K", _("parameters"), _("log-likelihood"), "BIC"]
        if self.folds:
            header.append(_("held-out"))
        return [[*header, ""], *map(self._cells, self.rows)]

    def _cells(self, row: Candidate) -> list[str]:
        scores = [row.log_likelihood, row.bic]
        if self.folds:
            scores.append(row.held_out)
        notes = []
        if row is self.chosen:
            notes.append(_("← best"))
        if row.trace and row.trace.status != "converged":
            notes.append(_("not converged"))
        if row.on_floor:
            notes.append(_("on the floor"))
        cells = [_("failed") if score is None else f"{score:.1f}" for score in scores]
        return [row.covariance, str(row.K), str(row.parameters), *cells, ", ".join(notes)]

    def _failures(self) -> list[str]:
        """Each cause once, in the words of the first candidate that met it."""
        first_words: dict[Hashable, str] = {}
        failed: dict[str, list[Candidate]] = {}
        for row in self.rows:
            if row.failure:
                words = first_words.setdefault(row.cause, row.failure)
                failed.setdefault(words, []).append(row)
        lines = []
        for words, rows in failed.items():
            Ks = ", ".join(map(str, sorted({row.K for row in rows})))
            types = ", ".join(dict.fromkeys(row.covariance for row in rows))
            lines.append(f"K = {Ks} ({types}): {words}")
        return lines

    def __repr__(self) -> str:
        return "\n".join([self.summary, text_table(self.table()), *self._failures()])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p><small>{escape(text)}</small></p>" for text in self._failures())
        return html_table(self.table(), self.summary) + notes


def choose_k(
    X: Data,
    Ks: Iterable[int] = range(1, 7),
    covariance: str | Iterable[str] = "full",
    folds: int | None = None,
    seed: int | None = 0,
    *,
    model: str = "gmm",
    **options: Any,
) -> Selection:
    """Fit every K with every covariance type (one, several or "all"), and pick the best.

    The lowest BIC wins; with `folds`, the highest cross-validated log-likelihood. A candidate
    with no sound fit is listed as failed. `model` is "gmm", "missing" or "hmm", and `options`
    (tol, max_iter, n_starts) go to its `fit`.
    """
    model, types = as_choice(model, "model", list(MODELS)), _as_types(covariance)
    if model != "gmm" and types != ["full"]:
        raise ValueError(_("The model {model!r} has only full covariances.").format(model=model))
    data, Ks = as_dataset(X, missing=model == "missing"), _as_Ks(Ks)
    check_memory(data, Ks[-1])  # now, and not after fitting all the smaller ones
    fold = None if folds is None else _deal(data, folds, seed, in_order=model == "hmm")

    rows = []
    with Progress(_("Candidates"), len(types) * len(Ks)) as progress:
        for kind, K in product(types, Ks):
            rows.append(_candidate(data, model, K, kind, fold, {"seed": seed, **options}))
            progress.advance()
    scored = [row for row in rows if row.failure is None]
    if not scored:
        raise ValueError(rows[0].failure)
    if folds:
        return Selection(tuple(rows), max(scored, key=attrgetter("held_out")), folds)
    return Selection(tuple(rows), min(scored, key=attrgetter("bic")))


def _candidate(
    data: Dataset, model: str, K: int, covariance: str, fold: Folds | None, options: dict[str, Any]
) -> Candidate:
    module, M = MODELS[model], free_parameters(K, len(data.columns), covariance)
    if model == "gmm":
        options = {"covariance": covariance, **options}
    if model == "hmm":
        M += K * (K - 1) - (K - 1)  # A takes the place of π, which its `fit` holds even
    row = Candidate(K, covariance, M)
    try:
        trace = module.fit(data, K, **options)
        N = len(data) - empty_rows(data).sum()
        row = replace(
            row,
            trace=trace,
            log_likelihood=trace.objective,
            bic=-2 * trace.objective + M * log(N),
            aic=-2 * trace.objective + 2 * M,
            on_floor=bool(on_floor(trace.params.Sigma, variance_floor(data))),
        )
        if fold is None:
            return row
        held_out = 0.0
        for f in range(fold.max() + 1):
            params = module.fit(subset(data, fold != f), K, **options).params
            held_out += module.log_likelihood(data.X[fold == f], params)
        return replace(row, held_out=held_out)
    except ValueError as error:
        reason = str(error.__cause__ if isinstance(error, NoSoundFit) else error)
        # What the data lack for one K of a type, they lack for every larger K.
        cause = error.rows if isinstance(error, NoSoundFit) else covariance
        failure = _("With a fold held out: {reason}").format(reason=reason) if row.trace else reason
        return replace(row, failure=failure, cause=cause)


def _deal(data: Dataset, folds: int, seed: int | None, in_order: bool) -> Folds:
    """Each row's fold, (N,): random, as tables are often sorted, but a stretch of a series."""
    folds = as_count(folds, "folds", least=2)
    if folds > len(data):
        problem = _("folds = {folds:,} is more than X has rows ({n:,}).")
        raise ValueError(problem.format(folds=folds, n=len(data)))
    if in_order:
        return np.arange(len(data)) * folds // len(data)
    return random_generator(seed).permutation(len(data)) % folds


def _as_Ks(Ks: Iterable[int]) -> list[int]:
    if not isinstance(Ks, Iterable):
        problem = _("Ks must list the values of K to try, such as range(1, 7), not {Ks!r}.")
        raise ValueError(problem.format(Ks=Ks))
    listed = [as_count(K, _("Each K")) for K in islice(Ks, MAX_CANDIDATES + 1)]
    if not 0 < len(listed) <= MAX_CANDIDATES:
        problem = _("Ks must list between 1 and {limit:,} values of K.")
        raise ValueError(problem.format(limit=MAX_CANDIDATES))
    return sorted(set(listed))


def _as_types(covariance: str | Iterable[str]) -> list[str]:
    if isinstance(covariance, str) or not isinstance(covariance, Iterable):
        return list(TYPES) if covariance == "all" else [as_type(covariance)]
    listed = list(covariance) or [""]  # an empty list gets the error for an unknown type
    return list(dict.fromkeys(map(as_type, listed)))
