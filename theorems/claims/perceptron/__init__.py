"""The perceptron: on separable data, correcting mistakes comes to an end.

A signed sample z is a row, with a 1 appended, times +1 or -1 for its class. Weights w get it right
if w.z > 0; a tie is a mistake. Samples are i = 1..N, coordinates j = 1..D and updates t = 1..T.
"""

from theorems.claims.perceptron import batch, limits, loss, online, steps

page = loss.page + online.page + batch.page + steps.page + limits.page
