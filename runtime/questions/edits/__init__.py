"""Changes to a question that is already proven."""
