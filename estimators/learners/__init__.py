"""Small learners whose every step can be inspected."""
