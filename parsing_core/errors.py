"""The one kind of error that users are meant to see."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says where, why and what to do."""
