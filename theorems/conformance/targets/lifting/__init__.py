"""Making a function of top-level code: from a result back to the data, which is then replaced.

`feeding` picks the way for an `excerpt`. `script` turns what a script prints into variables.
`samples` cuts a resampling script or a training loop off from its `inputs`, generalises its
`constants` and names its `results`. `scores` picks the results of an evaluation, `noise` replaces
the `tables` that it loads, and `leaks` points to a line. `formulas` takes one line alone. `lifted`
runs what is left.
"""
