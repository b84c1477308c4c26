"""Loads a user's operators, and tells when their code has changed."""
