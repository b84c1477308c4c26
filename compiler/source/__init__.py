"""A spec as it was written: its YAML, the files it extends, its overrides and its paths."""
