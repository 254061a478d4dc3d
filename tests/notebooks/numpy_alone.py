"""Run a lesson's editable cells as the site does, with only the packages that a browser has.

python numpy_alone.py NOTEBOOK ...     prints the first failure in each, as JSON
"""

import json
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
SHIPPED = {"emlib", "latex2mathml", "numpy", "runner", *sys.stdlib_module_names}


class OnlyShipped:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] not in SHIPPED and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(f"A browser has no {name}.", name=name)


def read(path):
    from website import pages, plans

    page = pages.Page(path.stem, path, "en")
    return plans.plan(page), plans.solutions(page)


def failure(plan, solutions):
    """For a reader who writes nothing, or with `solutions` one who pastes each of them in."""
    from runner import handle

    before = []
    for cell in plan["cells"]:
        solved = bool(solutions and cell["check"])
        if solved:  # after the stub, since a solution may rewrite only some of its functions
            stub = cell["code"].replace(cell["check"], "")
            cell = {**cell, "code": f"{stub}\n{solutions[cell['id']]}"}
        if cell["editable"]:
            shown = []
            request = {"cell": cell, "setup": plan["setup"], "before": before, "checking": solved}
            status = json.loads(handle(json.dumps(request), shown.append))["status"]
            if status == "error" or (solved and status != "passed"):
                last = json.loads(shown[-1])
                return f"{cell['id']}: {last.get('text', last)}"
        before.append(cell)
    return ""


if __name__ == "__main__":
    sys.path[:0] = [str(SCRIPTS), str(SCRIPTS / "website" / "pyodide")]
    lessons = {path.name: read(path) for path in map(Path, sys.argv[1:])}
    sys.meta_path.insert(0, OnlyShipped())
    found = {
        name: failure(plan, {}) or failure(plan, solutions)
        for name, (plan, solutions) in lessons.items()
    }
    print(json.dumps(found))
