import numpy as np
from numpy.testing import assert_allclose
from scipy import special

from emlib.bayes.special import digamma, log_gamma, log_multigamma

X = np.geomspace(1e-10, 1e10, 600).reshape(20, 30)


def test_they_agree_with_scipy():
    assert_allclose(log_gamma(X), special.gammaln(X), rtol=1e-13, atol=1e-14)
    assert_allclose(digamma(X), special.digamma(X), rtol=1e-13, atol=1e-14)
    assert_allclose(log_multigamma(X + 2, 5), special.multigammaln(X + 2, 5), rtol=1e-13)
    assert digamma(2.5).shape == log_multigamma(2.5, 2).shape == ()
