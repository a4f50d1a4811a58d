"""Scripted batches of matches: their files, jobs, results and exports."""
