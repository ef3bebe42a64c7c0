"""From a winning hand to its tai and its payments."""
