import pytest

from theorems.conformance.calls.printed import Printed


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Standard error of the mean tip: 1.5e-03", {"standard error": 0.0015}),
        ("95% CI: [-1.25, 3.]", {"ci": (-1.25, 3.0)}),
        ("interval (np.float64(1.5), np.float64(2.5))", {"interval": (1.5, 2.5)}),
        ("mean = 2.5 +/- 0.25", {"mean": 2.5, "uncertainty": 0.25}),
        ("12.5% misclassified", {"misclassified": 12.5}),
        ("bias 1, variance 2\nbias 3", {"bias": 3, "variance": 2}),
        ("0.75", 0.75),
        ("done", None),
    ],
)
def test_printed_numbers_go_under_their_labels(text, result):
    printed = Printed()
    print(text, file=printed)
    assert printed.result() == result
