"""What every part of the site shares: stored models, visitors, limits and commands."""
