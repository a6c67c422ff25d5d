"""The settings and conventions that the operator, the observers and grading share."""
