"""The applications that can be put under test. Each has a package that turns a Scenario into a ResolvedApp."""
