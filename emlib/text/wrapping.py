"""Break English or Japanese text into lines."""

import re
from collections.abc import Callable

from .display import text_width

# A piece of text that stays on one line, with the spaces before it.
PIECE = re.compile(
    r"""
    [ ]* [（「]*                                # a line never ends with an opening mark
    (?: (?: `.*?` | \(.{,16}?\)                # code, a short bracket such as (N, K),
          | [^ 、-鿿！-｠] )+                    # or a word
      | [^ ] )                                 # or else one Japanese character
    [、。，．：？！）」・ー々っゃゅょァィゥェォッャュョ]*  # and never begins with one of these
    """,
    re.VERBOSE,
)


def wrap(text: str, width: float, measure: Callable[[str], float] = text_width) -> list[str]:
    """`text` as lines that are at most `width` wide. A piece too wide for any line is cut."""
    lines, used = [""], 0.0
    for piece in PIECE.findall(text.replace("\n", " ")):
        parts = list(piece) if measure(piece.lstrip()) > width else [piece]
        for part in parts:
            if used and used + measure(part) > width:
                lines.append("")
                used, part = 0, part.lstrip()
            lines[-1] += part
            used += measure(part)
    return lines
