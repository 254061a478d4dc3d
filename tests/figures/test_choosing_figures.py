import numpy as np
from artists import drawn, page
from hard_data import blobs

import emlib
from emlib.figures import choosing


def test_overfitting_curves_are_per_point_and_stop_at_k():
    fits, fresh = {K: emlib.fit(blobs(), K, n_starts=6) for K in (1, 2, 3)}, blobs(1)[::2]
    ax = page(choosing.overfit, fits, fresh, at=2).axes[1]
    expected = [[K, emlib.log_likelihood(fresh, fits[K].params) / 100] for K in (1, 2)]
    np.testing.assert_allclose(drawn(ax, "validation"), expected)
    np.testing.assert_allclose(drawn(ax, "training")[-1], [2, fits[2].objective / 200])


def test_peaks_are_scaled_to_one():
    ax = choosing.peaks(np.arange(3.0), {10: np.array([-1001.0, -1000, -1002])}).axes[0]
    np.testing.assert_allclose(drawn(ax, "10")[:, 1], np.exp([-1, 0, -2]))
