"""Renders a report as one HTML page, with the charts and excerpts of each episode."""
