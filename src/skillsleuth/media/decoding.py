"""A stranger's bytes to samples or pixels, within limits."""

import io
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from skillsleuth.media.content import UnreadableMediaError
from skillsleuth.model import limits
from skillsleuth.model.turn import AudioEncoding

if TYPE_CHECKING:
    from av.container import InputContainer
    from PIL.Image import Image

SAMPLE_RATE = 16_000
_LOWEST_RATE = 4_000
MAX_SIDE = 2000

# FFmpeg's playlist formats would open URLs and files by themselves, past the address policy.
_AUDIO_FORMATS = "mp3,aac,mov,ogg,wav,flac,mpegts,matroska,aiff"
_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")

Samples = NDArray[np.int16]


def decode_audio(content: bytes) -> tuple[Samples, bool]:
    """Mono samples at SAMPLE_RATE, and whether the audio goes on after them."""
    import av

    limit, count = limits.MAX_AUDIO_SECONDS * SAMPLE_RATE, 0
    pieces: list[Samples] = []
    damaged = False
    try:
        for piece in _resampled(content):
            pieces.append(piece)
            count += len(piece)
            if count > limit:
                break
    except (av.FFmpegError, IndexError, ValueError):
        damaged = True
    if not count:
        raise UnreadableMediaError("the file is not audio in a known format")
    return np.concatenate(pieces)[:limit], damaged or count > limit


def audio_encoding(content: bytes) -> AudioEncoding | None:
    import av

    try:
        with _open(content) as container:
            codec = container.streams.audio[0].codec_context
            kbps = round((codec.bit_rate or 0) / 1000)
            seconds = (container.duration or 0) / av.time_base
            return AudioEncoding(codec.codec.canonical_name, kbps, codec.sample_rate, seconds)
    except (av.FFmpegError, IndexError, ValueError):
        return None


def _open(content: bytes) -> "InputContainer":
    import av

    options = {"format_whitelist": _AUDIO_FORMATS, "protocol_whitelist": "none"}
    # Before version 19, PyAV refuses a file whose tags are not UTF-8 unless it is told otherwise.
    is_strict = int(av.__version__.partition(".")[0]) < 19
    lenience: dict[str, Any] = {"metadata_errors": "ignore"} if is_strict else {}
    container: InputContainer = av.open(io.BytesIO(content), "r", options=options, **lenience)
    return container


def _resampled(content: bytes) -> Iterator[Samples]:
    import av

    resampler = av.AudioResampler(format="s16", layout="mono", rate=SAMPLE_RATE)
    with _open(content) as container:
        for packet in container.demux(audio=0):
            try:
                frames = packet.decode()
            except av.InvalidDataError:  # a tag or a torn frame, which any player skips
                continue
            for frame in frames:
                if frame.sample_rate < _LOWEST_RATE:
                    raise ValueError("resampled, one frame could fill gigabytes")
                for converted in resampler.resample(frame):
                    yield np.asarray(converted.to_ndarray()[0], dtype=np.int16)


def decode_image(content: bytes) -> "Image":
    """An upright RGB picture, at most MAX_SIDE pixels each way."""
    from PIL import Image, ImageOps

    too_large = f"the image has more than {limits.MAX_PIXELS // 10**6} million pixels"
    try:
        with warnings.catch_warnings(action="ignore"):
            file = Image.open(io.BytesIO(content), formats=_IMAGE_FORMATS)
            if file.width * file.height > limits.MAX_PIXELS:
                raise UnreadableMediaError(too_large)
            picture = ImageOps.exif_transpose(file).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise UnreadableMediaError(too_large) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise UnreadableMediaError("the file is not a whole PNG, JPEG, GIF or WebP") from error
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    return _flattened(picture)


def is_animated(content: bytes) -> bool:
    from PIL import Image

    file = Image.open(io.BytesIO(content), formats=_IMAGE_FORMATS)
    try:  # the further frames of an MPO photo are previews
        return file.format != "MPO" and getattr(file, "is_animated", False)
    except (OSError, SyntaxError, ValueError, IndexError):  # there is more, but it is damaged
        return True


def _flattened(picture: "Image") -> "Image":
    """Light lettering on a clear background needs a dark one behind it, and the reverse."""
    from PIL import Image, ImageStat

    opacity = picture.getchannel("A")
    light = opacity.getbbox() and ImageStat.Stat(picture.convert("L"), opacity).mean[0] > 127
    background = Image.new("RGBA", picture.size, "black" if light else "white")
    return Image.alpha_composite(background, picture).convert("RGB")
