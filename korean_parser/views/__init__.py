"""Ways to look at a parse: pictures, CoNLL-U lines, clauses and phrases."""
