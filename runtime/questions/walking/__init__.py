"""The layered walk."""
