from tests.support.postgres import new_database, postgres

__all__ = ["new_database", "postgres"]
