"""The thorough prover, for statements that come with no proof.

It adds laws, rewrites and strategies to the prover that checks written proofs. Start at `engine`.
None of it is trusted: every result is a theorem that the kernel's rules made.
"""
