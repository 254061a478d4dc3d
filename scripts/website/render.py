"""Sphinx, with myst-nb and the Furo theme: its settings, and our small extension."""

import json
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from .edition import Edition
from .files import HERE, Files, cached, digest, read, write
from .pages import FOLDERS, slug, words

FONTS = {
    "font-stack": "system-ui, -apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', 'Noto Sans', "
    "'Hiragino Sans', 'Noto Sans JP', 'Noto Sans CJK JP', 'Yu Gothic UI', sans-serif",
    "font-stack--monospace": "ui-monospace, 'SF Mono', Menlo, Consolas, 'Liberation Mono', "
    "monospace",
}
# Furo's colours: (light, dark).
COLOURS = {
    "brand-primary": ("#5b3cc4", "#b7a4f7"),
    "brand-content": ("#5b3cc4", "#b7a4f7"),
    "brand-visited": ("#5b3cc4", "#b7a4f7"),
    "sidebar-link-text--top-level": ("#4b515c", "#b4b9c2"),
    "foreground-primary": ("#1d2127", "#e3e5e9"),
    "foreground-secondary": ("#4b515c", "#b4b9c2"),
    "foreground-muted": ("#5d636e", "#a0a6b0"),
    "background-primary": ("#ffffff", "#14161a"),
    "background-secondary": ("#f7f7fa", "#1b1e24"),
    "background-border": ("#e2e3e9", "#32363f"),
    "highlight-on-target": ("#f3efff", "#272140"),
}


def settings(language: str) -> dict[str, Any]:
    light, dark = ({f"color-{name}": pair[i] for name, pair in COLOURS.items()} for i in (0, 1))
    return {
        "project": words(language)["title"],
        "html_title": words(language)["title"],
        "language": language,
        "extensions": ["myst_nb", __name__],
        "nb_execution_mode": "off",
        "myst_enable_extensions": ["dollarmath"],
        "myst_all_links_external": True,  # pages.relink has resolved them
        "myst_dmath_double_inline": True,
        "myst_dmath_allow_labels": False,
        "suppress_warnings": ["myst.header"],
        "highlight_language": "text",
        "smartquotes_action": "q",
        "html_theme": "furo",
        "html_theme_options": {
            "light_css_variables": light | FONTS,
            "dark_css_variables": dark,
            "top_of_page_buttons": [],
            "enable_search_shortcuts": False,  # it would take every "/" typed in an editor
        },
        "templates_path": [str(HERE / "templates")],
        "html_math_renderer": "later",
        "html_permalinks_icon": "#",
        "html_copy_source": False,
        "html_use_index": False,
        "html_additional_pages": {"search": "search.html"},
        "html_show_copyright": False,
    }


def _maths(translator: Any, node: nodes.Element) -> None:
    """Left as TeX, for finish.py to typeset all at once."""
    tag = "div" if isinstance(node, nodes.math_block) else "span"
    translator.body.append(f'<{tag} class="tex">{escape(node.astext().strip())}</{tag}>')
    raise nodes.SkipNode


def _name_sections(_: Sphinx, tree: nodes.document) -> None:
    """Docutils would call every Japanese heading id1, id2 and so on."""
    taken: list[str] = []
    for section in tree.findall(nodes.section):
        name = slug(section[0].astext())
        section["ids"] = [f"{name}-{taken.count(name)}" if name in taken else name]
        taken.append(name)


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("later", (_maths, None), (_maths, None))
    app.connect("doctree-read", _name_sections, priority=100)


def render(edition: Edition) -> Files:
    """One language's pages, by their paths in the site."""
    language, say = edition.language, words(edition.language)

    def add_context(_: Sphinx, name: str, __: str, context: dict[str, Any], ___: Any) -> str | None:
        root = "../" * (FOLDERS[language] + name).count("/")
        own = {"translated": True, **edition.context.get(name, {})}
        cards = [card for part in edition.context["index"]["parts"].values() for card in part]
        data = {"words": say, "plan": own.get("plan")}
        data["exercises"] = {card["name"]: card["exercises"] for card in cards}
        other = next(each for each in FOLDERS if each != language)
        context.update(own, say=say, root=root, data=data, other=other, cards=cards)
        context["twin"] = f"{root}{FOLDERS[other]}{name}.html"
        context["other_name"] = words(other)["language"]
        return "front.html" if name == "index" else None

    # Any change but to a page's own text starts afresh, since every page shows the navigation.
    titles = json.dumps([edition.context, say, sorted(edition.sources)])
    key = digest(titles, read(HERE / "templates"), (HERE / "render.py").read_bytes())
    folder = cached(f"sphinx-{language}", key, lambda _: None)
    source, html = folder / "source", folder / "html"
    write(source, edition.sources)
    with patch_docutils(), docutils_namespace():
        app = Sphinx(source, None, html, folder / "trees", "html", settings(language), status=None)
        app.builder.search = False  # search.py makes the index
        app.connect("html-page-context", add_context)
        app.build()
    unwanted = (".buildinfo", "objects.inv", ".map", "searchtools.js")
    files = read(html)
    return {FOLDERS[language] + name: files[name] for name in files if not name.endswith(unwanted)}
