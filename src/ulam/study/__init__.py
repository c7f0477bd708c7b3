"""From a question to an answer: engines, batches, intervals, workers and saved runs."""
