"""Defines the errors that a command can end with. Their messages are for the user, and only the CLI prints them."""

import errno


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_bad_path(error: OSError) -> bool:
    """Returns whether the error is about a path that is too long, is malformed, or is closed to this user."""
    causes = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.ELOOP, errno.EACCES, errno.EROFS)
    return error.filename is not None and error.errno in causes


class KubedrillError(Exception):
    """The testbed could not do what was asked. This never stands for an agent's failure."""

    exit_code = 1


class InfrastructureError(KubedrillError):
    """The machine or the cluster failed during an episode. The failure says nothing about the task."""


class InputError(KubedrillError):
    """The user's flags or files are wrong."""

    exit_code = 2


class ProviderError(KubedrillError):
    """A service of the user's that an agent depends on, such as a model's endpoint, has failed."""

    def __init__(self, message: str, *, lasting: bool = False) -> None:
        """Set `lasting` if a retry cannot help, as with a wrong API key."""
        super().__init__(message)
        self.lasting = lasting
        self.cost_usd: float | None = None
        """What the episode had cost by then, if the adapter knows."""


class InterruptedRunError(KubedrillError):
    def __init__(self) -> None:
        super().__init__("the run was stopped")


class EpisodeOverError(KubedrillError):
    """The agent's time is up, or it has submitted."""
