"""Running a contract's laws on somebody's code.

In order: `targets` loads the callable, `calls` gives its parameters their roles and makes one
recorded call, `results` decodes what came back, and `probing` settles both into a `subject`: the
code under one `reading`. `running` applies the laws to it. Before a failure counts, `judging` tries
other readings, and `doubts` looks for a guess on which it rests. `explanation` shrinks a failure,
diagnoses it and writes the test to paste, and `remedies` says what would settle a doubt. `checking`
joins them into a `report`. The command does all that in a child process: see `processes`.
"""
