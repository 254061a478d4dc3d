"""Every word that the browser's views add to a scene. The JavaScript fills in the braces."""

from ...text.language import _, language


def words() -> dict[str, str]:
    """The table that travels with each view."""
    return {
        "language": language(),
        # Buttons
        "first": _("To the start (Home)"),
        "back": _("Step back (←)"),
        "play": _("Play (space)"),
        "pause": _("Pause (space)"),
        "forward": _("Step forward (→)"),
        "last": _("To the end (End)"),
        "slider": _("Step"),
        "details": _("Numbers and equations"),
        "full": _("Full screen (F)"),
        "dismiss": _("Dismiss"),
        "labels": _("true labels"),
        "runKey": _("Key {key}"),
        # The player
        "pageTitle": _("EM, step by step"),
        "noScript": _("This page needs JavaScript to play the run."),
        "player": _("{name}, step by step"),
        "start": _("Start"),
        "E": _("E step"),
        "M": _("M step"),
        "iteration": _("iteration {iteration}"),
        "outcome": _("{message} Final {objective} {value}."),
        "density": _("density"),
        "iterations": _("iteration (square-root scale)"),
        "startsAt": _("↓ starts at {value}"),
        "startsAbove": _("↑ starts at {value}"),
        "time": _("step n"),
        "from": _("A: from"),
        "to": _("to {k}"),
        "expectedAt": _("expected at ({place})"),
        "bound": _("bound"),
        "held": _("γ held"),
        "noBound": _("no E step yet"),
        "boundSet": _("E sets the bound"),
        "boundRise": _("{phase}: bound {change}"),
        "row": _("row {row}"),
        "fileRow": _("file row {row}"),
        "place": _("at ({place})"),
        "workedIn": _("in the E step of iteration {iteration}"),
        "sum": _("sum"),
        # The explorer
        "model": _("model"),
        "shuffle": _("Random start"),
        "undo": _("Undo"),
        "reset": _("Reset"),
        "sandbox": _("sandbox"),
        "added": _("added"),
        "sandboxHint": _(
            "Click to add a point, or on a point to remove it. Press play to watch the run."
        ),
        "planeHint": _(
            "Drag a mean to move it, or a square to reshape its ellipse. Each line is the "
            "path that a mean will take."
        ),
        "planeCentresHint": _(
            "Drag a mean to move it. Each line is the path that a mean will take."
        ),
        "lineHint": _("Drag a mean to move it, or a square to widen its curve."),
        "lineCentresHint": _("Drag a mean to move it."),
        "meanHandle": _("Component {k}, mean. Move with the arrow keys."),
        "axisHandle": _("Component {k}, axis {axis}. Move with the arrow keys."),
        # The stepper
        "likelihood": _("log-likelihood ℓ"),
        "lowerBound": _("bound ℒ"),
        "gap": _("KL gap"),
        "restart": _("click the curve to restart"),
        "startSlider": _("Start of {symbol}"),
        # A problem to work by hand
        "check": _("Check"),
        "showWorking": _("Show the working"),
        "another": _("Another problem"),
        "variant": _("Problem {n} of {all}"),
        "howToType": _("Type a fraction, or two or three decimals, and press Enter."),
        "unreadable": _("{label} is not a number that can be read. Type it as 0.25 or 1/4."),
        "firstWrong": _("The first wrong number is {label}. Try it again, or look at the working."),
        "slipped": _("The first wrong number is {label}. It matches a common slip."),
        "soFar": _("Right so far. The next box is {label}."),
        "solved": _("Every number is right. Well done!"),
        "solvedWithHelp": _("Every number is right. Now try another, without the working."),
        # Talking to Python
        "waiting": _("Waiting for Python…"),
        "refused": _("Nothing was changed. {problem}"),
        "offline": _(
            "This still plays, but changing the start needs Python. Choose Run ▸ Run All Cells."
        ),
    }
