"""What a tournament adds to a match: its file, its pairings and its rulings."""
