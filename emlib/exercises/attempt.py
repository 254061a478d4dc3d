"""Call the reader's function, and find out what happened in it."""

import dis
import inspect
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, fields
from time import monotonic
from traceback import walk_tb
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..runs.parameters import Parameters
from ..runs.parts import leaves
from ..runs.readers_code import from_a_gap, is_readers, is_stub, readers_line
from ..text.language import _
from .exercise import Case
from .verdict import Listing

PATIENCE = 10  # seconds for a small problem; plain loops in a browser need more for a larger one
# `while True: pass` compiles to this, and Python 3.11 reports no line events while it runs.
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])


class Endless(BaseException):
    """Stops the reader's function. Like an interrupt, it gets past an `except Exception`."""


@dataclass(frozen=True)
class Attempt:
    """One call. If a parameter type refused the result, `value` is what it was offered."""

    value: Any = None
    error: Exception | None = None
    changed: tuple[int, ...] = ()  # the positions of the arguments that it altered


def attempt(function: Callable[..., Any], case: Case, small: bool = True) -> Attempt:
    """Call `function` on copies of the arguments. Our inputs' overflow warnings are kept quiet."""
    copies = deepcopy(case)
    limit = _time_limit(PATIENCE if small else 6 * PATIENCE)
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), limit:
            value, error = function(*copies), None
    except Exception as raised:
        value, error = _refused(raised), raised
    changed = [
        i
        for i, (before, after) in enumerate(zip(case, copies, strict=True))
        if isinstance(before, np.ndarray) and not np.array_equal(before, after, equal_nan=True)
    ]
    return Attempt(value, error, tuple(changed))


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Watch the clock at each of the reader's lines: a browser has neither signals nor threads."""
    deadline, debugger = monotonic() + seconds, sys.gettrace()

    def watch(frame: FrameType, event: str, arg: Any) -> Any:
        if event == "call":
            if not is_readers(frame.f_globals):
                return None
            frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
        elif event in ("line", "opcode") and monotonic() > deadline:
            problem = _(
                "It was stopped after {seconds} seconds on one test problem, so a loop in it "
                "probably never ends. Can the test that ends it ever be met? Check that each "
                "value in that test is brought up to date inside the loop."
            )
            raise Endless(problem.format(seconds=seconds))
        return watch

    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(debugger)


def _refused(error: Exception) -> dict[str, Any] | None:
    """The arrays on their way into a GMM, or the like, when it raised `error`."""
    for frame, _line in walk_tb(error.__traceback__):
        params = frame.f_locals.get("self")
        if frame.f_code.co_name == "__init__" and isinstance(params, Parameters):
            return {field.name: frame.f_locals.get(field.name) for field in fields(params)}
    return None


def unattempted(function: Any, result: Attempt) -> bool:
    """Whether the function is a stub, or still has a `...` that stands for missing code."""
    return (
        is_stub(function)
        or any(leaf is ... for _name, leaf in leaves(result.value))
        or from_a_gap(result.error)
    )


def borrowed(function: Any) -> dict[str, Any]:
    """What the function takes from the notebook around it, itself or through its helpers."""
    found: dict[str, Any] = {}

    def search(code: CodeType, scope: dict[str, Any]) -> None:
        for step in dis.get_instructions(code):
            name = step.argval
            if isinstance(name, CodeType):
                search(name, scope)
            elif step.opname == "LOAD_GLOBAL" and name in scope and name not in found:
                found[name] = scope[name]
                if getattr(scope[name], "__globals__", None) is scope:
                    search(scope[name].__code__, scope)

    if inspect.isfunction(function) and is_readers(function.__globals__):
        search(function.__code__, function.__globals__)
    return found


def explain(error: Exception) -> list[str]:
    """The reader's own line that raised `error`, the error, and the shapes on that line."""
    text = f"{type(error).__name__}: {error}".strip()
    if not (line := readers_line(error)):
        return [_("It stopped with this error:"), Listing(text)]
    where = _("It stopped at line {n}, in `{name}`:").format(n=line.number, name=line.function)
    return [where, Listing(f"{line.text}\n{text}".strip()), *_shapes(line.frame, line.text)]


def _shapes(frame: FrameType, line: str) -> list[str]:
    shapes = {}
    for name in re.findall(r"(?<![\w.])[^\W\d]\w*(?:\.\w+)?", line):
        first, _dot, field = name.partition(".")
        value = frame.f_locals.get(first)
        if isinstance(value, Parameters):
            first, value = name, vars(value).get(field)
        if isinstance(value, np.ndarray):
            shapes[first] = f"`{first}` {value.shape}"
    listed = ", ".join(shapes.values())
    return [_("The shapes on that line: {shapes}.").format(shapes=listed)] if shapes else []
