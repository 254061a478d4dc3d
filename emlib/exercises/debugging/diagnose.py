"""`diagnose`: choose the test that suits the run."""

from typing import Any

from ...runs.trace import Trace, as_trace
from ...text.language import _
from ..verdict import Verdict
from .mixture import diagnose_replay, diagnose_steps
from .own_model import diagnose_model
from .replay import Replay


def diagnose(trace: Trace[Any]) -> Verdict:
    """Look for a bug in the code behind a `replay`, or a run with your own model or steps.

    The verdict has `.passed`, `.message`, `.diagnoses` and `.suspects`, which names those of
    "e_step", "m_step", "objective" and "Q" that may be wrong.
    """
    if isinstance(trace, Replay):
        return diagnose_replay(trace)
    if as_trace(trace).model.readers_objective:
        return diagnose_model(trace)
    if trace.model.swapped:
        return diagnose_steps(trace)
    return Verdict("undecided", _("This run used only emlib's steps, so there is nothing to test."))
