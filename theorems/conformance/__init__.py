"""Running a contract's laws on somebody's code.

In order: `loading` finds the callable, `binding` gives its parameters their roles, `calling`
makes one recorded call, the `reading` modules say what came back, `running` applies the laws,
and `shrinking`, `diagnosis` and `reproduction` explain a failure. `checking` joins them into a
`report`. The command does all that in a `child` process, which `process` looks after.
"""
