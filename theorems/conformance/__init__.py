"""Running a contract's laws on somebody's code.

In order: `targets` loads the callable, `calls` gives its parameters their roles and makes one
recorded call, `results` decodes what came back, `running` applies the laws, and `shrinking`,
`diagnosis` and `reproduction` explain a failure. `checking` joins them into a `report`. The
command does all that in a child process, which `processes` looks after.
"""
