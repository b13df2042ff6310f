"""A WordNet of a dozen senses, in the real file format."""

SENSES = {
    "noun": [
        ("birthday", "an anniversary of the day on which a person was born"),
        ("birthday natal_day", "the date on which a person was born"),
        ("shop store", "a mercantile establishment"),
        ("bank riverside", "sloping land beside water"),
        ("bank lender", "an institution that takes a deposit of money"),
        ("gift present 4-leaf_clover", "something given"),
        ("stool seat", "a simple chair"),
        ("stool shit dump", "what the bowels pass"),
        ("stool plop", "vulgar slang for the same"),
    ],
    "verb": [
        ("register record", "enter in a list"),
        ("register file record", "record in a public office"),
        ("buy purchase", "obtain by paying"),
        ("pick_up collect", "take into one's keeping"),
    ],
    "adj": [("big large galore(ip)", "above average in size")],
    "adv": [("quickly rapidly", "with speed")],
}


def write_wordnet(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for part, senses in SENSES.items():
        data, offsets = "  1 A licence heads each file.\n", {}
        index = data
        for words, gloss in senses:
            offset, names = f"{len(data):08d}", words.split()
            listed = " ".join(f"{name} 0" for name in names)
            data += f"{offset} 03 {part[0]} {len(names):02x} {listed} 000 | {gloss}  \n"
            for name in names:
                offsets.setdefault(name.partition("(")[0], []).append(offset)
        for name, its in sorted(offsets.items()):
            index += f"{name} {part[0]} {len(its)} 1 @ {len(its)} 0 {' '.join(its)}  \n"
        (folder / f"data.{part}").write_text(data)
        (folder / f"index.{part}").write_text(index)
    return folder
