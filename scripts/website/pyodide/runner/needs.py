"""Which cells and statements some code depends on, judged by the names that they bind and use."""

import ast
import dis
import linecache
from types import CodeType
from typing import Any

Cell = dict[str, Any]  # an entry of a plan: `id` and `code`, at least


def statements(cell: Cell) -> list[ast.stmt]:
    name, code = f"<cell {cell['id']}>", cell["code"]
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    return ast.parse(code, name).body


def compiled(cell: Cell, *body: ast.stmt) -> CodeType:
    return compile(ast.Module(list(body), []), f"<cell {cell['id']}>", "exec")


def checked(node: ast.stmt) -> tuple[str, str] | None:
    """The exercise's name and the function's source, if the statement is a call of emlib.check."""
    match node:
        case ast.Expr(ast.Call(function, args, keywords)) if ast.unparse(function) == "emlib.check":
            match [*args, *(keyword.value for keyword in keywords)]:
                case [ast.Constant(str(name)), answer]:
                    return name, ast.unparse(answer)
    return None


def unchecked(cell: Cell) -> CodeType:
    """A cell as it is run for the sake of a later one."""
    return compiled(cell, *(node for node in statements(cell) if not checked(node)))


def uses(code: CodeType) -> set[str]:
    loads = ("LOAD_NAME", "LOAD_GLOBAL")
    found = {step.argval for step in dis.get_instructions(code) if step.opname in loads}
    return found.union(*(uses(each) for each in code.co_consts if isinstance(each, CodeType)))


def binds(code: CodeType) -> set[str]:
    """A `from … import *` may bind anything. It counts as "*", which is always wanted."""
    stores = ("STORE_NAME", "STORE_GLOBAL")
    stored = {step.argval for step in dis.get_instructions(code) if step.opname in stores}
    return stored | {"*"} if ("*",) in code.co_consts else stored


def alters(node: ast.AST) -> set[str]:
    """The names whose values a statement may change in place, as `a[0] = 1` and `a.sort()` do."""
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return set()
        case (
            ast.Subscript(value, ctx=ast.Store())
            | ast.Attribute(value, ctx=ast.Store())
            | ast.Expr(ast.Call(ast.Attribute(value)))
        ):
            return {each.id for each in ast.walk(value) if isinstance(each, ast.Name)}
    return set().union(*map(alters, ast.iter_child_nodes(node)))


def needed(pieces: list[tuple[set[str], set[str]]], wanted: set[str]) -> list[int]:
    """Which of the pieces, each (names bound, names used), it takes to supply `wanted`."""
    chosen, wanted = set[int](), wanted | {"*"}
    while new := {i for i, (bound, _) in enumerate(pieces) if bound & wanted} - chosen:
        chosen |= new
        wanted = wanted.union(*(pieces[i][1] for i in new))
    return sorted(chosen)


def earlier(before: list[Cell], wanted: set[str]) -> list[Cell]:
    """The earlier cells that supply `wanted`. An unfinished one that does not is no bother."""
    pieces = []
    for cell in before:
        try:
            code = unchecked(cell)
            pieces.append((binds(code), uses(code)))
        except SyntaxError:
            pieces.append((set(cell["defines"]), set()))
    return [before[i] for i in needed(pieces, wanted)]


def definitions(ran: list[tuple[Cell, ast.stmt]], function: str) -> str:
    """The statements that `function` rests on, out of those that ran, to stand in a later lesson.

    Every lesson has `np` and `emlib`, so their imports are left out.
    """
    pieces = []
    for cell, node in ran:
        code = compiled(cell, node)
        pieces.append(((binds(code) | alters(node)) - {"np", "emlib"}, uses(code)))
    chosen = needed(pieces, uses(compile(function, "<check>", "eval")))
    return "\n\n\n".join(_source(*ran[i]) for i in chosen)


def _source(cell: Cell, node: ast.stmt) -> str:
    decorators = [f"@{ast.unparse(each)}" for each in getattr(node, "decorator_list", [])]
    return "\n".join([*decorators, ast.get_source_segment(cell["code"], node) or ""])
