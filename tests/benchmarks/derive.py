"""How long `theorems derive` takes: python tests/benchmarks/derive.py"""

import os
import subprocess
import sys
import time

# Ten steps, two of them false. Each copy gets its own array, so that none repeats another's work.
TEN_STEPS = """
let mean_X(m) = Sum(X[j], (j, 1, m))/m
let loo_X(i) = (n*mean_X(n) - X[i])/(n - 1)
Sum(loo_X(i), (i, 1, n))/n = mean_X(n)
(n - 1)/n*Sum((loo_X(i) - mean_X(n))^2, (i, 1, n))
  = Sum((X[i] - mean_X(n))^2, (i, 1, n))/(n*(n - 1))
  = (Sum(X[i]^2, (i, 1, n)) - n*mean_X(n)^2)/(n*(n - 1))
  = (Sum(X[i]^2, (i, 1, n))/n - mean_X(n)^2)/n
  >= 0
mean_X(n + 1)
  = mean_X(n) + (X[n + 1] - mean_X(n))/(n + 1)
  = mean_X(n) + (X[n + 1] - mean_X(n))/n
Sum((X[i] - c)^2, (i, 1, n)) >= Sum((X[i] - mean_X(n))^2, (i, 1, n))
Sum(X[i + 1] - X[i], (i, 1, n)) = X[n + 1] - X[1]
Sum((KroneckerDelta(i, 2) - 1/n)*X[i], (i, 1, n)) = X[2] - mean_X(n)
"""


# The same for a document that declares nothing. @ numbers each copy's names.
TEN_DISPLAYED = r"""
\section{Part @}
Let $\bar x_@ = \frac1n \sum_{i=1}^n x_{i,@}$ and $s_@(z) = \frac{1}{1 + e^{-@z}}$.
\begin{align*}
\sum_{i=1}^n (x_{i,@} - \bar x_@)^2 &= \sum_{i=1}^n x_{i,@}^2 - n \bar x_@^2 \\
  &= \sum_{i=1}^n (x_{i,@}^2 + \bar x_@^2) \\
\mathrm{Var}(aY_@ + b) &= E[(aY_@ + b)^2] - E[aY_@ + b]^2 \\
  &= a^2 \mathrm{Var}(Y_@) \\
  &= a^2 E[Y_@^2] \\
\frac{d}{dz} s_@(z) &= @ s_@(z) (1 - s_@(z)) \\
\|y - A_@ w\|^2 &= y^T y - 2 w^T A_@^T y + w^T A_@^T A_@ w \\
\nabla_w \|y - A_@ w\|^2 &= 2 A_@^T (A_@ w - y) \\
P(B_@ \cup C) &= P(B_@) + P(C) - P(B_@ \cap C) \\
  &\le P(B_@) + P(C)
\end{align*}
"""


def speed(text, language):
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, "-m", "theorems", "derive", "-", "--format", language]
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    wall, after = time.perf_counter() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    print(f"{language}: {cpu:.1f} s CPU, {wall:.1f} s; {result.stdout.splitlines()[-1]}")


if __name__ == "__main__":
    for copies in (1, 10):
        steps = (TEN_STEPS.replace("X", f"x{k}") for k in range(copies))
        speed("assume n >= 2" + "".join(steps), "plain")
    for copies in (1, 10, 20):
        speed("".join(TEN_DISPLAYED.replace("@", f"{{{k + 1}}}") for k in range(copies)), "latex")
