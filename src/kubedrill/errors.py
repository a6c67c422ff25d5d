"""The ways a command fails. Their messages are written for the user, and only the CLI prints them."""

import errno


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_bad_path(error: OSError) -> bool:
    """Whether the error is about a path that is too long, leads nowhere, or is closed to this user."""
    causes = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.ELOOP, errno.EACCES, errno.EROFS)
    return error.filename is not None and error.errno in causes


class KubedrillError(Exception):
    """The testbed could not do what was asked. Never an agent's failure."""

    exit_code = 1


class InfrastructureError(KubedrillError):
    """The machine or the cluster failed under an episode, which says nothing of its task."""


class InputError(KubedrillError):
    """The user's flags or files are wrong."""

    exit_code = 2


class ProviderError(KubedrillError):
    """Something of the user's that an agent stands on has failed, such as a model's endpoint."""

    def __init__(self, message: str, *, lasting: bool = False) -> None:
        """`lasting` if trying again cannot help, as with a wrong key."""
        super().__init__(message)
        self.lasting = lasting


class InterruptedRunError(KubedrillError):
    def __init__(self) -> None:
        super().__init__("the run was stopped")


class EpisodeOverError(KubedrillError):
    """The agent's time is up, or it has submitted."""
