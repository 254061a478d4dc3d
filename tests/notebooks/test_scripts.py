"""The scripts that time a lesson and clean it for committing."""

import reading_time
import refresh
from nbformat import v4


def lesson(*texts):
    return v4.new_notebook(cells=[v4.new_markdown_cell(text) for text in texts])


def test_only_the_main_path_is_timed():
    notebook = lesson(
        "# Title\n\n**Time** about 5 minutes",
        "If $a < b$ then\n$$\nc = d\n$$",
        "<details><summary>Why</summary> so <details>deeper</details> $$e$$ </details>",
        "## Exercises\n\n### Exercise 1A (pen): prove it",
        "$$f$$",
        "## Going further\n\nmore",
        "## Recap\n\n- Done.",
    )
    assert reading_time.count(notebook) == (10, 1)
    assert reading_time.computed(notebook) == reading_time.stated(notebook) == 5


def test_the_time_is_a_students_and_is_rounded_up():
    assert reading_time.computed(lesson("word " * 200, "$$a$$ $$b$$")) == 10
    assert reading_time.computed(lesson("word " * 201, "$$a$$ $$b$$")) == 15


def test_questions_and_problems_are_timed_in_a_review_alone():
    work = [v4.new_markdown_cell(metadata={"tags": [tag]}) for tag in ("question", "practice")]
    review, other = lesson("# 5b. Review"), lesson("# 5. Iris")
    review.cells += work
    other.cells += work
    assert (reading_time.computed(review), reading_time.computed(other)) == (15, 5)


def test_a_folded_answer_begins_with_one_blank_line():
    printed = v4.new_output("stream", text="K = 3\n")
    answer = v4.new_code_cell("1", metadata={"tags": ["answer"]}, outputs=[printed])
    notebook = v4.new_notebook(cells=[answer])
    refresh.clean(notebook)
    refresh.clean(notebook)
    assert notebook.cells[0].outputs[0].text == " \nK = 3\n"


def test_an_answers_output_is_collapsed_and_no_other():
    answer = v4.new_code_cell("1", metadata={"tags": ["answer"]})
    other = v4.new_code_cell("2", metadata={"collapsed": True, "jupyter": {"outputs_hidden": True}})
    notebook = v4.new_notebook(cells=[answer, other])
    refresh.clean(notebook)
    assert notebook.cells[0].metadata.jupyter == {"outputs_hidden": True}
    assert notebook.cells[1].metadata == {}
