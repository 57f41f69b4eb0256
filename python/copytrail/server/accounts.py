"""Passwords, links, sessions and keys. The database has only their hashes."""

import hashlib
import secrets
import threading
import time
from collections import deque
from functools import cache
from typing import Any

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from copytrail.server.tables import Key, Token, TokenKind, User

SHORTEST_PASSWORD = 10
LIFETIMES: dict[TokenKind, int] = {"session": 12 * 3600, "invitation": 7 * 86400, "viewer": 3600}

_hasher = PasswordHasher()
# Each hash takes 64 MB.
_hashing = threading.Semaphore(2)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def hashed_password(password: str) -> str:
    with _hashing:
        return _hasher.hash(password)


@cache
def _nobodys() -> str:
    return hashed_password(secrets.token_hex())


def has_password(user: User | None, password: str) -> bool:
    """It takes as long for an address that has no account."""
    known = (user and user.password_hash) or _nobodys()
    try:
        with _hashing:
            return _hasher.verify(known, password) and not (user and user.is_disabled)
    except VerificationError:
        return False


def user_named(session: Session, email: str) -> User | None:
    return session.scalar(select(User).where(User.email == email.strip().lower()))


def new_token(session: Session, kind: TokenKind, subject: str, **details: Any) -> str:
    secret, expires = secrets.token_urlsafe(32), time.time() + LIFETIMES[kind]
    session.add(
        Token(hash=digest(secret), kind=kind, subject=subject, details=details, expires=expires)
    )
    return secret


def valid_token(session: Session, kind: TokenKind, secret: str) -> Token | None:
    token = session.get(Token, digest(secret))
    return token if token and token.kind == kind and token.expires > time.time() else None


def end_tokens(session: Session, subject: str, *kinds: TokenKind) -> None:
    session.execute(delete(Token).where(Token.subject == subject, Token.kind.in_(kinds)))


def new_key(session: Session, name: str) -> str:
    secret = secrets.token_hex(32)
    session.add(Key(hash=digest(secret), tenant=name))
    return secret


class Throttle:
    """Allows a name so many attempts within a quarter of an hour."""

    SECONDS = 900

    def __init__(self, most: int) -> None:
        self._most = most
        self._attempts: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def allows(self, name: str) -> bool:
        """Counts the attempt at once, so that many at a time gain nothing."""
        with self._lock:
            while self._attempts and self._attempts[0][0] < time.monotonic() - self.SECONDS:
                self._attempts.popleft()
            if sum(other == name for _, other in self._attempts) >= self._most:
                return False
            self._attempts.append((time.monotonic(), name))
            return True

    def forgive(self, name: str) -> None:
        """Takes back the last attempt, which succeeded."""
        with self._lock:
            if own := [attempt for attempt in self._attempts if attempt[1] == name]:
                self._attempts.remove(own[-1])
