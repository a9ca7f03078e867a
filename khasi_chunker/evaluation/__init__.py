"""How good a chunker is: its scores and its mistakes."""
