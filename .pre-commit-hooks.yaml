- id: theorems-check
  name: theorems check
  description: Check resampling, validation and learning code against its laws.
  entry: theorems check --allow-undecided
  language: python
  # By suffix, for a script that is called `bootstrap` would be taken for the name of a contract.
  files: \.(py|ipynb)$
  exclude: (^|/)((tests?|_?vendor(ed)?|third[-_]?party)/|test_[^/]*$|conftest\.py$|setup\.py$)
  require_serial: true

- id: theorems-derive
  name: theorems derive
  description: Check the derivations in LaTeX, Markdown and notebooks.
  entry: theorems derive --allow-undecided
  language: python
  files: \.(tex|md|qmd|Rmd|ipynb)$
  require_serial: true
