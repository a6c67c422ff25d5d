"""Turns a report's figures into tables of text, CSV and an HTML page."""
