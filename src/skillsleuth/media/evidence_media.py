"""Small copies of clips and images, for a report to show. They are encoded afresh, so that a
stranger's file never reaches the reader's browser and every browser can play them."""

import io

from skillsleuth.media.decoding import SAMPLE_RATE, decode_audio, decode_image
from skillsleuth.model.finding import Exhibit
from skillsleuth.model.turn import Source

MAX_SIDE = 960
JPEG_QUALITY = 80
BIT_RATE = 32_000  # so the longest clip that is decoded takes under 1 MB


def exhibit(source: Source, url: str, content: bytes) -> Exhibit:
    if source is Source.AUDIO:
        return Exhibit(url, "audio/mpeg", _as_mp3(content))
    return Exhibit(url, "image/jpeg", _as_jpeg(content))


def _as_jpeg(content: bytes) -> bytes:
    picture, out = decode_image(content), io.BytesIO()
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    picture.save(out, "JPEG", quality=JPEG_QUALITY)
    return out.getvalue()


def _as_mp3(content: bytes) -> bytes:
    import av

    samples, _ = decode_audio(content)
    frame = av.AudioFrame.from_ndarray(samples[None, :], format="s16", layout="mono")
    frame.sample_rate = SAMPLE_RATE
    out = io.BytesIO()
    with av.open(out, "w", format="mp3") as container:
        stream = container.add_stream("libmp3lame", rate=SAMPLE_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = BIT_RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return out.getvalue()
