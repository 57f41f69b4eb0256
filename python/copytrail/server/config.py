"""How a server was started."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Config:
    data: str
    database: str | None = None
    url: str = ""
    """The address under which people reach it, without a slash at the end."""
    against: tuple[str, ...] = ()
    webhook_hosts: tuple[str, ...] = ()
    retention_days: int | None = None
    meaning: bool = False
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_trusts_email: bool = False

    @property
    def folder(self) -> Path:
        return Path(self.data)

    @property
    def mark(self) -> Path:
        """The file that makes a folder a server's, and says which kind of database it has."""
        return self.folder / "database"

    def allows_webhook(self, url: str) -> bool:
        """A listed host may have a port, and then allows only that one."""
        try:
            parts = urlsplit(url)
            port = parts.port or (443 if parts.scheme == "https" else 80)
        except ValueError:
            return False
        # Parsers disagree on where the host is in an address with any of these.
        is_plain = url.isascii() and url.isprintable() and "\\" not in url and " " not in url
        host = f"[{parts.hostname}]" if ":" in (parts.hostname or "") else parts.hostname
        listed = {each.lower() for each in self.webhook_hosts}
        is_web = parts.scheme in ("http", "https") and "@" not in parts.netloc
        return is_plain and is_web and bool({host, f"{host}:{port}"} & listed)
