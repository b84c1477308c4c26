"""YAML to checked spec to plan. Pure: no network, no model, no heavy import."""
