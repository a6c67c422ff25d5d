"""Plays live episodes under Harbor. `plugin` has the classes that `harbor run` is given, and only it imports Harbor."""
