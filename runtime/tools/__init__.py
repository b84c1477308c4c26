"""The five tools that an agent calls, over any web."""
