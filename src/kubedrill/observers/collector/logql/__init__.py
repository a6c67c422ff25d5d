"""LogQL, Loki's query language: its grammar, the pipelines that select lines, and the functions that count them."""
