"""Imports point one way, and the core needs NumPy alone."""

import ast
import shutil
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import emlib

PACKAGE = Path(emlib.__file__).parent
LAYERS = [  # a module may import from its own layer and from earlier ones
    "em numerics chains",
    "text data",
    "runs",
    "fitting",
    "gmm demo density kmeans bernoulli missing hmm map_em variational bayes",
    "fitting.selection fitting.estimator fitting.journey",
    "exercises views",
    "figures",
    "cli __main__",
]


def layer(module):
    """The layer of the longest name in LAYERS that `module` begins with."""
    found = [
        (len(name), i)
        for i, names in enumerate(LAYERS)
        for name in names.split()
        if f"{module}.".startswith(f"emlib.{name}.")
    ]
    assert found, f"{module} has no place in LAYERS"
    return max(found)[1]


def test_imports_point_one_way():
    imports = []
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                home = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                imports += [(".".join(parts), f"{home}.{alias.name}") for alias in node.names]
    assert len(imports) > 100
    assert [(user, used) for user, used in imports if layer(used) > layer(user)] == []


LIBRARY_ALONE = """
import sys

class OnlyNumPy:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] not in {"numpy", "emlib", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, OnlyNumPy())
import emlib

assert emlib.__file__.startswith(sys.argv[1])
data, start = emlib.iris_demo()
trace = emlib.run(data, start)
assert trace.status == "converged" and trace[2].bound < trace[2].objective
assert len(list(emlib.steps(data, start))) == len(trace)
for name in ("gmm", "kmeans", "missing", "hmm", "map_em", "variational"):
    assert "cluster 1" in repr(getattr(emlib, name).fit(data, 2, n_starts=2))
assert emlib.bernoulli.fit(emlib.load_digits(), 2, n_starts=1).status == "converged"
assert emlib.choose_k(emlib.load_airquality(), [1], model="missing").K == 1
"""


def test_the_library_needs_numpy_alone_and_none_of_the_rest(tmp_path):
    rest = shutil.ignore_patterns("views", "exercises", "figures", "table", "cli", "__pycache__")
    shutil.copytree(PACKAGE, tmp_path / "emlib", ignore=rest)
    subprocess.run([sys.executable, "-c", LIBRARY_ALONE, tmp_path], check=True, cwd=tmp_path)
