"""The causal lab: explore, learn, compare and intervene on causal models."""
