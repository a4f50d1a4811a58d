"""Behaviour-cloned proxies of people: their features, their training and their shipped weights."""
