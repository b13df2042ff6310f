import json
from dataclasses import replace

import pytest

from skillsleuth.detectors.audience import in_category, is_for_children
from skillsleuth.model.errors import InputError
from skillsleuth.model.recording import Recording
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy, Skill
from skillsleuth.workflows.results.settings import new_judge
from tests.support.catalogues import bad_rows, read, saved, skills

EMAIL, FIRST_NAME = "alexa::profile:email:read", "alexa::profile:given_name:read"
OWL = Skill(
    "B0OWL00001",
    "Owl Facts",
    developer="Ada Finch",
    category="Kids",
    subcategory="Games",
    description="Hoots.\nAll night.",
    invocation_name="owl facts",
    example_phrases=("Alexa, open owl facts", "Another, please"),
    permissions=(EMAIL, FIRST_NAME),
    privacy_policy=PrivacyPolicy(
        PolicyStatus.UNREACHABLE, "https://owls.example/p", reason="it was not fetched"
    ),
    unstated=("terms_url",),
)
RECORD = {
    "Skill_link": "https://www.amazon.com/Owl-Facts/dp/B0OWL00001/ref=x?qid=1",
    "Skill name": "Owl Facts",
    "developer": {"name": "by Ada Finch"},
    "Categories": ["Alexa Skills", "Kids", "Games"],
    "Skill_description": "Description\nHoots.\nAll night.",
    "invocation": "owl facts",
    "utterances": ["“Alexa, open owl facts”", "“Another, please”"],
    "permissions": ["Email Address", "First Name"],
    "privacyPolicyUrl": "https://owls.example/p",
}
FORMS = {
    "numbered.csv": (
        ",ASIN,TITLE,Author,category.1,category.2,details,Invocation Name,Example 1,Example 2,"
        "Example 3,permission.Email_Address,permission.First_Name,permission.Reminders,"
        "Privacy Policy\n"
        r"7,B0OWL00001,Owl Facts,Ada Finch,Kids,Games,Hoots.\nAll night.,owl facts,"
        '"“Alexa, open owl facts”","Another, please",N/A,TRUE,1,False,owls.example/p\n'
    ),
    "lists.tsv": (
        "id\tname\tdeveloper\tcategory\tdescription\tinvocation_name\texamples\tscopes\tpolicy\n"
        "B0OWL00001\tOwl Facts\tAda Finch\tKids > Games\tHoots.<br>All night.\towl facts\t"
        f"['Alexa, open owl facts', 'Another, please']\t{EMAIL}, first name\thttps://owls.example/p\n"
    ),
    "lines.jsonl": f"{json.dumps(RECORD)}\n\n{{}}\n{json.dumps(RECORD)}\n",
    "array.json": json.dumps([RECORD], indent=2),
    "wrapped.json": json.dumps({"skills": [RECORD], "count": 1}),
    "late.json": json.dumps({"count": 1, "tags": ["a"], "skills": [RECORD]}, indent=1),
    "keyed.json": json.dumps({"B0OWL00001": RECORD}),
    "single.json": json.dumps(RECORD, indent=2),
}


def one(tmp_path, **record):
    options = record.pop("options", {})
    (entry,) = read(saved(tmp_path, "c.json", json.dumps([{"name": "Owl", **record}])), **options)
    return entry.skill


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_skill(tmp_path, name):
    (entry,) = read(saved(tmp_path, name, FORMS[name]))
    assert entry.skill == OWL


def test_a_spanish_listing(tmp_path):
    rows = [
        {
            "Name": name,
            "Developer": "de Ana de Luz",
            "Main Category": category,
            "Skill_permission": ["Nombre", "Nombre completo", "Telepatía"],
            "Skill_description": "Descripción\nBúhos.",
            "Sample_Invocation_Utterances": examples,
        }
        for name, category, examples in [
            ("Búhos", "Niños", ["“Alexa, abre datos de búhos”"]),
            ("Paso", "Salud y Bienestar", []),
        ]
    ]
    kids, health = skills(read(saved(tmp_path, "c.json", json.dumps(rows))))
    assert is_for_children(kids)
    assert in_category(health, "health")
    assert (kids.developer, kids.description) == ("Ana de Luz", "Búhos.")
    assert kids.permissions == (FIRST_NAME, "alexa::profile:name:read", "Telepatía")
    assert (kids.language, health.language) == ("es", "es")
    assert (kids.invocation_name, "invocation_name" in kids.unstated) == ("datos de búhos", True)


def test_a_name_may_begin_with_de(tmp_path):
    path = saved(tmp_path, "c.csv", "name,author\nA,de Vries\nB,Ada\nC,By the Sea\n")
    assert [s.developer for s in skills(read(path))] == ["de Vries", "Ada", "By the Sea"]


@pytest.mark.parametrize(
    ("record", "locale"),
    [
        ({"description": "Learn to say el gato and la casa with this skill."}, "en-US"),
        ({"description": "Mit der Eule kannst du dir das Wetter und die Zeit ansagen."}, "de-DE"),
        ({"description": "フクロウについての豆知識をおしえます"}, "ja-JP"),
        ({"url": "https://www.amazon.com.mx/dp/B0OWL00001"}, "es-MX"),
        ({"url": "https://www.amazon.com/dp/B0OWL00001", "examples": "Alexa, abre x"}, "es-US"),
        ({"country": "UK"}, "en-GB"),
        ({"locale": "fr_ca"}, "fr-CA"),
        ({"languages": "English (US), Spanish (MX)", "examples": "Alexa, abre x"}, "es-MX"),
        ({"locale": "de-DE", "options": {"locale": "en_in"}}, "en-IN"),
    ],
)
def test_the_locale(tmp_path, record, locale):
    assert one(tmp_path, **record).locale == locale


def test_a_phrase_that_the_store_cut_short_is_dropped(tmp_path):
    cut = f"“Alexa, ask owl facts {'about the owls ' * 4}of...\n    ”"
    skill = one(tmp_path, examples=[cut, "Next", "Alexa, open owl facts", "Well..."])
    assert skill.example_phrases == ("Alexa, open owl facts", "Well...")


def test_numbered_columns_are_read_in_the_order_of_their_numbers(tmp_path):
    skill = one(tmp_path, example_10="c", example_2="b", example_1="a")
    assert skill.example_phrases == ("a", "b", "c")


def test_text_that_was_once_misread_is_mended(tmp_path):
    for encoding in ("cp1252", "mac_roman"):
        garbled = "Ada’s Café".encode().decode(encoding)
        assert one(tmp_path, developer=f"{garbled} &amp; R&D").developer == "Ada’s Café & R&D"


def test_a_missing_column_is_not_an_empty_one(tmp_path, engines):
    def faults(**record):
        verdict = new_judge(engines).judge(
            Recording(one(tmp_path, permissions=["Email Address"], **record)),
            only=["missing-privacy-policy", "invalid-privacy-policy", "incomplete-privacy-policy"],
        )
        return [finding.rule for finding in verdict.findings], bool(verdict.not_checked)

    assert faults(policy="")[0] == faults(policy="None")[0] == ["missing-privacy-policy"]
    assert faults() == faults(policy="?") == faults(policy="yes") == ([], True)
    assert "permissions" in one(tmp_path, description="Hoots.").unstated
    assert "permissions" not in one(tmp_path, permissions=[]).unstated
    assert not one(tmp_path).has_listing


def test_a_short_row_leaves_the_rest_unknown_but_a_missing_key_is_empty(tmp_path):
    (short,) = skills(read(saved(tmp_path, "c.csv", "name,description,policy\nOwl,Hoots.\n")))
    assert "privacy_policy" in short.unstated
    lines = '{"name": "Owl", "about": "x"}\n{"name": "Elk", "policy": "https://e.example"}\n'
    owl, _ = skills(read(saved(tmp_path, "c.jsonl", lines)))
    assert owl.privacy_policy.status is PolicyStatus.NOT_DECLARED


def test_a_developers_address_is_no_permission(tmp_path):
    skill = one(tmp_path, description="Hoots.", email="ada@example.com", location="Leeds")
    assert (skill.permissions, "permissions" in skill.unstated) == ((), True)


def test_made_up_ids_tell_namesakes_apart_and_outlast_a_new_order(tmp_path):
    rows = ["Owl,Ada,Hoots.", "Owl,Bo,Hoots.", "Owl,Ada,Screeches.", "Owl,Ada,Hoots."]
    first = skills(read(saved(tmp_path, "a.csv", "\n".join(["name,by,about", *rows]))))
    assert len({skill.id for skill in first}) == len(first) == 3
    later = skills(read(saved(tmp_path, "b.csv", "name,by,about\nOwl,Bo,Now with elks.")))
    assert later == [replace(first[1], description="Now with elks.")]


def test_bad_rows_are_named_and_the_rest_go_on(tmp_path):
    text = (
        "id,name,about,permission.Reminders\n1,Owl,a,no\n,,b,no\n1,Elk,c,no\n2,Bat,d,maybe\n"
        "3,Ant,e,yes\n,Total: 5,,\nTotal,5,,1\n"
    )
    found = read(saved(tmp_path, "c.csv", text))
    assert [skill.name for skill in skills(found)] == ["Owl", "Ant"]
    causes = {3: "no name", 4: "came earlier", 5: "expected yes or no", 7: "a total", 8: "a total"}
    for bad, (line, cause) in zip(bad_rows(found), causes.items(), strict=True):
        assert bad.where.endswith(f"c.csv, line {line}")
        assert cause in bad.cause


def test_bad_json_is_named_by_its_line(tmp_path):
    found = read(saved(tmp_path, "c.jsonl", '{"name": \n{"name": "Owl"}\n[1]\n' + "[" * 5000))
    assert [bad.where[-1] for bad in bad_rows(found)] == ["1", "3", "4"]
    assert len(skills(found)) == 1
    items = [json.dumps({"id": f"s{n}", "about": "owls " * 200}) for n in range(200)]
    found = read(saved(tmp_path, "c.json", "[\n" + ",\n".join(items) + ',\n{"name": "cut'))
    assert len(skills(found)) == 200
    assert found[-2].where.endswith("line 201 (item 200)")
    assert found[-1].where.endswith("line 202")


def test_map(tmp_path):
    path = saved(tmp_path, "c.csv", "Stock list\nWat,Zin A,Zin B,policy\nOwl,Hi,Bye,see legal\n")
    columns = {"name": "wat", "examples": "Zin A+Zin B", "privacy-policy": ""}
    (skill,) = skills(read(path, columns=columns))
    assert (skill.name, skill.example_phrases) == ("Owl", ("Hi", "Bye"))
    assert "privacy_policy" in skill.unstated


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("wat,wie\nOwl,Ada\n", {}, "the columns are wat, wie. Say which does with --map"),
        ("name,by\n", {}, "no rows"),
        ("name\nOwl\n", {"columns": {"name": "wat"}}, "no such column"),
        ("name\nOwl\n", {"columns": {"colour": "name"}}, "no such field"),
        ("name\nOwl\n", {"locale": "Spanish"}, "--locale Spanish"),
        ('[{"name": "Owl",}]', {}, "line 1: not valid JSON"),
    ],
)
def test_a_file_that_is_of_no_use(tmp_path, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path, "c.txt", text), **options)


@pytest.mark.parametrize(
    ("header", "row", "field", "value"),
    [
        ("category", '"Games, Kids"', "category", "Kids"),
        ("category", "Sports; Niños", "category", "Kids"),
        ("category", '"Games, Trivia & Accessories"', "category", "Games, Trivia & Accessories"),
        ("content rating", "Not mature", "content_rating", ""),
        ("guidance,mature", "no,yes", "content_rating", "Mature"),
        ("account linking", "Nicht erforderlich", "account_linking", False),
        ("Email verified,First Name", "yes,yes", "permissions", (FIRST_NAME,)),
        ("Email Address", "yes", "permissions", (EMAIL,)),
        (
            "example 1,example 2,example 3",
            ',Another,"Alexa, open owls"',
            "example_phrases",
            ("Alexa, open owls",),
        ),
    ],
)
def test_a_cell_is_not_taken_for_what_it_resembles(tmp_path, header, row, field, value):
    (skill,) = skills(read(saved(tmp_path, "owls.csv", f"name,{header}\nOwls,{row}\n")))
    assert getattr(skill, field) == value
