"""Finding what to check, without running anything.

`files` walks a folder, and a `glance` at the text rules most of it out. `routines` lists what a
file defines. `finding` holds each routine against the signs of the contracts, and `scripts` does
that for top-level code. `evidence` reads a sign: where a word stands, and which deeds show.
"""
