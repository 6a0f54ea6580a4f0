"""The .632 rules: blends of an error that is too hopeful with one that is too gloomy.

The training error err scores a fit on the rows that made it. The out-of-bag error Err1 scores each
row by fits to resamples that missed it, and those fits saw fewer distinct rows. The no-information
rate gamma is the error that would be left if the inputs said nothing about the labels.
"""

from theorems.claims.point632 import plain, plus

page = plain.page + plus.page
