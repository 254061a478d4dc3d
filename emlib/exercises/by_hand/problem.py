"""`practice`: a problem as text, HTML or LaTeX, and as boxes to fill in."""

import re
from contextlib import suppress
from html import escape
from random import Random

import numpy as np

from ...data.checks import as_choice, as_count
from ...text.display import text_table
from ...text.language import N_
from ...views.blackboard import as_html, as_tex
from ...views.scene.payload import Json
from ...views.web.output import View
from .calculation import Box, Calculation, Unsuitable
from .topics import TOPICS

VARIANTS = 10  # that a view holds, so that it can set another with no Python
# Plain inline styles are all that is kept on GitHub, or in a notebook that is not trusted.
APART = "display:inline-block;margin:0.2em 1.6em 0.2em 0"
UNBROKEN = r'<span style="white-space:nowrap">\g<0></span>'
BLANK = '<span class="em-blank">__________</span>'


def practice(topic: str, seed: int = 0) -> "Problem":
    """A problem to work by hand. Each seed gives other numbers, and always the same ones.

    The topics are e_step, m_step, e_step_2d, covariance, log_likelihood, kmeans, bound, bic
    and bernoulli.
    """
    return Problem(as_choice(topic, N_("topic"), list(TOPICS)), as_count(seed, "seed", least=0))


class Problem(View):
    """Let a notebook show it, print it, or take its `latex()` or `html()`."""

    def __init__(self, topic: str, seed: int) -> None:
        self.topic, self.seed = topic, seed
        self.calculation = _suitable(topic, Random(seed))

    def text(self, solution: bool = False) -> str:
        c = self.calculation
        lines = [c.story, "", text_table(c.table), *c.facts]
        for number, stage in enumerate(c.stages, 1):
            boxes = [self._line(box, solution, "______") for box in stage.boxes.values()]
            lines += ["", f"{number}. {stage.does}"]
            lines += [f"   {line}" for line in (*stage.formulas, *boxes)]
        return "\n".join(lines)

    def html(self, solution: bool = False) -> str:
        """A fragment that needs no script and no style sheet."""

        def apart(lines: list[str], kind: str) -> str:
            lines = [re.sub(r"\([^()×]*\)", UNBROKEN, as_html(line)) for line in lines]
            spans = (f'<span style="{APART}">{line}</span> ' for line in lines)
            return f'<div class="{kind}">{"".join(spans).replace("□", BLANK)}</div>'

        c, rows, stages = self.calculation, "", ""
        for name, *values in c.table:
            cells = "".join(f"<td>{as_html(value)}</td>" for value in values)
            rows += f'<tr><th scope="row">{as_html(name)}</th>{cells}</tr>'
        for stage in c.stages:
            boxes = apart([self._line(b, solution, "□") for b in stage.boxes.values()], "em-boxes")
            stages += f"<li>{escape(stage.does)}{apart(stage.formulas, 'em-rules')}{boxes}</li>"
        return (
            f'<div class="em-problem"><p>{escape(c.story)}</p>'
            f'<div class="em-given"><table style="margin-left:0">{rows}</table>'
            f"{apart(c.facts, 'em-facts')}</div><ol>{stages}</ol></div>"
        )

    def latex(self, solution: bool = False) -> str:
        """The problem with a rule for each answer, or with its working. It needs amsmath."""
        c = self.calculation
        table = " \\\\\n".join(as_tex(" & ".join(row)) for row in c.table)
        lines = [c.story, "\\["]
        lines += [f"\\begin{{array}}{{c|{'c' * len(c.table[0][1:])}}}", table, "\\end{array}"]
        lines += [*(f"\\qquad {as_tex(fact)}" for fact in c.facts), "\\]", "\\begin{enumerate}"]
        for stage in c.stages:
            lines += [f"\\item {stage.does}", *(f"\\[{as_tex(f)}\\]" for f in stage.formulas)]
            boxes = [f"${as_tex(self._line(box, solution, '□'))}$" for box in stage.boxes.values()]
            if solution:
                lines += [f"\\par {box}" for box in boxes]
            else:
                lines += [
                    "\\par{\\raggedright",
                    *(f"\\mbox{{{box}}}\\qquad" for box in boxes),
                    "\\par}",
                ]
        return "\n".join([*lines, "\\end{enumerate}"])

    def json(self) -> Json:
        others = [Problem(self.topic, self.seed + i) for i in range(1, VARIANTS)]
        problems = [problem._variant() for problem in (self, *others)]
        return {"kind": "practice", "problems": problems, "hints": dict(self.calculation.hints)}

    def at_rest(self) -> Json:
        return {"text/html": self.html()}

    def __repr__(self) -> str:
        return self.text()

    def _line(self, box: Box, solution: bool, blank: str) -> str:
        return f"{box.label} = {self.calculation.working(box) if solution else blank}"

    def _variant(self) -> Json:
        boxes = [
            {"label": box.label, "value": box.value, "accepted": box.accepted, "slips": box.slips}
            for box in self.calculation.boxes
        ]
        return {"statement": self.html(), "solution": self.html(solution=True), "boxes": boxes}


def _suitable(topic: str, rng: Random) -> Calculation:
    while True:
        with suppress(Unsuitable), np.errstate(all="ignore"):  # a slip may divide by zero
            return TOPICS[topic](rng)
