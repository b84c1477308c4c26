"""From a checked spec to the steps that it asks for."""
