"""Spending a budget on batches of deals, over threads or a cluster."""
