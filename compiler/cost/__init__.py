"""What a run, or an edit of its spec, will cost: from the spec alone, and from what earlier runs measured."""
