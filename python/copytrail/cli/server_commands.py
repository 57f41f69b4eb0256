"""`serve` and `key`."""

import os
from importlib.util import find_spec
from typing import Annotated

import typer

from copytrail import InputError, MissingDependencyError
from copytrail.cli.run import running
from copytrail.system.paths import resolved

Data = Annotated[str, typer.Option("--data", metavar="DIR", help="The server's folder.")]
DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        envvar="COPYTRAIL_DATABASE",
        help="A PostgreSQL database, in place of SQLite.",
    ),
]
_LIBRARIES = ("alembic", "argon2", "authlib", "fastapi", "filelock", "uvicorn")


def _require_extra() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise MissingDependencyError("the server needs `pip install '.[server]'`")


def serve(
    data: Data,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")
    ] = 8000,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Its public address, behind a proxy.")
    ] = None,
    database: DatabaseUrl = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="ARCHIVE", help="A reference archive. Can be repeated."),
    ] = None,
    webhook_host: Annotated[
        list[str] | None,
        typer.Option(metavar="HOST", help="Webhooks may go here. Can be repeated."),
    ] = None,
    retention_days: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=36500, help="Delete submissions that are older."),
    ] = None,
    meaning: Annotated[bool, typer.Option("--meaning", help="Match by meaning too.")] = False,
    oidc_issuer: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Offer sign-in by this OpenID provider.")
    ] = None,
    oidc_client_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Its secret goes in COPYTRAIL_OIDC_SECRET.")
    ] = None,
    oidc_trust_email: Annotated[
        bool,
        typer.Option(
            "--oidc-trust-email", help="Believe addresses that it does not mark as verified."
        ),
    ] = False,
    new_admin: Annotated[
        bool,
        typer.Option("--new-admin", help="Print a link that creates or resets an administrator."),
    ] = False,
) -> None:
    """Run the shared service, for browsers and for plugins.

    \b
    Example:
      copytrail serve --data server --against wikipedia
    """
    with running():
        _require_extra()
        from copytrail.server.config import Config
        from copytrail.server.running import serve

        address = (url or "").rstrip("/")
        if url and (not address.startswith(("http://", "https://")) or address.count("/") > 2):
            raise InputError("give --url without a path, such as https://copytrail.example.org")
        if oidc_issuer and not (oidc_client_id and os.environ.get("COPYTRAIL_OIDC_SECRET")):
            raise InputError("--oidc-issuer needs --oidc-client-id and COPYTRAIL_OIDC_SECRET")
        config = Config(
            data=str(resolved(data)),
            database=database,
            url=address,
            against=tuple(str(resolved(folder)) for folder in against or ()),
            webhook_hosts=tuple(webhook_host or ()),
            retention_days=retention_days,
            meaning=meaning,
            oidc_issuer=oidc_issuer,
            oidc_client_id=oidc_client_id,
            oidc_trusts_email=oidc_trust_email,
        )
        serve(config, host, port, new_admin, lambda line: print(line, flush=True))


def key(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The site that will use it.")],
    data: Data,
    database: DatabaseUrl = None,
) -> None:
    """Print a new key for the server's API. Keys of one name see the same submissions.

    \b
    Example:
      copytrail key moodle --data server
    """
    with running():
        _require_extra()
        from copytrail.server import accounts
        from copytrail.server.config import Config
        from copytrail.server.site import Site

        if not (name.strip() and name.isprintable()):
            raise InputError("a key needs a name")
        config = Config(str(resolved(data)), database)
        if not config.mark.exists():
            raise InputError(f"{data} is not a server's folder; `copytrail serve` makes one")
        with Site.set_up(config).database.writing() as session:
            secret = accounts.new_key(session, name.strip())
        print(secret)
