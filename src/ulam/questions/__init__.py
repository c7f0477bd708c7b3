"""The questions that users ask: odds, comparisons, sweeps, deals, solutions and banks."""
