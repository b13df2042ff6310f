"""Ranges of characters, for use between the brackets of a regular expression."""

# Thai, Lao, Burmese, Khmer, kana and Han: nothing shows where a word ends.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
)
LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
# Accents, and the vowel signs of India's scripts: part of a word, though \w leaves them out.
MARKS = "\u0300-\u036f\u0900-\u0963\u0980-\u0dff"
# Arabic's short vowels and its stretching stroke, and joiners: the word is the same without them.
OPTIONAL_MARKS = "\u0640\u064b-\u065f\u0670\u200c\u200d"
