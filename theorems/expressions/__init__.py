"""Ways to look at a term: walking, printing, LaTeX and sympy forms, and evaluators."""
