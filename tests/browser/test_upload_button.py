"""The upload button in JupyterLab."""

import re

import browsing


def test_a_refusal_stays_text_and_a_large_file_reaches_the_explorer(lab, page):
    lab.open(page, lab.write("import emlib\nemlib.upload()"))
    browsing.command(page, "notebook:run-all-cells")

    def choose(name, content):
        with page.expect_file_chooser() as chooser:
            page.get_by_text("Upload a table").click()
        chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})

    choose("<b>.csv", b"a,$z$ <u>\n1.5,2\n$x$ <i>y</i>,9\n7,3\n8,5")
    page.get_by_text("<b>.csv: Row 3, column 'a': '$x$ <i>y</i>' is not a number").wait_for()
    assert page.locator(".em-explorer").count() == 0
    assert page.get_by_label("$z$ <u>", exact=True).is_checked()
    page.get_by_label("a", exact=True).click()
    page.get_by_text("Dataset: 4 rows × 1 column ($z$ <u>)").wait_for()

    padded = b"".join(b"%.1f,%d%s\n" % (n / 7, n * n % 31, b" " * 40_000) for n in range(300))
    assert len(padded) > 10 * 2**20  # more than Jupyter takes in one message
    choose("large.csv", b"a,b\n" + padded)
    page.get_by_text("Dataset: 300 rows × 2 columns (a, b)").wait_for()
    page.wait_for_selector(".em-explorer .em-badge")


def test_the_controls_take_their_words_from_python(lab, page):
    lab.open(page, lab.write('import emlib\nemlib.set_language("ja")\nemlib.upload()'))
    browsing.command(page, "notebook:run-all-cells")
    with page.expect_file_chooser() as chooser:
        page.get_by_text("表を読み込む").click()
    content = "長さ,幅\n1.5,2\n,9\n7,3\n8,5\n".encode()
    chooser.value.set_files({"name": "花.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_label("除く", exact=True).click()
    page.get_by_text("欠損値のある 3 行目を除きました").wait_for()
    assert not re.search("[A-Za-z]", page.locator(".em-upload .em-choices").inner_text())


def test_without_its_kernel_the_button_says_to_run_all_cells(lab, page):
    name = lab.write("import emlib\nemlib.upload()")
    lab.open(page, name)
    browsing.command(page, "notebook:run-all-cells")
    button, notice = page.get_by_text("Upload a table"), page.get_by_text("button needs Python")
    button.wait_for()
    assert notice.count() == 0
    browsing.command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    notice.wait_for()
    assert button.count() == 0
    lab.open(page, name)
    notice.wait_for()
    assert "widget-view" not in (lab.folder / name).read_text()


def test_run_all_keeps_the_file_until_it_is_removed_and_a_shutdown_shows(lab, page):
    report = "print('holds', uploaded.data and uploaded.data.file)"
    lab.open(page, lab.write("import emlib\nuploaded = emlib.upload()\nuploaded", report))
    browsing.command(page, "notebook:run-all-cells")
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Upload a table").click()
    content = b"a,b\n1.5,2\n,9\n7,3\n8,5\n"
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_label("Drop", exact=True).click()
    page.get_by_text("Dropped row 3").wait_for()
    browsing.command(page, "notebook:run-all-cells")
    page.get_by_text("holds mine.csv").wait_for()
    page.get_by_text("Dropped row 3").wait_for()

    page.get_by_text("Remove the file").click()
    page.get_by_text("Choose a CSV").wait_for()
    browsing.command(page, "notebook:run-all-cells")
    page.get_by_text("holds None").wait_for()
    page.get_by_text("Upload a table").wait_for()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.get_by_text("button needs Python").wait_for()
    assert page.get_by_text("Upload a table").count() == 0
