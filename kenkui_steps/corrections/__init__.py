"""A user’s corrections to one book: reading them, finding their places, and applying them."""
