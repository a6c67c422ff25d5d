"""Hands tasks over to other tools."""
