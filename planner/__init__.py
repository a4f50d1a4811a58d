"""The game and those who play it."""
