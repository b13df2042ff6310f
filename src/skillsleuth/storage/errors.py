"""Apart from `database`, so that it can be caught without importing SQLAlchemy."""

from skillsleuth.model.errors import InputError


class DatabaseError(InputError):
    """The database failed. A fault that `may_pass`, such as a lost connection, is worth a retry."""

    def __init__(self, message: str, may_pass: bool = False) -> None:
        super().__init__(message)
        self.may_pass = may_pass
