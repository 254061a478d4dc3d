"""The server for looking at a built site."""

import mimetypes
import runpy
import threading
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

SCRIPT = Path(__file__).parents[1] / "scripts" / "serve_site.py"


def test_a_script_is_sent_as_one_whatever_the_system_says(tmp_path, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")  # as some Windows registries do
    assert mimetypes.guess_type("site.js")[0] == "text/plain"
    (tmp_path / "site.js").write_text("")
    with runpy.run_path(str(SCRIPT))["server"](tmp_path, 0) as server:
        assert server.server_address[0] == "127.0.0.1"
        threading.Thread(target=server.handle_request).start()
        with closing(HTTPConnection(*server.server_address)) as connection:
            connection.request("GET", "/site.js?1")
            assert connection.getresponse().getheader("Content-Type").endswith("/javascript")
