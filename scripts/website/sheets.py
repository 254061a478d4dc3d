"""The form for problem sheets. browser/sheets.js fills them from the lessons' pages."""

from html import escape

from .pages import words
from .plans import Json


def page(language: str, parts: dict[str, list[Json]]) -> str:
    """Markdown. `parts` holds the front page's cards, under the name of each part of the course."""
    say = {key: escape(text) for key, text in words(language).items()}
    groups = "".join(
        f"<fieldset><legend>{escape(part)}</legend>{''.join(map(_box, cards))}</fieldset>"
        for part, cards in parts.items()
    )
    return f"""# {say["sheetsTitle"]}

{say["sheetsLead"]}

<form class="sheets" autocomplete="off"><div class="parts">{groups}</div>
<label><input type="checkbox" name="questions"> {say["sheetsQuestions"]}</label>
<p><button type="button" name="sheet" class="primary">{say["sheetsPrint"]}</button>
<button type="button" name="key">{say["sheetsPrintKey"]}</button>
<button type="button" name="fresh">{say["sheetsFresh"]}</button></p></form>
"""


def _box(card: Json) -> str:
    title = f"{card['number']}. {card['title']}" if card["number"] else card["title"]
    box = f'<input type="checkbox" name="lessons" value="{card["name"]}">'
    return f"<label>{box} {escape(title)}</label>"
