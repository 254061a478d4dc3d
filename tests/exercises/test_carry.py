"""An answer in a later lesson has names of its own, and returns what the stand-in would."""

import numpy as np
import pytest

from emlib.exercises.carry import carried

SCOPE = {"__name__": "__main__", "np": np}


def test_a_squeezed_list_becomes_a_whole_array_and_helpers_stay_inside():
    code = "Nk = lambda g: g.sum(0)[:, None]\nf = lambda X, g: (g.T @ X / Nk(g)).squeeze().tolist()"
    scope = dict(SCOPE)
    update_mu = carried("update_mu", "f", scope, code)
    assert update_mu(np.array([[1.0], [3]]), g=np.eye(2)).tolist() == [[1], [3]]
    assert scope == SCOPE


def test_it_takes_the_stand_ins_names_for_its_arguments_in_any_order():
    update_mu = carried("update_mu", "f", SCOPE, "f = lambda x, g: g.T @ x / g.sum(0)[:, None]")
    X, gamma = np.array([[1.0], [3]]), np.ones((2, 1))
    assert update_mu(X, gamma=gamma).tolist() == update_mu(gamma=gamma, X=X).tolist() == [[2]]


@pytest.mark.parametrize("code", ["f = lambda gamma: gamma.sum(0)", "f = (", "g = 1", "1 / 0"])
def test_what_does_not_pass_gives_way_to_the_stand_in(code, capsys):
    assert carried("update_pi", "f", SCOPE, code)(np.eye(2)).tolist() == [0.5, 0.5]
    assert "no longer passes" in capsys.readouterr().err
