"""Run a cell as Jupyter would, but afresh: the set-up, the earlier cells that it needs, then it."""

import ast
import io
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from .needs import Cell, binds, checked, compiled, definitions, earlier, statements, uses
from .output import Output

Json = dict[str, Any]


def set_up(code: str, scope: Json) -> set[str]:
    """Runs what it can of a set-up cell. Returns the names that need matplotlib or the like."""
    cell, missing = {"id": "setup", "code": code}, set[str]()
    for piece in (compiled(cell, node) for node in statements(cell)):
        if uses(piece) & missing:
            missing |= binds(piece)
            continue
        try:
            exec(piece, scope)
        except ModuleNotFoundError:
            missing |= binds(piece)
    return missing


class Run:
    """One press of a cell's button."""

    def __init__(self, cell: Cell, output: Output) -> None:
        self.output = output
        self.scope: Json = {"__name__": "__main__", "display": lambda value: None}
        self.check = {"id": "check", "code": cell["check"]}
        self.exercise = next((checked(node)[0] for node in statements(self.check)), None)
        self.ran: list[tuple[Cell, ast.stmt]] = []
        self.missing: set[str] = set()  # as `set_up` returns
        self.waiting_for = ""  # the id of the earlier cell that is running
        self.result: Json = {"status": "ran"}

    def prepare(self, setup: str, before: list[Cell], cell: Cell) -> None:
        body = statements(cell)
        own = {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        wanted = uses(compiled(cell, *body, *statements(self.check))) - own
        self.missing = set_up(setup, self.scope)
        first = {"id": "setup", "code": setup}
        self.ran += [(first, node) for node in statements(first)]
        for other in earlier(before, wanted):
            self.waiting_for = other["id"]
            nodes = [node for node in statements(other) if not checked(node)]
            # A `yours` cell says here if it had to fall back on a stand-in.
            with redirect_stderr(self.output if other["kind"] == "yours" else io.StringIO()):
                exec(compiled(other, *nodes), self.scope)
            if other["kind"] != "yours":
                self.ran += [(other, node) for node in nodes]
        self.waiting_for, self.scope["display"] = "", self.output.display

    def execute(self, cell: Cell) -> None:
        """Shows the last line's value, as Jupyter does, and the verdict of a check on any line."""
        body = statements(cell)
        for node in body:
            call = checked(node)
            if isinstance(node, ast.Expr) and (call or node is body[-1]):
                code = compile(ast.Expression(node.value), f"<cell {cell['id']}>", "eval")
                self.output.display(value := eval(code, self.scope))
                if call and call[0] == self.exercise:
                    self.record(value.status, call[1])
            else:
                exec(compiled(cell, node), self.scope)
                self.ran.append((cell, node))

    def check_again(self, cell: Cell) -> None:
        """For a cell that has lost its check, or has it inside a statement such as `print(…)`."""
        inside = [
            ast.unparse(node)
            for statement in statements(cell)
            for node in ast.walk(statement)
            if isinstance(node, ast.Call)
            and (call := checked(ast.Expr(node)))
            and call[0] == self.exercise
            and call[1] in self.scope
        ]
        self.execute({"id": "check", "code": "\n".join(inside)} if inside else self.check)

    def record(self, status: str, function: str) -> None:
        """A pass is of the function that was checked, as it stood at that moment."""
        if status == "passed":
            answer = {"definitions": definitions(self.ran, function), "checked": function}
            self.result = {"status": status, "answer": answer}
        elif self.result["status"] != "passed":
            self.result = {"status": status}


def run_cell(request: Json, output: Output) -> Json:
    """The `status`, and after a pass the `answer` to keep.

    With `checking`, the cell's check runs even if the visitor has deleted it.
    """
    cell = request["cell"]
    run = Run(cell, output)
    try:
        with redirect_stdout(io.StringIO()):
            run.prepare(request["setup"], request["before"], cell)
        with redirect_stdout(output), redirect_stderr(output):
            run.execute(cell)
            if request["checking"] and run.result["status"] == "ran":
                run.check_again(cell)
            if absent := [name for name in cell.get("needs", []) if name not in run.scope]:
                output.emit("absent", names=absent)
            else:
                run.execute({"id": "after", "code": cell.get("after", "")})
    except BaseException as error:  # exit() too
        output.fail(error, run.missing, run.waiting_for)
        return run.result | {"status": "error"}
    return run.result
