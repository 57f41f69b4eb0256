"""Gets the model onto this machine, once."""

import hashlib
import os
import shutil
from pathlib import Path

from copytrail.errors import InputError, MissingDependencyError
from copytrail.model.document import PathLike
from copytrail.system.notices import notify

NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_MEGABYTES = 480
# An archive's vectors mean something only under these very weights.
_SHA256 = {
    "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
}
_BY_HAND = f"save {' and '.join(_SHA256)} of {NAME} in a folder, and give it as --meaning-model"


def prepared_folder() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    own = os.environ.get("COPYTRAIL_CACHE") or Path(cache, "copytrail")
    return Path(own).expanduser() / "meaning-1"


def prepared(may_fetch: bool, source: PathLike | None) -> Path:
    """The folder gets its name last, so whatever has that name is whole."""
    target = prepared_folder()
    if target.is_dir():
        return target
    if not may_fetch:
        raise MissingDependencyError(
            f"the archive has vectors for --meaning, and their model is not in {target.parent}; "
            "`copytrail index --meaning` fetches it, and `rebuild --drop-meaning` does without"
        )
    from filelock import FileLock

    from copytrail.embedding.converting import convert

    unfinished = target.with_suffix(".new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(target.with_suffix(".lock"))
        if unfinished.exists():
            notify("model", "the model may be being prepared by another run; waiting for that")
        with lock:
            if not target.is_dir():
                files = _verified(Path(source).expanduser() if source else fetched())
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                convert(files, unfinished)
                for file in unfinished.iterdir():
                    with file.open("r+b") as written:
                        os.fsync(written.fileno())
                unfinished.rename(target)
    except OSError as error:
        cause = f"the model cannot be prepared in {target.parent}: {error.strerror or error}"
        raise MissingDependencyError(f"{cause}; COPYTRAIL_CACHE can name another folder") from error
    return target


def fetched() -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not all(try_to_load_from_cache(NAME, file, revision=REVISION) for file in _SHA256):
        notify("model", f"fetching {NAME} ({_MEGABYTES} MB) from Hugging Face")
    try:
        paths = [hf_hub_download(NAME, file, revision=REVISION, token=False) for file in _SHA256]
    except Exception as error:  # it passes on those of whichever HTTP library it uses
        cause = str(error).partition("\n")[0] or type(error).__name__
        message = f"the model cannot be fetched ({cause}); try again, or {_BY_HAND}"
        raise MissingDependencyError(message) from error
    return Path(paths[0]).parent


def _verified(folder: Path) -> Path:
    for name, expected in _SHA256.items():
        if not (folder / name).is_file():
            raise InputError(f"{folder} has no {name}; {_BY_HAND}")
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise InputError(f"{folder / name} is damaged, or not that of {NAME} at {REVISION}")
    return folder
