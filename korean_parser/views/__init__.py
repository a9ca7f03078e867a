"""Ways to look at a parse: pictures, clauses and phrases."""
