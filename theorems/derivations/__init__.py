"""The checker behind `theorems derive`.

`parsing` reads a file into steps, and `lowering` turns each into the kernel's terms. `deciding`
looks for a witness, by `refuting`, and for a proof; only a theorem that the kernel has established
makes a step proved. `judging` gives the outcome, and `checking` is the way in.

A *reading* is one way to understand a step. Notation that is ambiguous has several.
"""
