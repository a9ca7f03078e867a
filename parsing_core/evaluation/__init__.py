"""Scores, experiments over rows and seeds, and error analysis."""
