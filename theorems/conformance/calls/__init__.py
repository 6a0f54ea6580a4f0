"""Binding and supplying the arguments of a call, and recording what is done with them."""
