"""Does nothing and answers nothing."""
