"""How good a parser is: its scores, its mistakes, and its time and memory."""
