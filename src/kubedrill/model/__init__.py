"""The types that every layer shares: the custom resources, their specs, and the Plan."""
