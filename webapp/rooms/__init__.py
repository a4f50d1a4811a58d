"""Live rooms, stored matches and their replays."""
