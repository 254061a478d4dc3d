"""What a figure has drawn, found by its gid."""

from unittest.mock import patch


def page(make_flipbook, *arguments, at):
    """The figure that the flipbook of these arguments would draw for the value `at`."""
    with patch(f"{make_flipbook.__module__}.flipbook") as flipbook:
        make_flipbook(*arguments)
    draw = flipbook.call_args.args[0]
    return draw(at)


def lines(ax, gid):
    return [line for line in ax.lines if line.get_gid() == gid]


def drawn(ax, gid):
    """The points (n, 2) of the one line with this gid."""
    (line,) = lines(ax, gid)
    return line.get_xydata()
