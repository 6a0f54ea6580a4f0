"""The definitions, as terms. Claims prove things about them; contracts take right values there.

Arrays count from 1. To get a number, pass values by name to `theorems.expressions.evaluate`:
`evaluate(jackknife.variance, {"n": 3, "replicate": [3, 2, 1]})`.
"""
