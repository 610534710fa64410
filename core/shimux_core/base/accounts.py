"""The password database."""

import os
import pwd


def account_field(field: str, user: str = "") -> str | None:
    """A field of a user's entry in the password database, by default of our own user."""
    try:
        return str(getattr(pwd.getpwnam(user) if user else pwd.getpwuid(os.getuid()), field))
    except (KeyError, ValueError):
        return None
