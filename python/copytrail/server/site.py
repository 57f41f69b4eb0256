"""What every part of a server works with."""

import hmac
import os
import secrets
from functools import cached_property

from copytrail.errors import InputError
from copytrail.server.config import Config
from copytrail.server.database import Database
from copytrail.server.files import Files, write_synced


class Site:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.database = Database(config)
        self.files = Files(config.folder)

    @cached_property
    def _salt(self) -> bytes:
        return (self.config.folder / "salt").read_bytes()

    def owner_of(self, *identity: str) -> str:
        """Hidden names are made from it, so a list of the class must not give it away."""
        return hmac.digest(self._salt, repr(identity).encode(), "sha256").hex()

    @classmethod
    def set_up(cls, config: Config) -> "Site":
        """Makes its folder, which only this user can read, and brings the database up to date."""
        os.umask(0o077)
        mark, kind = config.mark, "external" if config.database else "own"
        config.folder.mkdir(parents=True, exist_ok=True)
        if not mark.exists():
            if any(config.folder.iterdir()):
                raise InputError(f"{config.folder} is not empty and is not a server's folder")
            mark.write_text(kind, "ascii")
        # Files without their rows could never be deleted.
        if mark.read_text("ascii") not in (kind, ""):
            how = "without" if config.database else "with"
            raise InputError(f"{config.folder} was set up {how} --database, and must be used so")
        if not (salt := config.folder / "salt").exists():
            write_synced(unfinished := salt.with_suffix(".new"), [secrets.token_bytes(32)])
            unfinished.replace(salt)
        site = cls(config)
        site.files.create()
        site.database.migrate()
        return site
