"""Loading the code to check, from files, notebooks and scripts."""
