"""The two ways a command fails. Their messages are written for the user, and only the CLI prints them."""


class KubedrillError(Exception):
    """The testbed could not do what was asked. Never an agent's failure."""

    exit_code = 1


class InputError(KubedrillError):
    """The user's flags or files are wrong."""

    exit_code = 2
