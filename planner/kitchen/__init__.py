"""Kitchens, their rules and the recorded human games."""
