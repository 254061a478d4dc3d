"""licences.txt has the text of each licence, and not only its name."""

import re

import pytest


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Python", "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2"),
        ("Pyodide", "Mozilla Public License Version 2.0"),
        ("NumPy", "NumPy Developers"),
        ("latex2mathml", "Permission is hereby granted"),
        ("MathJax fonts", "GUST Font License"),
        ("Handwritten digits", "CC BY 4.0"),
        ("@codemirror/view", "Permission is hereby granted"),
    ],
)
def test_a_licence_is_in_its_section(folder, name, words):
    text = (folder / "assets" / "licences.txt").read_text("utf-8-sig")
    section = re.search(rf"^==== {name}[ \d.]* ====$(.*?)(^==== |\Z)", text, re.M | re.S)
    assert words in section[1]
