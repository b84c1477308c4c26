"""The typed sections of a spec, and the types of their values."""
