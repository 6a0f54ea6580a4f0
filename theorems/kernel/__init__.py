"""The trusted part: the only maker of theorems. It imports nothing else of ours.

Read it in this order: `terms`, `polynomial`, `propositions`, `axioms`, `derivatives`, `conditions`,
`normal`, `rules`.

Inside the logic every term has a value: a quotient by zero is 0, and any other function has some
value outside its domain. That makes the normal form unconditional. `rules.establish` then accepts
a statement only with proofs that none of those conventions is ever met in it.
"""
