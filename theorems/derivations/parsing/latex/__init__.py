"""The parser of documents. Start at `steps`.

`documents` finds the formulas and comments, with `macros` expanded. `symbols` drops what is only
decoration, and `displays` cuts a formula into chains of relations. `grammar` parses one side of
a relation, and `declarations` what is declared. `steps` tells the two apart, and `in_force` keeps
the declarations.
"""
