"""Arguments, probes and laws that several contracts use."""
