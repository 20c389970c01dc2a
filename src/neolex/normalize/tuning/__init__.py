"""Learning a user's conventions from annotated text, and applying them."""
