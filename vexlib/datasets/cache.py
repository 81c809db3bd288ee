"""One path for the data: the manifest gives a file's address and hash, and pooch fills the cache."""

import os
import time
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pooch
import requests

DATA = Path(__file__).parents[2] / "data"
TIMEOUT = 10  # seconds
RETRY_AFTER = 600  # seconds; each chapter is its own process, and none should wait for a dead host again


class MissingCorpus(OSError):
    """A corpus file is not in the cache and could not be downloaded whole."""


@cache
def manifest() -> pd.DataFrame:
    """Size, hashes and address of every corpus file, indexed by its name in the cache."""
    return pd.read_csv(DATA / "MANIFEST.tsv", sep="\t", index_col="file", keep_default_na=False)


def cache_folder() -> Path:
    """The folder named by `VEXLIB_DATA`, or the user's usual cache."""
    return Path(os.environ.get("VEXLIB_DATA") or pooch.os_cache("vexlib"))


def fetch(name: str) -> Path:
    """The path of a corpus file with the right hash, downloaded first if need be."""
    entry, path = manifest().loc[name], cache_folder() / name
    hashes = filter(None, [entry.upstream_hash, entry.repacked_hash])
    if not (path.exists() and any(pooch.hashes.hash_matches(path, known) for known in hashes)):
        _download(name, entry.url, entry.upstream_hash)
    return path


def _download(name: str, url: str, known_hash: str) -> None:
    path = cache_folder() / name
    note = cache_folder() / f".unreachable-{urlsplit(url).hostname}"
    if note.exists() and time.time() - note.stat().st_mtime < RETRY_AFTER:
        raise MissingCorpus(f"{name}: its host was unreachable a moment ago; delete {note} to try again now")
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            url, known_hash, path.name, path.parent, downloader=pooch.HTTPDownloader(timeout=TIMEOUT)
        )
    except (requests.ConnectionError, requests.Timeout) as error:
        note.touch()
        raise MissingCorpus(f"{name}: could not reach {url}") from error
    except ValueError as error:
        raise MissingCorpus(f"{name}: the download from {url} is corrupt and was discarded") from error
    except OSError as error:
        raise MissingCorpus(f"{name}: could not be downloaded ({error})") from error
