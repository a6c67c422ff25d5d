"""Writes the first draft of a Fault or an App, for `kubedrill new`."""
