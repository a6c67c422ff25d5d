"""An episode's AWS account. moto holds the resources, and this package puts IAM and CloudTrail in front of it.

moto listens on no port. It is called in this process, one service at a time, so its own control API cannot be reached.
"""
