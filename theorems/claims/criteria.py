"""To be written."""

from theorems.claims.core import Page

page = Page()
