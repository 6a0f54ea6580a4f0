"""The search for values that meet the assumptions and make a step false."""
