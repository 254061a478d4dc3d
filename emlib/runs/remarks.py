"""What a reader should know about a run, beyond how it ended."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from ..text.language import _
from ..text.numbering import numbered
from .model import Components
from .trace import Trace


def with_remarks(trace: Trace[Any]) -> Trace[Any]:
    """`trace`, with a fall before its message and any other remarks after it."""
    model = trace.model
    fall = first_fall(trace, readers=model.readers_objective or bool(model.swapped))
    sentences = [*fall, trace.message, *model.remarks(trace), *_twins(trace)]
    return replace(trace, message=" ".join(sentences))


def first_fall(trace: Trace[Any], readers: bool) -> list[str]:
    """Sentences on the first fall, if there is one. `readers` is true of the reader's own code."""
    falls = trace.falls
    if not falls:
        return []
    # A fall shows only after an M step, whichever function is at fault, so no step is named.
    i = falls[0]
    remark = _(
        "The {objective} fell by {amount:.3g} in iteration {n} (trace[{i}]). From a valid start, "
        "correct EM never does that."
    )
    amount = trace[i - 1].objective - trace[i].objective
    name = trace.model.notation.objective
    remarks = [remark.format(objective=name, amount=amount, n=trace[i].iteration, i=i)]
    if readers:
        remarks.append(_("emlib.diagnose(trace) looks for the cause."))
    return remarks


def _twins(trace: Trace[Any]) -> list[str]:
    """A remark on the first two components that are identical and hold some points."""
    if not trace.model.components or not trace.iterations or trace.status == "invalid":
        return []
    parts = trace[-1].components
    pairs = [(j, k) for j, k in combinations(range(len(parts.mu)), 2) if _identical(parts, j, k)]
    if pairs:  # components with no points all come to rest on a prior, which is no fault
        N_k = trace.gamma.sum(axis=0)
        pairs = [(j, k) for j, k in pairs if N_k[k] >= 0.5]
    remark = _(
        "Components {j} and {k} are identical, so they get the same update and cannot "
        "separate. Start them apart."
    )
    return [remark.format(j=numbered(j), k=numbered(k)) for j, k in pairs[:1]]


def _identical(parts: Components, j: int, k: int) -> bool:
    mu, Sigma = parts.mu, parts.Sigma
    sd = 1 if Sigma is None else np.sqrt(Sigma[k].diagonal())
    if (abs(mu[j] - mu[k]) > 1e-9 * sd).any():
        return False
    return Sigma is None or bool((abs(Sigma[j] - Sigma[k]) <= 1e-9 * np.outer(sd, sd)).all())
