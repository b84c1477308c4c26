"""English for a relation that only its name describes."""
