"""Khasi text before chunking: words and sentence ends, as spans of characters."""
