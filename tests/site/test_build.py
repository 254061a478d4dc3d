"""The build's care for the folder that it is given, and its links."""

import sys

import build_site
import pytest
from website import pages
from website.files import ROOT, read


def test_a_folder_with_other_files_is_refused(tmp_path, monkeypatch, capsys):
    (tmp_path / "index.html").write_text("mine")
    monkeypatch.setattr(sys, "argv", ["build_site.py", str(tmp_path)])
    with pytest.raises(SystemExit):
        build_site.main()
    assert "holds other files" in capsys.readouterr().err
    assert read(tmp_path) == {"index.html": b"mine"}


def test_a_new_build_removes_only_the_last_ones_files(tmp_path):
    build_site.replace(tmp_path, {"index.html": b"1", "old/gone.html": b""})
    (tmp_path / "CNAME").write_text("mine")
    build_site.replace(tmp_path, {"index.html": b"2"})
    assert read(tmp_path) == {".site-files": b"index.html", "CNAME": b"mine", "index.html": b"2"}


@pytest.mark.parametrize(
    ("source", "language", "link", "expected"),
    [
        ("notebooks/ja/01_a.ipynb", "ja", "02_b.ipynb#なぜ-λ-=-N-か", "02_b.html#なぜ-λ--n-か"),
        ("notebooks/ja/01_a.ipynb", "ja", "../01_a.ipynb", "../01_a.html"),
        ("docs/api.md", "ja", "views.md", "views.html"),
        ("docs/api.md", "ja", "../notebooks/02_b.ipynb#Why?", "../../02_b.html#why"),
        ("docs/a.ja.md", "ja", "../scripts/website/sheets.py?set=2", "../sheets.html?set=2"),
        ("README.md", "en", "emlib/em.py", "../source/emlib/em.py.html"),
        ("README.md", "en", "https://example.org/a.md", "https://example.org/a.md"),
    ],
)
def test_links_keep_to_the_readers_language(source, language, link, expected):
    page = pages.Page(pages.locate(ROOT / source)[0], ROOT / source, language)
    assert pages.relink(f"[a]({link}) $E[a](b)$", page, set()) == f"[a]({expected}) $E[a](b)$"


def test_text_for_jupyter_is_left_out_and_text_for_the_site_is_put_in():
    text = 'Now <span class="jupyter">run\nthe **cell**</span><!-- site: press Check -->.<!-- a -->'
    assert pages.site_text(text) == "Now press Check.<!-- a -->"
