"""Many runs of several methods, and their statistics."""
