"""The scripted solver: it follows a question's clues through the tools, with no model."""
