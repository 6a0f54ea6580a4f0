"""Running a contract's laws on somebody's code.

In order: `targets` loads the callable, `calls` gives its parameters their roles and makes one
recorded call, `results` decodes what came back, and `probing` settles both into a `subject`.
`running` applies the laws, and `judging` tries other readings before it lets a failure count.
`shrinking`, `diagnosis` and `reproduction` explain a failure, and `remedies` says what would
settle a doubt. `checking` joins them into a `report`. The command does all that in a child
process, which `processes` looks after.
"""
