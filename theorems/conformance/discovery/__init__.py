"""Finding what to check, without running anything.

`files` walks a folder. `routines` lists what a file defines. `finding` holds each routine, and the
top-level code, against the signs of the contracts, which `evidence` reads: where a word stands,
and which `deeds` the syntax tree shows.
"""
