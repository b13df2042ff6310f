import os

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.grammar import CoverOptions
from skillsleuth.workflows.grammar import cover_file
from tests.support.grammars import ABNF, JSGF, cover_text, messages, sentences, translations, xml


def refusal(text, **options):
    with pytest.raises(InputError) as caught:
        cover_text(text, **options)
    return str(caught.value)


def test_bnf_translations_count_words_and_rules_alike():
    cover = cover_text(
        """
        <<root>> = DIM THE <room> [LIGHTS] -> dim({3},0.5) // half way
        | CALL <name>
            -> call({2})
        .
        <room> = HALL -> hall
        FRONT ROOM -> lounge.
        <name> = DR.WHO | "MARY ANN" .
        """,
        at_least=6,
    )
    assert translations(cover) == {
        "DIM THE HALL": "dim(hall,0.5)",
        "DIM THE HALL LIGHTS": "dim(hall,0.5)",
        "DIM THE FRONT ROOM": "dim(lounge,0.5)",
        "DIM THE FRONT ROOM LIGHTS": "dim(lounge,0.5)",
        "CALL DR.WHO": "call(DR.WHO)",
        "CALL MARY ANN": "call(MARY ANN)",
    }


@pytest.mark.parametrize("marks", [("S", "SS"), ("*S*", "*SS*"), ("*S*", ""), ("", "")])
def test_bnf_marks_are_not_words(marks):
    text = "<<root>> = OPEN <it> {0}\n| SHUT <it> {0}\n.\n<it> = DOOR {1}\n| GATE {1}\n."
    cover = cover_text(text.format(*marks))
    assert translations(cover) == {"OPEN DOOR": None, "SHUT GATE": None}


def test_a_lone_s_is_a_letter():
    assert sentences(cover_text("<spell> ::= LETTER S | LETTER T .")) == ["LETTER S", "LETTER T"]


def test_jsgf_weights_tags_quotes_and_special_rules():
    cover = cover_text(
        "/** Licence. */ #JSGF V1.0 UTF-8 en;\ngrammar a.main; // public <no> = no;\n"
        'public <go> = /2.5e1f/ to "New  York" {ny} {a\\}b} | /0/ nowhere | /1/ <VOID> never\n'
        '  | /.5/ <NULL> import and/or "\\"public\\"";'
    )
    assert translations(cover) == {"to New York": "ny a}b", 'import and/or "public"': ""}
    assert cover.problems == ()


def test_every_public_rule_is_a_start_unless_one_is_chosen():
    text = JSGF + "public <a> = one; public <b> = two; <c> = three;"
    assert sentences(cover_text(text)) == ["one", "two"]
    assert sentences(cover_text(text, start=["<c>", "a"])) == ["one", "three"]
    assert "did you mean a?" in refusal(text, start=["aa"])
    assert "give --start" in refusal(JSGF + "<a> = one;")


def test_jsgf_imports(tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/hats.gram").write_text(
        "#JSGF V1.0; grammar shop.hats; public <size> = <own>; <own> = wide; public <hat> = cap;"
    )
    (tmp_path / "shoes.jsgf").write_text("#JSGF V1.0; grammar shop.shoes; public <size> = ten;")
    imports = JSGF + "import <shop.hats.*>; import <shop.shoes.size>;\n"

    def said(text):
        return sentences(cover_text(text, others=tmp_path))

    assert said(imports + "public <a> = <hats.size> <hat> <shop.shoes.size>;") == ["wide cap ten"]
    assert said(imports + "public <a> = <size> <main.size>; <size> = mine;") == ["mine mine"]
    assert said(JSGF + "public <a> = <shop.hats.hat>;") == ["cap"]
    for text, cause in {
        imports + "public <a> = <size>;": "could be <shop.hats.size> or <shop.shoes.size>",
        JSGF + "import <shop.hats.own>;": "<own> is not public",
        JSGF + "import <shop.hats.belt>;": "has no rule <belt>",
        JSGF + "import <shop.coats.*>;": "line 3, column 8: cannot import <shop.coats.*>",
    }.items():
        assert cause in refusal(text, others=tmp_path)


def test_abnf_declarations_repeats_tags_and_languages():
    cover = cover_text(
        "#ABNF 1.0 UTF-8; language en-GB; mode voice; root $pin; tag-format <semantics/1.0>;\n"
        "lexicon <a.pls>~<application/pls+xml>; meta 'a' is \"b; c\"; http-equiv 'd' is 'e';\n"
        "{var n;};\n"
        "private $pin = $GARBAGE oui!fr $digit<2-3 /0.4/> () $NULL root<0> {!{ if (n) {n} }!};\n"
        "public $digit = /3/ one {1} | /1./ two {2} | $VOID;"
    )
    assert cover.sentences == 12
    assert translations(cover) == {"oui one two": "1 2 if (n) {n}"}


def test_xml_elements():
    cover = cover_text(
        '\n<?xml version="1.0"?><!-- note -->'
        + xml(
            '<meta name="a" content="b"/><tag>var n;</tag><metadata><x>y</x></metadata>'
            '<rule id="main"><example>not this</example>"fish &amp; chips" <token>for two</token>'
            '<one-of><item weight=".5" repeat="2">now<tag><![CDATA[a<b]]></tag></item>'
            '<item><ruleref special="VOID"/></item><item/></one-of>'
            '<v:hint xmlns:v="urn:vendor">nor this</v:hint></rule>'
        )
    )
    assert translations(cover) == {
        "fish & chips for two now now": "a<b a<b",
        "fish & chips for two": "",
    }


def test_srgs_references_cross_files_forms_and_back(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/my towns.grxml").write_text(
        xml(
            '<rule id="main">leeds</rule>'
            '<rule id="far" scope="public">oslo <ruleref uri="../main.gram#how"/></rule>'
        )
    )
    text = ABNF + (
        "base <lib/>; root $trip; public $how = by sea;\n"
        "$trip = $<my%20towns.grxml> to $<my%20towns.grxml#far>~<application/srgs+xml>;"
    )
    (tmp_path / "main.gram").write_text(text)
    assert sentences(cover_text(text, others=tmp_path)) == ["leeds to oslo by sea"]
    private = text.replace("#far", "#main")
    assert "<main> is not public" in refusal(private, others=tmp_path)
    assert "there is no file" in refusal(text.replace("my%20", ""), others=tmp_path)


def test_a_reference_to_an_address_is_named_and_not_followed():
    cover = cover_text(ABNF + "public $a = here | $<builtin:grammar/digits>;")
    assert sentences(cover) == ["here"]
    assert "<builtin:grammar/digits> is not defined in any local" in messages(cover, "undefined")[0]


def test_a_reference_to_a_pipe_does_not_hang(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "there is no file" in refusal(ABNF + "public $a = $<pipe>;", others=tmp_path)


def test_xml_never_loads_a_dtd_or_an_entity(tmp_path):
    (tmp_path / "words.txt").write_text("leaked")
    dtd = tmp_path / "grammar.dtd"
    dtd.write_text('<!ENTITY word "leaked"><!ATTLIST item repeat CDATA "2">')
    doctype = f'<!DOCTYPE grammar SYSTEM "{dtd}">'
    assert sentences(cover_text(doctype + xml('<rule id="main"><item>hi</item></rule>'))) == ["hi"]
    for declaration in (
        doctype,
        f'<!DOCTYPE grammar [<!ENTITY word SYSTEM "{tmp_path}/words.txt">]>',
        f'<!DOCTYPE grammar [<!ENTITY % outer SYSTEM "{dtd}"> %outer;]>',
        '<!DOCTYPE grammar [<!ENTITY a "ha ha"><!ENTITY word "&a;&a;">]>',
    ):
        assert "entities are never loaded" in refusal(
            declaration + xml('<rule id="main">&word;</rule>')
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            JSGF + "public <a> = go |;",
            "line 3, column 18: expected a quoted phrase, a rule name, a",
        ),
        (JSGF + "public <a> = (go;", "line 3, column 17: expected ')', found ';'"),
        (JSGF + "public <a> go;", "line 3, column 12: expected '=', found 'go'"),
        (JSGF + "public <a> = go\n", "'*', '+', ';', '[' or '|', found the end of the file"),
        (JSGF + "public <a> = go {oops;", "found a '{' that begins no complete tag"),
        (JSGF + "<a> = x;\n<a> = y;", "line 4, column 1: <a> is already defined on line 3"),
        (JSGF + "<NULL> = x;", "<NULL> is reserved"),
        ("#JSGF V1.0;\npublic <a> = x;", "line 2, column 1: expected 'grammar', found 'public'"),
        (ABNF + "$a = go*;", "line 3, column 8: expected"),
        (ABNF + "$a = go<3-2>;", "line 3, column 8: the repeat 3-2 ends before it begins"),
        (ABNF + "root $b; $a = go;", "the root <b> is not defined"),
        ("<<a>> = GO -> go({2}) .", "line 1, column 12: expected {1} to {1}"),
        ("<<a>> = GO\n<b> = UP .", "line 2, column 5: expected"),
        (xml('<rule id="main"><item></rule>'), "line 2, column 25: expected </item>"),
        (xml('<rule id="main"><one-of>a</one-of></rule>'), "line 2, column 17: expected <item>"),
        (xml('<rule id="main"><item repeat="x"/></rule>'), "expected a repeat such as"),
        (xml('<rule id="main"><ruleref/></rule>'), "expected either a uri"),
        (xml('<rule id="main"><b/></rule>'), "<token> or <tag>, found <b>"),
        ('<?xml version="1.0"?><html/>', "expected an SRGS <grammar>"),
        ("\n  hello", "line 2, column 3: not a grammar"),
        (" // nothing", "the file is empty"),
    ],
)
def test_a_syntax_error_says_where_and_what_was_expected(text, message):
    assert refusal(text).startswith("main.gram")
    assert message in refusal(text)


@pytest.mark.parametrize(
    ("header", "word"),
    [
        ("", "here"),
        ("base <near/>;", "near"),
        ('meta "author" is "near/"; meta "base" is "far/"; lexicon <near/>;', "far"),
        ('meta "base" is "far/"; base <near/>;', "near"),
    ],
)
def test_an_abnf_base_declaration_comes_before_a_meta_one(tmp_path, header, word):
    for name in ("here", "near", "far"):
        folder = tmp_path if name == "here" else tmp_path / name
        folder.mkdir(exist_ok=True)
        (folder / "other.gram").write_text(f"{ABNF}root $r; $r = {name};")
    (main := tmp_path / "main.gram").write_text(f"{ABNF}{header} public $a = $<other.gram>;")
    assert sentences(cover_file(main, CoverOptions()).cover) == [word]
