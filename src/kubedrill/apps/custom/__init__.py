"""Turns an App resource into the application that a Plan freezes."""
