"""Our extension: words from affixes, and every head chosen in one pass."""
