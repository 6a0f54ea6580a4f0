"""Proofs written out for Coq, so that nobody has to trust our kernel. Start at `project`.

The folder `coq` holds a second implementation of the kernel's rules, each proved sound from
definitions over the reals. An exported proof is a list of calls of those rules, which Coq runs.
Nothing here is trusted: a fault in the export makes Coq refuse, or shows in the statement.
"""
