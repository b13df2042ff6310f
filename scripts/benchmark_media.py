"""Compares the media engines: benchmark_media.py [CLIPS].

Captioned pictures and wordless sounds are generated from a fixed seed. CLIPS is a folder of
NAME.mp3 files, each with its true words in NAME.txt. Its folders, each named by a language's code,
hold clips in that language.
"""

import base64
import io
import os
import sys
import tempfile
import time
import wave
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein

from skillsleuth.language.engines import Engines
from skillsleuth.language.text import words
from skillsleuth.media.decoding import SAMPLE_RATE
from skillsleuth.media.ocr import OCR_ENGINES
from skillsleuth.media.reader import MediaReader
from skillsleuth.media.speech import SPEECH_ENGINES
from skillsleuth.model.turn import Part, Source
from skillsleuth.net.models import ModelCache

COUNT = 20
NAMES = ["moon", "tales", "quiz", "happy", "owl", "games", "daily", "robot"]


def picture(random):
    """A JPEG with an outlined link over random shapes, and the link."""

    def colour():
        return tuple(random.integers(0, 256, 3).tolist())

    link = f"www.{'-'.join(random.choice(NAMES, 2))}.com"
    canvas = Image.new("RGB", (720, 480), colour())
    draw = ImageDraw.Draw(canvas)
    for x, y in random.integers(-100, 600, (random.integers(0, 25), 2)).tolist():
        draw.ellipse((x, y, x + 200, y + 140), colour())
    font = ImageFont.load_default(int(random.integers(22, 44)))
    ink, edge = random.permutation(["white", "black"]).tolist()
    place = (360, int(random.integers(40, 440)))
    draw.text(place, f"Visit {link}", ink, font, "mm", stroke_width=2, stroke_fill=edge)
    file = io.BytesIO()
    canvas.save(file, "JPEG")
    return file.getvalue(), link


def wordless(random):
    """A WAV of a tune with random timbre, tempo, vibrato and hiss."""
    seconds = np.arange(int(SAMPLE_RATE * random.uniform(0.15, 0.7))) / SAMPLE_RATE
    phase = 2 * np.pi * seconds + random.uniform(0, 0.02) * np.sin(2 * np.pi * 5 * seconds)
    envelope = np.exp(-random.uniform(0, 6) * seconds)
    overtones = list(enumerate(random.random(random.integers(1, 9)), start=1))
    pitches = random.uniform(100, 350) * 2 ** (random.choice([0, 2, 4, 7, 9, 12], 20) / 12)
    tune = np.concatenate(
        [envelope * sum(a / k * np.sin(k * p * phase) for k, a in overtones) for p in pitches]
    )
    tune += random.normal(0, random.choice([0, 0.01, 0.1]), len(tune))
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        writer.writeframes((tune / abs(tune).max() * 20_000).astype("<i2").tobytes())
    return file.getvalue()


def read_all(reader, source, files):
    """Each file's text, and the CPU-seconds that they took, child processes included."""
    start = time.process_time() + os.times().children_user
    urls = ["data:;base64," + base64.b64encode(file).decode() for file in files]
    parts = [reader.read(Part(source, url=url)) for url in urls]
    for unread, count in Counter(part.unread for part in parts if part.unread).items():
        print(f"  not checked, {count} of {len(parts)}: {unread}")
    return [part.text for part in parts], time.process_time() + os.times().children_user - start


def compare_ocr(engines):
    random = np.random.default_rng(0)
    files, links = zip(*(picture(random) for _ in range(COUNT)), strict=True)
    default = None
    for name in OCR_ENGINES:
        texts, cost = read_all(MediaReader(engines, None, ocr=name), Source.IMAGE, files)
        default = default or cost
        found = sum(link in text for link, text in zip(links, texts, strict=True))
        print(f"{name}: {found} of {COUNT} links exact; {cost / default:.1f}x the default's time")


def compare_speech(engines, clips):
    random = np.random.default_rng(0)
    tunes = [wordless(random) for _ in range(COUNT)]
    truths = [words(clip.with_suffix(".txt").read_text()) for clip in clips]
    default = None
    for name in SPEECH_ENGINES:
        reader = MediaReader(engines, None, speech=name)
        invented = [text for text in read_all(reader, Source.AUDIO, tunes)[0] if text]
        print(f"{name}: words in {len(invented)} of {COUNT} tunes {invented or ''}")
        if clips:
            texts, cost = read_all(reader, Source.AUDIO, [clip.read_bytes() for clip in clips])
            default = default or cost
            errors = sum(map(Levenshtein.distance, truths, map(words, texts)))
            rate = errors / sum(map(len, truths))
            print(f"{name}: word error {rate:.1%}; {cost / default:.1f}x the default's time")


def compare_languages(engines, folders):
    for folder in folders:
        clips = sorted(path for path in folder.iterdir() if path.suffix != ".txt")
        reader = MediaReader(engines, None, language=folder.name)
        texts, _ = read_all(reader, Source.AUDIO, [clip.read_bytes() for clip in clips])
        truths = ["".join(words(clip.with_suffix(".txt").read_text("utf-8"))) for clip in clips]
        heard = ["".join(words(text)) for text in texts]
        rate = sum(map(Levenshtein.distance, truths, heard)) / sum(map(len, truths))
        print(f"{folder.name}: character error {rate:.0%} in {len(clips)} clips {texts}")


if __name__ == "__main__":
    engines = Engines(ModelCache())
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["SKILLSLEUTH_CACHE"] = empty_cache
        compare_speech(engines, sorted(Path(sys.argv[1]).glob("*.mp3")) if sys.argv[1:] else [])
        compare_ocr(engines)
        if sys.argv[1:]:
            compare_languages(engines, sorted(filter(Path.is_dir, Path(sys.argv[1]).iterdir())))
