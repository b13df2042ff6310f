"""Finds a data package in a conda channel."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from rattler import Client, RepoDataRecord


async def newest_build(
    client: "Client",
    channel: str,
    platform: Literal["noarch", "linux-64"],
    package: str,
    index_folder: Path,
) -> "RepoDataRecord":
    """`package` is a name with its versions, and the channel's index is kept in `index_folder`."""
    from rattler import Gateway

    gateway = Gateway(cache_dir=index_folder, client=client)
    found = await gateway.query([channel], [platform], [package], recursive=False)
    builds = [build for its_builds in found for build in its_builds]
    if not builds:
        raise LookupError(f"no package matches {package}")
    return max(builds, key=lambda build: (build.version, build.build_number))
