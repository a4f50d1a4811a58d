"""Everyone who can take a seat, behind one interface."""
