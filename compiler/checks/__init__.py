"""Finds the faults in a spec: in its values, in what they refer to, and between its sections."""
