"""The database's tables. They are a stored format: a change needs a new file in `migrations`."""

import time
import uuid
from typing import Any, ClassVar, Literal

from sqlalchemy import JSON, Double, ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from copytrail.model.document import valid_unicode

Status = Literal["CREATED", "PROCESSING", "COMPLETE", "ERROR", "DELETED"]
JobKind = Literal["unpack", "read", "index", "check", "prompt", "erase", "deliver"]
TokenKind = Literal["session", "invitation", "viewer"]


def new_id() -> str:
    return str(uuid.uuid4())


def storable(text: str) -> str:
    """PostgreSQL holds no NUL, and neither database half a surrogate pair."""
    return valid_unicode(text).replace("\0", "")


class Base(DeclarativeBase):
    """Times are seconds since 1970."""

    type_annotation_map: ClassVar[dict[Any, Any]] = {
        **dict.fromkeys((str, Status, JobKind, TokenKind), Text),
        float: Double,
        dict[str, Any]: JSON,
        list[str]: JSON,
    }


class User(Base):
    __tablename__ = "users"
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    email: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    subject: Mapped[str | None] = mapped_column(unique=True)
    """The OpenID provider's address and its name for this person."""
    is_admin: Mapped[bool] = mapped_column(default=False)
    is_disabled: Mapped[bool] = mapped_column(default=False)


class Token(Base):
    __tablename__ = "tokens"
    hash: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[TokenKind]
    subject: Mapped[str]
    """A user's or a submission's id. It is empty in the link that creates an administrator."""
    details: Mapped[dict[str, Any]]
    expires: Mapped[float]


class Key(Base):
    __tablename__ = "api_keys"
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    hash: Mapped[str] = mapped_column(unique=True)
    tenant: Mapped[str]
    """Its name. Keys of one name see the same submissions, so a key can be replaced."""
    created: Mapped[float] = mapped_column(default=time.time)
    is_revoked: Mapped[bool] = mapped_column(default=False)


class Collection(Base):
    __tablename__ = "collections"
    __table_args__ = (UniqueConstraint("tenant", "context", "external_id"),)
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str]
    tenant: Mapped[str | None]
    context: Mapped[str | None]
    external_id: Mapped[str | None]
    """With the tenant and its course or journal, what a plugin calls this group."""
    hides_names: Mapped[bool] = mapped_column(default=False)
    stores: Mapped[bool] = mapped_column(default=True)
    excludes_quotes: Mapped[bool] = mapped_column(default=False)
    template_name: Mapped[str | None]
    due: Mapped[float | None]
    is_due_done: Mapped[bool] = mapped_column(default=False)
    retention_days: Mapped[int | None]
    prompt_sample: Mapped[int] = mapped_column(default=0)
    """How many authors were compared when its prompt was last looked for."""
    is_deleted: Mapped[bool] = mapped_column(default=False)


class Member(Base):
    __tablename__ = "members"
    collection_id: Mapped[str] = mapped_column(ForeignKey("collections.id"), primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id"), primary_key=True)


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = (Index("ix_submissions_inbox", "collection_id", "status"),)
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    collection_id: Mapped[str] = mapped_column(ForeignKey("collections.id"))
    tenant: Mapped[str | None]
    owner: Mapped[str] = mapped_column(index=True)
    """A hash that stands for the author, also in the archive."""
    owner_name: Mapped[str] = mapped_column(default="")
    title: Mapped[str] = mapped_column(default="")
    file_name: Mapped[str] = mapped_column(default="")
    given: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """What a plugin wants to have back, and which steps that happen only once are done."""
    created: Mapped[float] = mapped_column(default=time.time)
    status: Mapped[Status] = mapped_column(default="CREATED")
    """Of reading the file."""
    check_status: Mapped[Status] = mapped_column(default="CREATED")
    error_code: Mapped[str | None]
    error: Mapped[str | None]
    is_stored: Mapped[bool] = mapped_column(default=False)
    own_scope: Mapped[str] = mapped_column(default="GROUP")
    """Where its owner's other submissions are no sources."""
    options: Mapped[dict[str, Any]] = mapped_column(default=dict)
    checked: Mapped[float | None]
    words: Mapped[int | None]
    similarity: Mapped[float | None]
    quoted: Mapped[float | None]
    identical: Mapped[float | None]
    reviewed: Mapped[float | None]
    """The similarity without what is dismissed or switched off, if anything is."""
    top_source: Mapped[str | None]
    cautions: Mapped[list[str]] = mapped_column(default=list)
    review: Mapped[dict[str, Any]] = mapped_column(default=dict)


class Citation(Base):
    """A report that may hold words of another submission, which deleting that one must reach."""

    __tablename__ = "citations"
    source_id: Mapped[str] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    report_id: Mapped[str] = mapped_column(
        ForeignKey("submissions.id"), primary_key=True, index=True
    )


class Decision(Base):
    __tablename__ = "decisions"
    id: Mapped[int] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(index=True)
    """A submission's or a collection's id."""
    who: Mapped[str]
    time: Mapped[float] = mapped_column(default=time.time)
    what: Mapped[str]


class Job(Base):
    __tablename__ = "jobs"
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    kind: Mapped[JobKind]
    subject: Mapped[str] = mapped_column(index=True)
    created: Mapped[float] = mapped_column(default=time.time)
    starts: Mapped[int] = mapped_column(default=0)
    not_before: Mapped[float] = mapped_column(default=time.time, index=True)


class Webhook(Base):
    __tablename__ = "webhooks"
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    tenant: Mapped[str]
    url: Mapped[str]
    secret: Mapped[str]
    event_types: Mapped[list[str]]
    created: Mapped[float] = mapped_column(default=time.time)


class Delivery(Base):
    __tablename__ = "deliveries"
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    webhook_id: Mapped[str] = mapped_column(ForeignKey("webhooks.id", ondelete="CASCADE"))
    submission_id: Mapped[str] = mapped_column(index=True)
    event: Mapped[str]
    body: Mapped[str]
    attempts: Mapped[list[str]] = mapped_column(default=list)
    """The time and the outcome of each."""
    status: Mapped[Status] = mapped_column(default="PROCESSING")
    created: Mapped[float] = mapped_column(default=time.time, index=True)
