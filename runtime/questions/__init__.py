"""Proven questions: a chain of clues, its words, and the row that it becomes."""
