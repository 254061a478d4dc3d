"""The EM algorithm, one half-step at a time. Start reading at em.py, then gmm.py.

The public names are listed in __init__.pyi. Each is imported when it is first used, so the
algorithm runs with NumPy alone.
"""

import re
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

_LIST = Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
_HOMES = {name: home for home, name in re.findall(r"from (\S+) import (\w+)", _LIST)}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES or _HOMES[name] == ".":
        raise AttributeError(name)  # Python then asks _Package, which looks for a module
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__


class _Package(ModuleType):
    """A package that imports its modules when they are first named: `emlib.views.flipbook`."""

    def __getattr__(self, name: str) -> ModuleType:
        if name.startswith("_") or not find_spec(f"{self.__name__}.{name}"):
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return import_module(f"{self.__name__}.{name}")

    def __setattr__(self, name: str, value: Any) -> None:
        # Python sets each subpackage on its parent as it imports it. It becomes a _Package too.
        if isinstance(value, ModuleType) and value.__package__ == f"{self.__name__}.{name}":
            value.__class__ = _Package
        super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
