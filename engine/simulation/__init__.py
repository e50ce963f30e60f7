"""Exact odds and Monte Carlo simulation."""
