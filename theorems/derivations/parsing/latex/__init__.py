"""The reader of documents.

`documents` finds the formulas and comments, with `macros` expanded. `symbols` drops what is only
decoration, and `displays` cuts a formula into chains of relations. `grammar` parses one side of
a relation, `declarations` what is declared, and `reading` tells the two apart.
"""
