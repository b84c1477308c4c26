"""The layered walk, its proof and its wording."""
