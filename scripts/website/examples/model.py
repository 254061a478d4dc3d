import numpy as np

X = np.array([[2.1], [-0.4], [3.9], [1.2], [5.3], [0.6], [-1.8], [2.8]])
start = {"mu": 0.0, "var": 1.0}


def e_step(X, params):
    share = params["var"] / (params["var"] + 1)
    z = params["mu"] + share * (X[:, 0] - params["mu"])
    return {"z": z, "z2": z**2}


def m_step(X, q):
    mu = q["z"].mean()
    return {"mu": mu, "var": q["z2"].mean() - mu**2}


def objective(X, params):
    var = params["var"] + 1
    return -np.sum(np.log(2 * np.pi * var) + (X - params["mu"]) ** 2 / var) / 2


def Q(X, params, q):
    mu, var = params["mu"], params["var"]
    return -np.sum(np.log(var) + (q["z2"] - 2 * mu * q["z"] + mu**2) / var) / 2
