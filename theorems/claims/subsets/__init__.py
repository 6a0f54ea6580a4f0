"""Counting subsets, for No Free Lunch and the Ugly Duckling.

The numbers f = 0, ..., 2^m - 1 name the subsets of m things: thing j, counted from 0, is in subset
f if bit(f, j) is 1. Flipping j puts it in if it was out, and takes it out if it was in.
"""
