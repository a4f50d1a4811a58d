"""A bounded load generator for a server on this machine."""
