"""What is worked out over a whole region of the graph before any walk."""
