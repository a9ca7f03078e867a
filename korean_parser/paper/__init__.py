"""Jeon, Choi and Park: words from syllables, and a stack-pointer network."""
