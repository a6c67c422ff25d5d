"""AWS's API as it is on the wire: which operation a request asks for, and how each service words an error."""
