"""From a table of yes/no facts to a causal graph, its mechanisms, effects and explanations."""
