"""These programs are for the project's developers. None of them is in the wheel."""
