"""The spec described from its types: for editors, and for the manual."""
