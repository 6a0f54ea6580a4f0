"""The checker behind `theorems derive`.

Text becomes terms in `tokens`, `syntax`, `expansion` and `reading`. `witness` looks for values
that refute a step, among those that `allowed` admits. `check` then asks the prover, and only a
theorem that the kernel has established makes a step proved.
"""
