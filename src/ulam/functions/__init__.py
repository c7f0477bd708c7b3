"""Users' functions: run on deals, compiled, counted exactly, and told apart."""
