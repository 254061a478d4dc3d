"""Put a command into one language, with the words that argparse adds to ours."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from ..text.language import N_, _, language, set_language

# What argparse may say about our arguments, for translators.
ARGPARSE = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("the following arguments are required: %s"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("expected one argument"),
    N_("expected at least one argument"),
    N_("ignored explicit argument %r"),
)


@contextmanager
def in_language(lang: str) -> Iterator[None]:
    """Use `lang` in this block. argparse follows the system's locale, so its `_` is swapped."""
    before, theirs = language(), vars(argparse)["_"]
    set_language(lang)
    vars(argparse)["_"] = _
    try:
        yield
    finally:
        vars(argparse)["_"] = theirs
        set_language(before)
