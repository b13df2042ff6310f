"""Writes the table that tells languages apart, from wordfreq's lists and the packs' own text.

Run it after adding a pack. With --hold-out, every fourth example of each pack is left out of the
table and identified, which gives the figures in the manual; run it again without before committing.
"""

import argparse
import gzip
import re
from collections import Counter

import msgpack
import numpy as np
import wordfreq

from skillsleuth.corpora import packs, word_costs
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.identify import MOST_COST, UNKNOWN, identify, pieces, written_words
from skillsleuth.language.scripts import LATIN, UNSPACED

LISTED, LISTED_WITHOUT_PACK, LISTED_BY_DEFAULT = 5000, 900, 14000  # words of a language
COMMON = 150  # words of a language on which a finding about it may rest
SPELT = 12000  # words of a language from which its spelling is learnt
OWN_SHARE = 0.3  # of a pack's examples in its frequencies
UNLISTED = 2e-7  # the frequency of a word that a list lacks
GRAMMAR = 4e-4  # from this frequency on, an English word is seldom borrowed
IS_LATIN = re.compile(f"[{LATIN}]")
IS_UNSPACED = re.compile(f"[{UNSPACED}]")

Shares = dict[str, float]


def examples(language: str) -> list[str]:
    files = sorted((packs.FOLDER / language / "examples").glob("*.txt"))
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and line[0] not in "#["]


def general(language: str) -> Shares:
    """wordfreq's, less the English that every one of its lists has in it."""
    if language not in wordfreq.available_languages("small"):
        return {}
    listed = wordfreq.get_frequency_dict(language, "small")
    english = wordfreq.get_frequency_dict(DEFAULT_LANGUAGE, "small")
    stray = 0 if listed is english else 3 * listed.get("with", 0) / english["with"]
    is_latin = sum(bool(IS_LATIN.match(word)) for word in list(listed)[:100]) > 50
    return {
        word: share - stray * english.get(word, 0)
        for word, share in listed.items()
        if share > stray * english.get(word, 0)
        and bool(IS_LATIN.match(word)) == is_latin
        and (written_words(word) == [word] or IS_UNSPACED.match(word))
    }


def frequencies(language: str, sentences: list[str]) -> Shares:
    shares = Counter(general(language))
    # Names and quotations in the examples are not of the language.
    own = (re.sub(r'"[^"]*"|\S+\.\w\S*', " ", sentence) for sentence in sentences)
    said = (w for s in own for at, w in enumerate(written_words(s)) if not (at and w[0].isupper()))
    counts = Counter(word.casefold() for word in said)
    signs = packs.table(language, "text").get("signs", {})
    counts.update(signs.get("common", "").split() * 2)
    by_script = Counter[bool]()
    for word, count in counts.items():
        by_script[bool(IS_LATIN.match(word))] += count
    english = wordfreq.get_frequency_dict(DEFAULT_LANGUAGE, "small")
    for word, count in counts.items():
        is_latin = bool(IS_LATIN.match(word))
        is_stray = word not in shares and count < 3 and english.get(word, 0) > 1e-5
        is_stray |= is_latin and "script" in signs and not signs.get("mixes")
        # A language that is also written in Latin letters has frequencies for each script.
        total = by_script[is_latin] if signs.get("mixes") else counts.total()
        if not is_stray:
            shares[word] += OWN_SHARE * (count - 0.7) / total
    return dict(shares.most_common())


def piece_shares(shares: Shares) -> Shares:
    latin, other = Counter[str](), Counter[str]()
    for rank, (word, share) in enumerate(shares.items()):
        if not IS_LATIN.match(word):
            other.update(dict.fromkeys(word, share))
        elif rank < SPELT:
            latin.update(pieces(word))
    in_latin, in_other = max(latin.total(), 20000), other.total()
    return {p: n / in_latin for p, n in latin.items()} | {
        p: n / in_other for p, n in other.items() if n > 3e-6 * in_other
    }


def add_traditional(chinese: Shares) -> None:
    """wordfreq lists simplified characters alone, so the others would all pass for Japanese."""
    for code, simple in wordfreq_data("_chinese_mapping.msgpack.gz").items():
        if simple in chinese:
            chinese.setdefault(chr(code), chinese[simple] / 2)


def wordfreq_data(name: str) -> dict[int, str]:
    packed = gzip.decompress((wordfreq.DATA_PATH / name).read_bytes())
    return dict(msgpack.unpackb(packed, strict_map_key=False))


def as_costs(shares: np.ndarray) -> np.ndarray:
    return np.log(shares.max(axis=1, keepdims=True) / shares)


def table(sentences: dict[str, list[str]]) -> bytes:
    languages = sorted({*wordfreq.available_languages("small"), *packs.languages(), UNKNOWN})
    shares = [frequencies(language, sentences.get(language, [])) for language in languages]
    spelling = list(map(piece_shares, shares))
    add_traditional(spelling[languages.index("zh")])
    default = languages.index(DEFAULT_LANGUAGE)
    borrows = np.array([not all(map(IS_LATIN.match, list(each)[:50])) for each in shares])

    words: set[str] = set()
    for language, each in zip(languages, shares, strict=True):
        most = LISTED if language in packs.languages() else LISTED_WITHOUT_PACK
        ranked = [word for word in each if not IS_UNSPACED.match(word)]
        words.update(ranked[: LISTED_BY_DEFAULT if language == DEFAULT_LANGUAGE else most])
    listed = sorted(words)
    found = np.array([[each.get(word, 0) for each in shares] for word in listed])
    latin = np.array([bool(IS_LATIN.match(word)) for word in listed])
    # Every language borrows English nouns and verbs, and those with another script do so most.
    english = found[:, [default]]
    loans = np.where(english > GRAMMAR, 0.004, np.where(borrows, 0.15, 0.02)) * english
    loans[:, languages.index(UNKNOWN)] = 0
    floor = np.where(latin[:, None], UNLISTED, np.where(borrows, UNLISTED, 1e-12))
    by_word = as_costs(found + loans + floor)

    seen = Counter[str]()
    for each in spelling:
        seen.update(each)
    parts = sorted(p for p, share in seen.items() if share > 6e-5 or len(p) == 1)
    spelt = np.array([[each.get(part, 0) for each in spelling] for part in parts])
    latin = np.array([bool(IS_LATIN.search(part)) for part in parts])[:, None]
    rare = np.array([1e-5 if len(part) > 1 else 1e-6 for part in parts])[:, None]
    spelt += np.where(latin, rare + 0.5 * borrows * spelt[:, [default]], 1e-12 + 1e-8 * borrows)
    by_piece = as_costs(spelt)

    keys = [*listed, *(word_costs.PIECE + part for part in parts)]
    costs = np.minimum(np.vstack([by_word, by_piece]).round(), MOST_COST) + word_costs.ZERO
    rows = zip(keys, costs.astype(np.uint8), strict=True)
    lines = [f"{key}\t".encode() + row.tobytes() for key, row in rows]
    for language, each in zip(languages, shares, strict=True):
        common = [word for word in each if IS_LATIN.match(word)][:COMMON]
        if language in packs.languages() and common:
            lines.append(f"{word_costs.COMMON}{language}\t{' '.join(sorted(common))}".encode())
    return b"\n".join([" ".join(languages).encode(), *sorted(lines)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hold-out", action="store_true")
    holds_out = parser.parse_args().hold_out
    every = {language: examples(language) for language in packs.languages()}
    kept = {k: [s for at, s in enumerate(v) if at % 4 or not holds_out] for k, v in every.items()}
    word_costs.FILE.write_bytes(gzip.compress(table(kept), 6, mtime=0))
    for language, sentences in every.items() if holds_out else ():
        if held := sentences[::4]:
            right = sum(identify(sentence) == language for sentence in held)
            lower = sum(identify(sentence.lower()) == language for sentence in held)
            print(f"{language}: {right} of {len(held)}; in lower case {lower}")


if __name__ == "__main__":
    main()
