- id: theorems-check
  name: theorems check
  description: Check resampling, validation and learning code against its laws.
  entry: theorems check --allow-undecided
  language: python
  types_or: [python, jupyter]
  exclude: (^|/)(tests?/|test_[^/]*$|conftest\.py$|setup\.py$)
  require_serial: true

- id: theorems-derive
  name: theorems derive
  description: Check the derivations in LaTeX, Markdown and notebooks.
  entry: theorems derive --allow-undecided
  language: python
  files: \.(tex|md|qmd|Rmd|ipynb)$
  require_serial: true
