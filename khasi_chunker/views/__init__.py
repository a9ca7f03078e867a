"""Ways to look at chunks."""
