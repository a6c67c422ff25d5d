"""The App resource, which describes an application other than the shop."""
