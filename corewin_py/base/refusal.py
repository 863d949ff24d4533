"""The base class of errors that are the user's to fix."""


class Refusal(ValueError):
    """A request was turned down because of what was asked for. The message is written for the user.

    Any other exception, a plain ValueError included, is a bug.
    """
