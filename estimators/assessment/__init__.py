"""How well a learner does, and which model to choose."""
