"""A calculation with a column for each point, as text, HTML or LaTeX.

Its formulas are written once, in Unicode, such as "γₙ₀ (xₙ − μ₀)²". No user's text is in them.
"""

import re
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from ..text.display import LOWERED, RAISED, text_table

ORDINARY = {small: plain for plain, small in (*LOWERED.items(), *RAISED.items())}
CELL = "white-space:nowrap;padding:0.25em 0.6em"
TEX = {
    "γ": r"\gamma", "π": r"\pi", "μ": r"\mu", "Σ": r"\Sigma", "ℓ": r"\ell",
    "‖": r"\|", "−": "-", "×": r"{\times}", "∞": r"\infty", "≠": r"\ne", "…": r"\dots",
    "∑": r"\sum\nolimits", "ln": r"\ln", "min": r"\min\nolimits", "N(": r"\mathcal{N}(",
    "σ": r"\sigma", "ρ": r"\rho", "Δ": r"\Delta", "ℒ": r"\mathcal{L}",
    "exp": r"\exp", "arg": r"\arg", "KL": r"\mathrm{KL}", "BIC": r"\mathrm{BIC}",
    " | ": r" \mid ", "□": r"\rule{0pt}{4ex}\rule[-0.5ex]{4em}{0.4pt}",
}  # fmt: skip
MATRIX = re.compile(r"\[(\S+) (\S+); (\S+) (\S+)\]")  # [a b; c d]
MATRIX_HTML = (
    '<span style="display:inline-block;vertical-align:middle;text-align:center;padding:0 0.3em;'
    'border:solid;border-width:0 1px;border-radius:0.4em">'
    r'<span style="display:inline-block">\1<br>\3</span>&emsp;'
    r'<span style="display:inline-block">\2<br>\4</span></span>'
)


class Part(NamedTuple):
    """One stage of the calculation."""

    does: str  # a sentence that says what to do
    rows: list[list[str]]  # a formula, its value for each point, and their sum
    results: list[list[str]]  # lines of equations, such as one for each component


@dataclass(frozen=True, repr=False)
class Blackboard:
    """Print it, let a notebook show it, or take its `latex()`."""

    title: str
    head: list[list[str]]  # the points' numbers, and then their values
    parts: list[Part]

    @property
    def rows(self) -> list[list[str]]:
        return [*self.head, *(row for part in self.parts for row in part.rows)]

    @property
    def results(self) -> list[list[str]]:
        """Every line of results, filled out to one length."""
        lines = [line for part in self.parts for line in part.results]
        longest = max(map(len, lines))
        return [line + [""] * (longest - len(line)) for line in lines]

    def latex(self) -> str:
        """A displayed table of the numbers, with the results under it. It needs amsmath."""
        blocks = [self.head[:1], self.head[1:], *(part.rows for part in self.parts if part.rows)]
        # The strut keeps a power of ten off the rule above it.
        table = "\\hline\n\\rule{0pt}{2.6ex} ".join(map(_tex_lines, blocks))
        points = "r" * (len(self.head[0]) - 2)  # a right-aligned column for each
        results = self.results
        return (
            "\\[\\begin{gathered}\n"
            f"\\begin{{array}}{{l|{points}|r}}\n{table}\\end{{array}} \\\\[1ex]\n"
            f"\\begin{{array}}{{{'l' * len(results[0])}}}\n{_tex_lines(results)}\\end{{array}}\n"
            "\\end{gathered}\\]"
        )

    def __repr__(self) -> str:
        widest = max(len(row[0]) for row in self.rows)
        rows = [[formula.ljust(widest), *values] for formula, *values in self.rows]
        table = iter(text_table(rows, "  ").split("\n"))  # one table, so that the parts line up
        lines = [self.title, "", *(f"  {next(table)}" for _ in self.head)]
        for part in self.parts:
            lines += ["", part.does, *(f"  {next(table)}" for _ in part.rows)]
            lines += ["  " + ",   ".join(line) for line in part.results]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        def across(content: str, style: str) -> str:
            cell = f'<td colspan="{len(self.head[0])}" style="text-align:left;{style}">'
            return f"<tr>{cell}{content}</td></tr>"

        body = [_html_row(row, "td") for row in self.head[1:]]
        for part in self.parts:
            body.append(across(escape(part.does), "padding-top:1em;font-style:italic"))
            body += [_html_row(row, "td") for row in part.rows]
            for line in part.results:
                body.append(across("&emsp;&emsp;".join(map(as_html, line)), "font-weight:bold"))
        return (
            f'<div style="overflow-x:auto"><p>{escape(self.title)}</p><table style="margin-left:0">'
            f"<thead>{_html_row(self.head[0], 'th')}</thead><tbody>{''.join(body)}</tbody>"
            "</table></div>"
        )


def _scripts(formula: str, lowered: str, raised: str) -> str:
    """Put each run of subscripts, and each of superscripts, into its template."""
    formula = re.sub("[₀-₉ₙₖᵢⱼ]+", lambda run: lowered % run[0].translate(ORDINARY), formula)
    return re.sub("[⁰¹²³⁴-⁹⁻ᵀ]+", lambda run: raised % run[0].translate(ORDINARY), formula)


def as_html(formula: str) -> str:
    return MATRIX.sub(MATRIX_HTML, _scripts(escape(formula), "<sub>%s</sub>", "<sup>%s</sup>"))


def _html_row(row: list[str], tag: str) -> str:
    sides = ["left", *["right"] * (len(row) - 1)]
    cells = (
        f'<{tag} style="text-align:{side};{CELL}">{as_html(cell)}</{tag}>'
        for side, cell in zip(sides, row, strict=True)
    )
    return f"<tr>{''.join(cells)}</tr>"


def _tex_lines(rows: list[list[str]]) -> str:
    return as_tex("".join(" & ".join(row) + " \\\\\n" for row in rows))


def as_tex(formula: str) -> str:
    text = MATRIX.sub(r"\\begin{pmatrix} \1 & \2 \\\\ \3 & \4 \\end{pmatrix}", formula)
    text = re.sub(r"√\((.*?)\)", r"\\sqrt{\1}", text)
    text = re.sub("|".join(map(re.escape, TEX)), lambda symbol: TEX[symbol[0]], text)
    return _scripts(text, "_{%s}", "^{%s}")
