"""Korean text before parsing: Hangul, tokens and sentence ends, as spans of characters."""
