"""The methods of "CausalPlan" and "ProAgent" as published. docs/papers.md maps them to the papers."""
