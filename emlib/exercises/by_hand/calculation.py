"""A calculation with a box for each number: what belongs there, and what a slip would put there."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...numerics import Array
from ...text.display import LOWERED, signed
from ..exercise import Pick, Slips, rightly

PEOPLE = 500  # who are imagined working the problem, each rounding in their own way
EARLIER = re.compile(r"box\[(\d+)\]")  # stands for an earlier box's number, in a line of working
PYTHON = str.maketrans({"×": "*", "−": "-", "²": "**2", "√": "sqrt", "π": "*pi"})


class Unsuitable(Exception):
    """These numbers would make a poor problem, so others are drawn."""


def require(condition: Any) -> None:
    if not np.all(condition):
        raise Unsuitable


def written(value: Any) -> str:
    """A number, a vector as (1, 2), or a matrix as [1 0; 0 1]."""
    if np.ndim(value) == 2:
        return "[" + "; ".join(" ".join(map(written, row)) for row in value) + "]"
    if np.ndim(value) == 1:
        return "(" + ", ".join(map(written, value)) + ")"
    return signed(round(float(value), 4 if abs(value) < 1 else 3), 8)


def _operand(value: Any) -> str:
    if isinstance(value, str):
        return value
    return f"({written(value)})" if value < 0 else written(value)


def fill(template: str, *values: Any) -> Any:
    """The template with numbers or earlier boxes put in, for each entry of the broadcast arrays."""
    return np.vectorize(lambda *each: template.format(*map(_operand, each)), [object])(*values)


def joined(terms: Any, sign: str = " + ") -> Any:
    """The sum, say, of `terms` along their first axis."""
    return fill(sign.join(["{}"] * len(terms)), *terms)


@dataclass
class Box:
    label: str
    working: str  # arithmetic on the given numbers and on earlier boxes
    value: float
    carried: Array  # what each of the PEOPLE writes
    slips: list[tuple[str, float]] = field(default_factory=list)

    @property
    def accepted(self) -> tuple[float, float]:
        """All that rounding can lead to, and about one unit more in the second decimal place."""
        size = abs(self.value)
        margin = min(max(size / 20, 0.005), 0.01) + size / 1000
        low, high = min(self.value, self.carried.min()), max(self.value, self.carried.max())
        return float(low - margin), float(high + margin)


class Stage(NamedTuple):
    does: str  # a sentence that says what to do
    formulas: list[str]
    boxes: dict[tuple[int, ...], Box]  # by their place in the answer
    answer: Callable[[Pick], Any]


class Calculation:
    """A story, the given numbers, and the stages that `ask` adds."""

    def __init__(self, story: str, table: Mapping[str, Any], facts: Mapping[str, Any]) -> None:
        self.story = story
        self.table = [[name, *map(written, values)] for name, values in table.items()]
        self.facts = [f"{name} = {written(value)}" for name, value in facts.items()]
        self.stages: list[Stage] = []
        self.boxes: list[Box] = []
        self.hints: Mapping[str, str] = {}
        self._rng = np.random.default_rng(0)

    def ask(
        self, does: str, formula: str, over: str, working: Any, answer: Callable[[Pick], Any]
    ) -> Any:
        """Add a box for each entry of `answer(pick)` that has working. Returns them, for `fill`.

        A box's label is the formula's left side, with a number for each subscript in `over`.
        """
        values, boxes = np.asarray(answer(rightly)), {}
        marks = np.full(values.shape, "", object)
        for place, line in np.ndenumerate(working):
            if not line:
                continue
            numbers = "".join(str(i + 1) for i in place).translate(LOWERED)
            label = formula.partition(" = ")[0].translate(str.maketrans(over, numbers))
            box = Box(label, str(line), float(values[place]), self._carry(line))
            require(np.ptp(box.carried) < 0.05 + abs(box.value) / 50)  # rounding must matter little
            boxes[place], marks[place] = box, f"box[{len(self.boxes)}]"
            self.boxes.append(box)
        formulas = formula.split("\n") if " = " in formula else []
        self.stages.append(Stage(does, formulas, boxes, answer))
        return marks

    def recognise(self, hints: Mapping[str, str]) -> None:
        """Note where each of these slips leads. It must show in the first stage that it changes."""
        self.hints, seen = hints, set[str]()
        for stage in self.stages:
            earlier = set(seen)
            for (name,), answer in Slips(stage.answer, defaultdict(str), pairs=False).variants(()):
                if name not in hints:
                    continue
                wrong, changed, shows = np.asarray(answer()), False, False
                for place, box in stage.boxes.items():
                    (low, high), value = box.accepted, float(wrong[place])
                    changed |= abs(value - box.value) > 1e-9
                    if np.isfinite(value) and not low - 0.005 <= value <= high + 0.005:
                        box.slips.append((name, value))
                        seen.add(name)
                        shows = True
                require(shows or not changed or name in earlier)
        require(seen == set(hints))

    def working(self, box: Box) -> str:
        """Such as "0.3 × 0.242 = 0.0726"."""
        line = EARLIER.sub(lambda mark: _operand(self.boxes[int(mark[1])].value), box.working)
        return f"{line} = {written(box.value)}"

    def _carry(self, working: str) -> Array:
        """Work a line as people do, who keep two or three decimals of each number on the way."""

        def rounded(x: Any) -> Array:
            scale = self._rng.choice([100, 1000], PEOPLE)
            nudge = self._rng.choice([-1e-9, 1e-9], PEOPLE)  # a half may go either way
            return np.round(x * scale + nudge) / scale

        calculator = {
            "box": [box.carried for box in self.boxes],
            "pi": np.pi,
            "exp": lambda x: rounded(np.exp(x)),
            "ln": lambda x: rounded(np.log(x)),
            "sqrt": lambda x: rounded(np.sqrt(x)),
            "argmin": lambda *scores: np.argmin(scores, axis=0) + 1,
        }
        return rounded(eval(working.translate(PYTHON), calculator))  # only topics.py writes these
