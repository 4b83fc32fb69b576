"""Episodes: sampled, typed or uploaded."""
