"""The bias and variance of a statistic, from the data alone."""
