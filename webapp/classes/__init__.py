"""Classes: students join with a code, play rounds together, and a model is learned from their games."""
