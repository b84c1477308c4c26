"""The rules that a chain must meet, and how sturdy and hard it is."""
