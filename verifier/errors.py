"""The error that users are meant to read."""


class VerifierError(Exception):
    """Work cannot go on. The message names the cause and, where there is one, the way out."""


class AlreadyDoneError(VerifierError):
    """The same was asked before and carried out, as with a form that is sent twice."""
