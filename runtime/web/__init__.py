"""The web that agents browse, and the tools that they do it with."""
