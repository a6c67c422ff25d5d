"""This baseline does nothing and gives no answer."""
