"""The deeds that the signs of several contracts name. Importing this registers them."""

from theorems.contracts.deeds import general, learning, resampling

__all__ = ["general", "learning", "resampling"]
