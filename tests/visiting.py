"""The built site on a plain static server, under a sub-path, and a visitor's ways with it."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
from playwright.sync_api import expect
from website.files import ROOT

SUB_PATH = "/some/where/"
DESKTOP, PHONE = {"width": 1366, "height": 768}, {"width": 375, "height": 667}


class Handler(SimpleHTTPRequestHandler):
    """No compression and no special headers. The server counts the bytes that it sends."""

    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path[len(SUB_PATH) - 1 :] if inside else "/no/such/file")

    def copyfile(self, source, outputfile):
        content = source.read()
        self.server.sent.append((self.path, len(content)))
        outputfile.write(content)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        """A page that is closed drops its connections."""


@contextmanager
def serve(folder):
    with Server(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        server.sent, server.url = [], f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def progress(lesson, done):
    """What the menu says of a lesson with this many of its questions and exercises solved."""
    cells = nbformat.read(ROOT / "notebooks" / f"{lesson}.ipynb", as_version=4).cells
    replies = sum(
        cell.id.startswith("question-") or "emlib.practice(" in cell.source for cell in cells
    )
    checks = sum(cell.cell_type == "code" and "emlib.check(" in cell.source for cell in cells)
    return f"{done}/{replies + checks}"


def cell(page, name):
    found = page.locator(f"#cell-{name}")
    found.scroll_into_view_if_needed()
    return found


def write(exercise, code):
    """Replaces the editor's text, as a paste would."""
    exercise.locator(".cm-content").click()
    exercise.page.keyboard.press("ControlOrMeta+a")
    exercise.page.keyboard.insert_text(code)


def press(exercise, name="Check"):
    """Presses a cell's button, and returns its results once Python has finished."""
    exercise.get_by_role("button", name=name, exact=True).click()
    expect(exercise).to_have_attribute("aria-busy", "false")
    return exercise.locator(".results")


def view(page, kind):
    found = page.locator(f'.view[data-kind="{kind}"]:visible').first
    found.scroll_into_view_if_needed()
    found.locator(".em-view").scroll_into_view_if_needed()
    return found
