"""The Japanese lessons are in step with the English ones."""

import nbformat
import pytest
import twins
from nbformat import v4

LESSONS = sorted(twins.NOTEBOOKS.glob("*.ipynb"))


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_and_its_twin_agree_and_link_to_each_other(path):
    assert twins.out_of_step(path) == []
    assert f"](ja/{path.name})" in path.read_text("utf-8")
    assert f"](../{path.name})" in twins.twin_of(path).read_text("utf-8")


def test_there_is_no_twin_without_a_lesson():
    assert sorted((twins.NOTEBOOKS / "ja").glob("*.ipynb")) == list(map(twins.twin_of, LESSONS))


ENGLISH = {
    "text": "So\n$$\na^{\\text{new}} &= b && \\text{divide by } N\n$$\n```python\nx = 1\n```",
    "setup": "import emlib",
    "code": """\
def f(X):
    \"""The new means.\"""
run = emlib.run(emlib.load_iris("petal_width"), covariance=["tied"])
ax.set(xlabel="iteration")
print("the same:", run.status == "converged", p["sd"])
print(f"{name:>9} has ℓ = {ell:8.2f} after {n} iterations")
# emlib.check("means", f)  # when you are ready""",
    "plain": "y = 2",
}
JAPANESE = {
    "text": "よって\n$$\na^{\\text{new}} &= b && N \\text{ で割る}\n$$\n```python\nx = 1\n```",
    "setup": 'import emlib\nemlib.set_language("ja")',
    "code": """\
def f(X):
    \"""新しい平均\"""
run = emlib.run(emlib.load_iris("petal_width"), covariance=["tied"])
ax.set(xlabel="反復")
print("一致：", run.status == "converged", p["sd"])
print(f"{n} 回の反復で ℓ = {ell:.2f}  {name:　<4}")
# emlib.check("means", f)  # 準備ができたら""",
    "plain": "y = 2",
}


def lesson(sources, printed):
    make = {"text": v4.new_markdown_cell}
    cells = [make.get(id, v4.new_code_cell)(source, id=id) for id, source in sources.items()]
    cells[2].outputs = [v4.new_output("stream", text=printed)]
    return v4.new_notebook(cells=cells)


@pytest.fixture
def pair():
    english = lesson(ENGLISH, "True, one has ℓ = -3.25 after 7 iterations")
    twin = lesson(JAPANESE, "True、7 回の反復で ℓ = -3.25  1 つ目")
    twin = twins.merge(english, twin, ENGLISH)
    assert twins.differences(english, twin) == []
    return english, twin


def cell(notebook, id):
    return next(cell for cell in notebook.cells if cell.id == id)


@pytest.mark.parametrize(
    ("id", "old", "new", "fault"),
    [
        ("text", "= b", "= c", "an equation differs"),
        ("text", "&& N", "&& K", "an equation differs"),
        ("text", "{new}", "{old}", "an equation differs"),
        ("text", "x = 1", "x = 2", "the code differs"),
        ("text", "x = 1", "x = 1.0", "the code differs"),
        ("setup", 'emlib.set_language("ja")', "", "the language is not set"),
        ("plain", "y = 2", "y = (2", "the code differs"),
        ("plain", "y = 2", "y = 2\ny = 3", "the code differs"),
        ("code", "==", "!=", "the code differs"),
        ("code", "{ell:.2f}", "{ell:.1f}", "the code differs"),
        ("code", "{ell:.2f}", "{-ell:.2f}", "the code differs"),
        ("code", "{n} 回", "数回", "the code differs"),
        ("code", "converged", "収束", "the code differs"),
        ("code", "petal_width", "花弁の幅", "the code differs"),
        ("code", "tied", "共有", "the code differs"),
        ("code", "sd", "標準偏差", "the code differs"),
        ("code", '"means"', '"平均"', "the code differs"),
        ("code", "一致：", "other", "the code differs"),
        ("code", "一致：", "the same:", "the code has English left in it"),
        ("code", "新しい平均", "The new means.", "the code has English left in it"),
        ("code", "準備ができたら", "when you are ready", "the code has English left in it"),
    ],
)
def test_a_wrong_translation_is_noticed(pair, id, old, new, fault):
    changed = cell(pair[1], id)
    changed.source = changed.source.replace(old, new)
    assert twins.differences(*pair) == [f"{id}: {fault}"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("3.25", "3.26"), ("-3", "3"), ("7", "8"), ("True", "False"), ("1 つ目", "0.5")],
)
def test_another_result_is_noticed(pair, old, new):
    [output] = cell(pair[1], "code").outputs
    output.text = output.text.replace(old, new)
    assert twins.differences(*pair) == ["code: the results differ"]


def test_a_missing_picture_is_noticed(pair):
    cell(pair[0], "plain").outputs = [v4.new_output("display_data", {"image/png": ""})]
    assert twins.differences(*pair) == ["plain: the results differ"]


@pytest.mark.parametrize(("id", "old"), [("text", "So"), ("code", "The new")])
def test_new_english_words_stay_out_of_step_until_they_are_translated(pair, id, old):
    english, twin = pair
    cell(english, id).source = ENGLISH[id].replace(old, "Other")
    merged = twins.merge(english, twin, [])
    assert cell(merged, id).source == JAPANESE[id]
    assert twins.differences(english, merged) == [f"{id}: the English has changed"]
    assert twins.differences(english, twins.merge(english, twin, [id])) == []


def test_order_tags_and_wordless_code_follow_the_english(pair):
    english, twin = pair
    cell(english, "plain").update(source="y = 3", metadata={"tags": ["live"]})
    english.cells.reverse()
    assert twins.differences(english, twin) == ["the cells, their order or their tags differ"]
    assert twins.differences(english, twins.merge(english, twin, [])) == []


@pytest.mark.parametrize("id", ["text", "code"])
def test_a_translation_is_never_dropped(pair, id):
    english, twin = pair
    english.cells.remove(cell(english, id))
    with pytest.raises(ValueError, match=f"no cell .'{id}'"):
        twins.merge(english, twin, [])


def test_the_command_records_only_the_cells_that_it_is_given(pair, tmp_path, monkeypatch):
    monkeypatch.setattr(twins, "NOTEBOOKS", tmp_path)
    english, twin = pair
    cell(english, "text").source += " And one more sentence."
    (tmp_path / "ja").mkdir()
    nbformat.write(english, tmp_path / "a.ipynb")
    nbformat.write(twin, tmp_path / "ja" / "a.ipynb")
    assert twins.main(["a.ipynb"]) == ["a.ipynb: text: the English has changed"]
    with pytest.raises(ValueError, match=r"no cell .'txet'"):
        twins.main(["a.ipynb", "txet"])
    assert twins.main(["a.ipynb", "text"]) == []
