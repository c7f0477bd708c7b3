"""Compiled play of games without choices. Each engine gives one outcome for each deal."""
