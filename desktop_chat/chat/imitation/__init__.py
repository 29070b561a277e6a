"""How a learned person speaks, and what an imitation may not say."""
