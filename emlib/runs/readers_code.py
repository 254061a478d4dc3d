"""Read what happened in a reader's own function: is it still a stub, and which line failed?"""

import dis
import inspect
import linecache
import sys
from traceback import walk_tb
from types import CodeType, FrameType
from typing import Any, NamedTuple

from .parts import leaves

LIBRARIES = {"emlib", "numpy", "scipy", "sklearn", "pandas", "matplotlib", *sys.stdlib_module_names}
IDLE = {"RESUME", "NOP", "LOAD_CONST", "POP_TOP", "RETURN_VALUE", "RETURN_CONST"}


class Line(NamedTuple):
    """A line of the reader's code, as it was being run."""

    frame: FrameType
    number: int

    @property
    def function(self) -> str:
        return self.frame.f_code.co_name

    @property
    def text(self) -> str:
        return linecache.getline(self.frame.f_code.co_filename, self.number).strip()


def is_readers(scope: dict[str, Any]) -> bool:
    """Whether these globals are those of the reader's notebook or script, and not a library's."""
    return str(scope.get("__name__")).partition(".")[0] not in LIBRARIES


def readers_line(error: BaseException) -> Line | None:
    """The last line of the reader's own that `error` passed through."""
    lines = [Line(*pair) for pair in walk_tb(error.__traceback__) if is_readers(pair[0].f_globals)]
    return lines[-1] if lines else None


def is_stub(function: Any) -> bool:
    """Whether the body is nothing but a docstring, `...` or `pass`."""
    return (
        inspect.isfunction(function)
        and all(step.opname in IDLE for step in dis.get_instructions(function))
        and all(c in (None, ..., function.__doc__) for c in function.__code__.co_consts)
    )


def from_a_gap(error: BaseException | None) -> bool:
    """Whether `error` comes of code that is not written yet, such as arithmetic on a `...`."""
    if isinstance(error, NotImplementedError):
        return True
    if not isinstance(error, TypeError | ValueError) or not (line := readers_line(error)):
        return False
    variables = leaves(dict(line.frame.f_locals))
    return _has_gap(line.frame.f_code) or any(value is ... for _name, value in variables)


def _has_gap(code: CodeType) -> bool:
    """Whether `...` stands for a value. In an index, as in `X[..., k]`, it is NumPy's notation."""
    steps = list(dis.get_instructions(code))
    indexing = [_span(step) for step in steps if "SUBSCR" in step.opname or step.argrepr == "[]"]
    dots = [_span(step)[0] for step in steps if step.argval is ...]
    return any(not any(first <= place < last for first, last in indexing) for place in dots)


def _span(step: dis.Instruction) -> tuple[tuple[int, int], tuple[int, int]]:
    """The line and column at which an instruction's source begins, and at which it ends."""
    line, end_line, column, end_column = (number or 0 for number in step.positions or [0] * 4)
    return (line, column), (end_line, end_column)
