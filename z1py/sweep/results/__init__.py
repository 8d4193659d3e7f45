"""What a sweep has found, and what it has covered."""
