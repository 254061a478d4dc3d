"""Serve a built site to this computer alone. It needs nothing but Python.

python scripts/serve_site.py FOLDER [--port N]
"""

import argparse
import mimetypes
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    # Python's own table of types. `python -m http.server` prefers the system's, and some Windows
    # registries say that .js is plain text, which a browser will not run as a module.
    extensions_map = mimetypes.MimeTypes().types_map[True]


def server(folder: Path, port: int) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=str(folder)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve a built site to this computer alone.")
    parser.add_argument("folder", type=Path, help="what scripts/build_site.py wrote")
    parser.add_argument("--port", type=int, default=8000, help="8000 by default")
    options = parser.parse_args()
    if not (options.folder / "index.html").is_file():
        parser.error(f"{options.folder} holds no site. Build it with scripts/build_site.py.")
    try:
        listening = server(options.folder, options.port)
    except (OSError, OverflowError) as error:
        parser.error(f"Port {options.port} cannot be used ({error}). Give another with --port.")
    print(f"Open http://127.0.0.1:{listening.server_port}/ and press Ctrl+C to stop.", flush=True)
    with listening, suppress(KeyboardInterrupt):
        listening.serve_forever()


if __name__ == "__main__":
    main()
