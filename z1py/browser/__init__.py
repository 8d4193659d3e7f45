"""A browser that Z1 launches, and screenshots."""
