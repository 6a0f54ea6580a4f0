"""A claim and a contract for methods that learning-theorems does not have."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st

import theorems

a, b, m = sp.symbols("a b m", real=True)

median_of_two = theorems.claim(
    "robust.median-of-two",
    "No point is nearer to two others than one that lies between them",
    sp.Abs(a - m) + sp.Abs(b - m) >= sp.Abs(a - b),
)


def trimmed_mean(x, cut):
    """The mean without the lowest and the highest values, a share `cut` at each end."""
    k = int(cut * len(x))
    return np.sort(x)[k : len(x) - k].mean()


trimmed = theorems.contract(
    "trimmed-mean",
    reference=trimmed_mean,
    inputs={"x": theorems.strategies.samples(), "cut": st.sampled_from([0, 0.1, 0.25])},
)


@trimmed.law
def shift(f, x, cut):
    """Adding 1 to the data adds 1 to the result."""
    return f(x + 1, cut), f(x, cut) + 1
