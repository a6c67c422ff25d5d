"""An episode's AWS account: the names of its resources, its state, and how IAM decides on a request."""
