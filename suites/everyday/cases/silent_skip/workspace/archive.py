"""Copies the journal to the vault."""
import shutil
from pathlib import Path

for file in Path("journal").glob("*/*.md"):
    copy = Path("vault", *file.parts[1:])
    if not copy.exists() or copy.stat().st_size != file.stat().st_size:
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
print("OK: the vault is up to date")
