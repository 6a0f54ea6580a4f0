"""Reading what a call returned: numbers, folds, models or a score."""
