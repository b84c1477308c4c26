"""Runs a plan: the executor, the store, the operators and the worlds they work on."""
