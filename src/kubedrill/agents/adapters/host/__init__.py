"""`host:COMMAND` runs a program on the user's machine."""
