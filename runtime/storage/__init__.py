"""The store, and what is done to it between runs."""
