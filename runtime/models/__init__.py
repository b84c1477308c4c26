"""Remote models: endpoints, their limits and the bill."""
