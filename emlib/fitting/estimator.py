"""`GaussianMixture`: `fit` behind scikit-learn's conventions, which it does not need installed."""

import warnings
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .. import gmm
from ..data.checks import as_choice
from ..data.dataset import Data, Dataset
from ..em import MAX_ITER, TOL
from ..numerics import Array, normalise
from ..text.language import _
from . import selection
from .floor import variance_floor
from .remarks import remarks

try:  # with these, cloning, metadata routing and the display in a notebook are scikit-learn's own
    from sklearn.base import BaseEstimator, DensityMixin
    from sklearn.exceptions import NotFittedError
except ImportError:
    BaseEstimator, DensityMixin = type("BaseEstimator", (), {}), type("DensityMixin", (), {})
    NotFittedError = type("NotFittedError", (ValueError, AttributeError), {})


@dataclass(eq=False)
class GaussianMixture(DensityMixin, BaseEstimator):
    """A Gaussian mixture for `Pipeline`, `GridSearchCV` and the like.

    After `fit`: `weights_`, `means_`, `covariances_` (in scikit-learn's shape for the type),
    `converged_`, `n_iter_`, `n_features_in_`, and emlib's own `params_` and `trace_`.
    """

    n_components: int = 1
    _: KW_ONLY
    covariance_type: str = "full"
    tol: float = TOL
    max_iter: int = MAX_ITER
    n_init: int = gmm.STARTS
    random_state: int | np.random.RandomState | None = 0

    def fit(self, X: Data, y: Any = None) -> Self:
        """Fit to X (N, D), or raise a ValueError that says why no fit is sound. y is ignored."""
        trace = gmm.fit(
            X,
            self.n_components,
            self._seed(),
            self.covariance_type,
            tol=self.tol,
            max_iter=self.max_iter,
            n_starts=self.n_init,
        )
        self.trace_, self.params_, self._type = trace, trace.params, self.covariance_type
        self.weights_, self.means_, Sigma = trace.params.pi, trace.params.mu, trace.params.Sigma
        self.covariances_ = {
            "full": Sigma,
            "tied": Sigma[0],
            "diag": Sigma.diagonal(axis1=1, axis2=2),
            "spherical": Sigma[:, 0, 0],
        }[self._type]
        self.converged_, self.n_iter_ = trace.status == "converged", trace.iterations
        self.n_features_in_ = self.means_.shape[1]
        if not self.converged_ or remarks(trace, variance_floor(trace.data)):
            warnings.warn(trace.message, RuntimeWarning, stacklevel=2)  # or nobody would read it
        return self

    def fit_predict(self, X: Data, y: Any = None) -> NDArray[np.intp]:
        """Fit, and return each point's most responsible component, (N,)."""
        return self.fit(X).predict(X)

    def predict(self, X: Data) -> NDArray[np.intp]:
        """Each point's most responsible component, (N,)."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: Data) -> Array:
        """The responsibilities, (N, K)."""
        return gmm.e_step(self._data(X), self.params_)

    def score_samples(self, X: Data) -> Array:
        """ln p(x_n) for each point, (N,)."""
        return normalise(gmm.log_joint(self._data(X), self.params_))[1]

    def score(self, X: Data, y: Any = None, sample_weight: Array | None = None) -> float:
        """The mean of ln p(x_n): the log-likelihood per point."""
        return float(np.average(self.score_samples(X), weights=sample_weight))

    def bic(self, X: Data) -> float:
        """The Bayesian information criterion on X. Lower is better."""
        return selection.bic(self._data(X), self.params_, self._type)

    def aic(self, X: Data) -> float:
        """Akaike's information criterion on X. Lower is better."""
        return selection.aic(self._data(X), self.params_, self._type)

    def sample(self, n_samples: int = 1) -> tuple[Array, NDArray[np.intp]]:
        """New points (n_samples, D), and the component that each came from."""
        self._require_fit()
        return gmm.sample(self.params_, n_samples, self._seed())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Change some of the constructor's arguments."""
        for name, value in params.items():
            setattr(self, as_choice(name, "parameter", list(self.get_params())), value)
        return self

    def _seed(self) -> int | None:
        state = self.random_state
        return state.randint(2**31 - 1) if isinstance(state, np.random.RandomState) else state

    def _require_fit(self) -> None:
        if not hasattr(self, "trace_"):
            raise NotFittedError(_("This GaussianMixture is not fitted yet: call fit(X) first."))

    def _data(self, X: Data) -> Dataset:
        self._require_fit()
        return gmm.GMM.data_for(X, self.params_)
