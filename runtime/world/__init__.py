"""A world: a graph with names, pictures and documents, indexed once into memory-mapped arrays."""
