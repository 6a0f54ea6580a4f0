"""Writing a project into a folder. Nothing is replaced but what an export wrote, unedited."""

import errno
import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

PROJECT = "_CoqProject"


def _signed(name: str, text: str) -> str:
    """The text under a line by which a later export knows that it is still as we wrote it."""
    digest = hashlib.sha256(f"{name}\n{text}".encode()).hexdigest()[:16]
    line = f"Written by learning-theorems, checksum {digest}"
    return f"# {line}\n{text}" if name == PROJECT else f"(* {line} *)\n{text}"


def _is_ours(folder: Path, name: str) -> bool:
    path = folder / name
    if path.is_symlink() or not path.is_file():
        return False
    text = path.read_text(encoding="utf-8", errors="replace")
    return text == _signed(name, text.partition("\n")[2])


def require_ours(folder: Path, names: Iterable[str] = (PROJECT,)) -> None:
    """Raises `OSError` if writing one of these files would lose something, or cannot be done."""
    for name in names:
        path = folder / name
        if not (nearest := next(filter(_is_there, path.parents))).is_dir():
            raise NotADirectoryError(errno.ENOTDIR, "it is not a folder", str(nearest))
        if _is_there(path) and not _is_ours(folder, name):
            reason = "it is not as an export wrote it. Move it, or choose another folder"
            raise FileExistsError(errno.EEXIST, reason, str(path))


def _is_there(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def replace(folder: Path, texts: Mapping[str, str]) -> None:
    """Write the files, and remove those of an earlier export that are not among them."""
    require_ours(folder, texts)
    earlier = (
        (folder / PROJECT).read_text("utf-8").splitlines() if _is_ours(folder, PROJECT) else []
    )
    signed = {name: _signed(name, text).encode() for name, text in texts.items()}
    # A file that stays as it is keeps its date, so that `make` need not check it again.
    changed = [
        n for n in signed if not (folder / n).exists() or (folder / n).read_bytes() != signed[n]
    ]
    for name in changed:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    # All are written first, so that a full disk leaves the earlier export whole.
    with TemporaryDirectory(dir=folder) as drafts:
        for number, name in enumerate(changed):
            Path(drafts, str(number)).write_bytes(signed[name])
        for number, name in enumerate(changed):
            Path(drafts, str(number)).replace(folder / name)
    for name in earlier:
        if name.endswith(".v") and name not in texts and _is_ours(folder, name):
            (folder / name).unlink()
