"""The agent loop, its policies, and what is read from its episodes."""
