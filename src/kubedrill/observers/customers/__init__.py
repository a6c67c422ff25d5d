"""The load generator. Its own log of visits is the ground for every verdict."""
