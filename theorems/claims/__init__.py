"""The catalogue: one module or package for each topic, written with the tools in `core`."""
