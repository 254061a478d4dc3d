import numpy as np

import emlib

X = emlib.load_faithful().X
N, K = len(X), 2
pi = np.array([0.5, 0.5])
mu = np.array([[2.0, 65.0], [4.0, 75.0]])
Sigma = np.array([np.cov(X.T), np.cov(X.T)])

history = [(pi.copy(), mu.copy(), Sigma.copy())]
for _ in range(25):
    joint = np.column_stack([pi[k] * emlib.gaussian(X, mu[k], Sigma[k]) for k in range(K)])
    gamma = joint / joint.sum(axis=1, keepdims=True)
    for k in range(K):
        N_k = gamma[:, k].sum()
        d = X - mu[k]
        mu[k] = gamma[:, k] @ X / N_k
        Sigma[k] = (gamma[:, k] * d.T) @ d / N_k
        pi[k] = N_k / N
    history.append((pi.copy(), mu.copy(), Sigma.copy()))
