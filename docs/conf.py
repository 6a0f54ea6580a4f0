"""Sphinx settings. The site needs no network, neither to build nor to read."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_generate"))

project = "learning-theorems"
extensions = ["myst_parser", "sphinx.ext.autodoc", "proof_book"]
exclude_patterns = ["_build", "_generate", "examples"]
default_role = "literal"
myst_heading_anchors = 3
autodoc_typehints = "none"

html_title = project
html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["book.css"]
html_show_copyright = False
html_copy_source = False
