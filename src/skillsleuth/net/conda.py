"""Fetches a data package from a conda channel."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rattler import Client, Gateway
from rattler.package_streaming import download_and_extract

TIMEOUT_SECONDS = 120


def extract_package(channel: str, package: str, folder: Path) -> int:
    """Put its newest build in folder/package, and return the size of the download.

    `package` is a name with its versions.
    """
    # A thread of its own, since the caller's may already be running an event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _extract(channel, package, folder)).result()


async def _extract(channel: str, package: str, folder: Path) -> int:
    client = Client(timeout=TIMEOUT_SECONDS)
    gateway = Gateway(cache_dir=folder / "index", client=client)
    found = await gateway.query([channel], ["noarch"], [package], recursive=False)
    builds = [build for its_builds in found for build in its_builds]
    if not builds:
        raise LookupError(f"no package matches {package}")
    newest = max(builds, key=lambda build: (build.version, build.build_number))
    await download_and_extract(client, newest.url, folder / "package", newest.sha256)
    return newest.size or 0
