import pytest

from theorems.expressions.prose import typeset


@pytest.mark.parametrize(
    ("words", "html"),
    [
        ("X[w, i] >= mu", "<i>X</i><sub><i>w</i>, <i>i</i></sub> ≥ <i>μ</i>"),
        ("(1 - 1/2)^n, 2^(d - 2).", "(1 − 1/2)<sup><i>n</i></sup>, 2<sup><i>d</i> − 2</sup>."),
        ("sqrt(sigma2)", "√(<i>σ</i><sup>2</sup>)"),
        ("k_fold's E[estimate]", "<code>k_fold</code>&#x27;s <i>E</i>[estimate]"),
        ("A mean is a sum, e.g. of [1, 2]", "A mean is a sum, e.g. of [1, 2]"),
        ("x[<script>]", "<i>x</i><sub>&lt;script&gt;</sub>"),
    ],
)
def test_typeset(words, html):
    assert typeset(words) == html
