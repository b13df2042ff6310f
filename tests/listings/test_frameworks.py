"""Models and manifests as each framework keeps them."""

import json

import pytest
from hypothesis import given

import skillsleuth
from skillsleuth.listings.documents.document import UNKNOWN
from skillsleuth.listings.documents.script_values import Script
from skillsleuth.listings.folder import SkillFolder
from skillsleuth.listings.frameworks.alexa_app import expansions
from skillsleuth.listings.skill_package.interaction_model import read_interaction_model
from skillsleuth.model.errors import InputError
from tests.fuzz.damage import damaged_text, fuzzing
from tests.support.skills import intent, manifest, model, write_files

QUICK = skillsleuth.AuditOptions(offline=True, max_turns=10)
HANDLER = "exports.handler = () => {};"
HELP = {"interactionModel": {"languageModel": {"intents": [{"name": "AMAZON.HelpIntent"}]}}}
JOVO_3 = {
    "invocation": {"alexaSkill": "tea house", "googleAction": "Tea House"},
    "intents": [
        {
            "name": "Pour",
            "phrases": ["pour {cups} of {tea}"],
            "inputs": [
                {"name": "cups", "type": {"alexa": "AMAZON.NUMBER", "dialogflow": "@sys.number"}},
                {"name": "tea", "type": "Tea", "alexa": {"samples": ["{tea}"]}},
            ],
        },
        {"name": "Yes", "alexa": {"name": "AMAZON.YesIntent"}, "phrases": ["do"]},
    ],
    "inputTypes": [{"name": "Tea", "values": [{"value": "green", "id": 1, "synonyms": ["jade"]}]}],
    "alexa": HELP,
}
JOVO_4 = {
    "version": "4.0",
    "invocation": {"alexa": "tea house"},
    "intents": {
        "Pour": {
            "phrases": ["pour {cups} of {tea}"],
            "entities": {
                "cups": {"type": {"alexa": "AMAZON.NUMBER"}},
                "tea": {"type": "Tea", "alexa": {"samples": ["{tea}"]}},
            },
        },
        "Yes": {"alexa": {"name": "AMAZON.YesIntent"}, "phrases": ["do"]},
    },
    "entityTypes": {"Tea": {"values": [{"value": "green", "id": "1", "synonyms": ["jade"]}]}},
    "alexa": HELP,
}


def skills_in(folder, files):
    return SkillFolder(write_files(folder, files)).skills()


def values_of(skill):
    return {kind.name: [value.value for value in kind.values] for kind in skill.model.types}


@pytest.mark.parametrize("source", [JOVO_3, JOVO_4], ids=["3", "4"])
def test_jovos_model_is_built_for_alexa(tmp_path, source):
    (skill,) = skills_in(tmp_path, {"models/en-US.json": source})
    pour, yes, _ = skill.model.intents
    assert (skill.invocation_name, yes.name) == ("tea house", "AMAZON.YesIntent")
    slots = [(slot.type, slot.samples) for slot in pour.slots]
    assert slots == [("AMAZON.NUMBER", ()), ("Tea", ("{tea}",))]
    assert [(v.id, v.synonyms) for v in skill.model.types[0].values] == [("1", ("jade",))]
    assert read_interaction_model(tmp_path / "models/en-US.json") == skill.model


def test_samples_are_not_added_to_a_frameworks_own_format(cli, tmp_path):
    done = cli("paraphrase", write_files(tmp_path / "tea", {"models/en-US.json": JOVO_4}), "--fix")
    assert (done.returncode, "Alexa's own JSON" in done.stderr) == (2, True)


JOVO_4_PROJECT = """
const { ProjectConfig } = require('@jovotech/cli-core');
const listing = { name: 'Tea House', description: 'Pours ' + `${require('./drink.json')}.` };
const project = new ProjectConfig({
  defaultStage: 'dev',
  plugins: [new AlexaCli({ locales: { en: ['en-GB', 'en-IN'] } })],
  stages: {
    dev: { models: { override: { en: { invocation: 'tea test' } } } },
    prod: {
      models: { override: { en: { invocation: 'tea room' } } },
      plugins: [new AlexaCli({
        skillId: process.env.SKILL_ID || 'amzn1.ask.skill.tea',
        files: { 'skill-package/skill.json': { manifest: {
          publishingInformation: { locales: { en: { ...listing, summary: summary() } } },
        } } },
      })],
    },
  },
});
module.exports = project;
"""


def test_jovo_4s_configuration_is_read_without_being_run(tmp_path):
    files = {"models/en.json": JOVO_4, "jovo.project.js": JOVO_4_PROJECT, "drink.json": '"tea"'}
    british, indian = skills_in(tmp_path, files)
    assert (british.id, british.locale, indian.locale) == ("amzn1.ask.skill.tea", "en-GB", "en-IN")
    assert (indian.invocation_name, indian.description) == ("tea room", "Pours tea.")
    assert ({"summary", "permissions"} <= set(indian.unstated), indian.defects) == (True, ())


def test_jovo_3s_configuration_is_laid_over_its_build(tmp_path):
    files = {
        "models/en-US.js": f"const model = {JOVO_3!r};\nmodule.exports = model;",
        "project.js": """module.exports = {
            alexaSkill: { manifest: { permissions: [{ name: 'asked' }] } },
            languageModel: { 'en-US': { intents: [{ name: 'Sip', phrases: ['sip'] }] } },
        };""",
        "platforms/alexaSkill/skill-package/skill.json": manifest(),
        "platforms/alexaSkill/skill-package/interactionModels/custom/en-US.json": model(),
    }
    (skill,) = skills_in(tmp_path, files)
    assert (skill.category, skill.permissions, skill.unstated) == ("GAMES", ("asked",), ())
    assert [i.name for i in skill.model.intents if not i.is_built_in] == ["Pour", "Sip"]


@pytest.mark.parametrize(
    "source",
    [
        {"models/en-US.json": JOVO_4, "src/app.ts": "@Intents(['Brew'])"},
        {"models/en-US.js": "module.exports = { invocation: 'tea', intents: load() };"},
        {},
    ],
    ids=["outdated", "computed", "none"],
)
def test_jovos_build_stands_in_for_its_sources(tmp_path, source):
    built = "build/{}/platform.alexa/skill-package/interactionModels/custom/en-US.json"
    files = {built.format("dev"): model(intent("Try")), built.format("prod"): model(intent("Brew"))}
    assert skills_in(tmp_path, source | files)[0].model_file == built.format("prod")


@pytest.mark.parametrize(
    ("build", "model_file", "manifest_file"),
    [
        (".deploy/production", "model-en-US.json", "skill.json"),
        (
            ".deploy/tale",
            "skill-package/interactionModels/custom/en-US.json",
            "skill-package/skill.json",
        ),
    ],
    ids=["litexa", "skill flow builder"],
)
def test_a_story_is_audited_by_its_build(tmp_path, build, model_file, manifest_file):
    parts = {model_file: model(intent("Go")), manifest_file: manifest(), "lambda/index.js": HANDLER}
    files = {f"{at}/{name}": parts[name] for at in (build, ".deploy/development") for name in parts}
    folder = SkillFolder(write_files(tmp_path, files))
    assert folder.skill("en-US").manifest_file == f"{build}/{manifest_file}"
    assert folder.code().entry == tmp_path / build / "lambda/index.js"
    assert build in folder.notices[0]


@pytest.mark.parametrize(
    ("file", "content", "advice"),
    [
        ("litexa/main.litexa", "launch", "litexa deploy"),
        ("tale/abcConfig.json", {}, "alexa-sfb build"),
        ("models/en.json", "", r"models/en\.json is empty"),
        ("skill.json", {"manifest": {"apis": {"smartHome": {}}}}, "declares smartHome"),
    ],
)
def test_why_there_is_no_model(tmp_path, file, content, advice):
    with pytest.raises(InputError, match=advice):
        skills_in(tmp_path, {file: content})


def test_the_listing_of_an_unbuilt_story_is_judged_as_far_as_it_is_written(tmp_path):
    listing = json.dumps(manifest()).replace("Choose your way", "Give us five stars! Walk")
    files = {"litexa/main.litexa": "launch", "skill.js": f"module.exports = {listing};"}
    (result,) = skillsleuth.audit(write_files(tmp_path, files), QUICK).skills
    assert (result.status, "litexa deploy" in result.problem) == ("failed", True)
    assert [finding.rule for finding in result.findings] == ["positive-rating-request"]


@pytest.mark.parametrize(
    ("samples", "found"),
    [
        ({}, set()),
        ({"utterances.txt": "AlexaPour pour"}, {"example-phrase-unmatched"}),
    ],
    ids=["guessed", "known"],
)
def test_samples_that_are_guessed_prove_nothing(tmp_path, samples, found):
    listing = json.dumps(manifest()).replace("open paper lantern", "ask paper lantern for some tea")
    files = {
        "schema.json": {"intents": [{"intent": "AlexaPour"}]},
        "skill.json": listing,
        "skillsleuth.toml": 'invocation-name = "paper lantern"',
    }
    (result,) = skillsleuth.audit(write_files(tmp_path, files | samples), QUICK).skills
    assert {finding.rule for finding in result.findings if finding.severity != "note"} == found
    assert any("only partly known" in gap.reason for gap in result.not_checked) != bool(samples)


def test_voxas_speech_assets(tmp_path):
    files = {"src/handler.js": HANDLER}
    for stage in ("production", "staging"):
        files[f"speech-assets/alexa/{stage}-manifest.json"] = manifest(locales=["en-US", "de-DE"])
        for locale in ("en-US", "de-DE"):
            files[f"speech-assets/alexa/{locale}/{stage}-interaction.json"] = model(intent("Go"))
    _, german = skills_in(tmp_path, files)
    assert german.model_file == "speech-assets/alexa/de-DE/production-interaction.json"
    assert german.manifest_file == "speech-assets/alexa/production-manifest.json"


SERVERLESS = """
plugins: [serverless-alexa-skills]
custom:
  names: {prod: Tea House}
  alexa:
    skills:
      - id: ${env:SKILL_ID}
        manifest:
          publishingInformation:
            locales:
              en-GB:
                name: The ${self:custom.names.${opt:stage, 'prod'}}
                description: ${env:DESCRIPTION}
          privacyAndCompliance: {isChildDirected: true}
        models:
          en-GB:
            interactionModel:
              languageModel:
                invocationName: tea house
                intents: ${file(./speech.yml):intents}
"""
SPEECH = {"speech.yml": "intents:\n- {name: Agree, samples: [yes, on]}"}


def test_a_skill_inside_serverless_yml(tmp_path):
    (skill,) = skills_in(tmp_path, {"serverless.yml": SERVERLESS} | SPEECH)
    assert (skill.locale, skill.name, skill.child_directed) == ("en-GB", "The Tea House", True)
    assert (skill.unstated, skill.defects) == (("description",), ())
    assert skill.model.intent("Agree").samples == ("yes", "on")


def test_a_file_that_serverless_yml_cannot_include_is_named(tmp_path):
    with pytest.raises(InputError, match=r"speech\.yml: not valid YAML at line"):
        skills_in(tmp_path, {"serverless.yml": SERVERLESS, "speech.yml": "intents: [{"})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("const { a: b } = require('./parts'); module.exports = [b];", [1]),
        ("import { a } from './typed'; export default { a } as Parts;", {"a": "x y"}),
        ("const n = 1; function f() { const n = 2; } module.exports = n;", 1),
        ("const m = { l: [1] }; m.l.push(f()); module.exports = m;", {"l": [1, UNKNOWN]}),
        ("const m = { a: 1 }; if (f()) m.a = 2; module.exports = m;", {"a": UNKNOWN}),
        ("module.exports = [process.env.A || 'a', load() || []];", ["a", UNKNOWN]),
        ("const a = [b], b = [a]; module.exports = require('./main').a || 1;", 1),
    ],
)
def test_what_a_script_spells_out(tmp_path, text, value):
    parts = {"parts.js": "exports.a = 1;", "typed.ts": "export const a = ['x', 'y'].join(' ');"}
    write_files(tmp_path, parts | {"main.js": text})
    assert Script(tmp_path / "main.js", tmp_path).exported() == value


ALEXA_APP = """
var alexa = require('alexa-app');
var app = new alexa.app('tea_house');
var teas = require('./teas');
app.dictionary = { want: ['want', 'need'] };
app.customSlot('Tea', [...teas, { value: 'black', synonyms: ['{strong|dark}'] }]);
// app.intent('Spill', { utterances: ['spill'] }, spill);
app.intent('Pour', {
  slots: { Kind: 'Tea', Cups: 'NUMBER', Guest: 'AMAZON.LITERAL' },
  utterances: ['I {want} {1-3|Cups} of {-|Kind}', '{please |}serve {ann|bo|Guest}'],
}, function (request, response) {});
app.intent('AMAZON.StopIntent', function (request, response) {});
require('./intents/sip')(app);
"""
APP_PARTS = {
    "teas.js": "module.exports = ['green', 'mint\\u00e9'];",
    "intents/sip.js": "module.exports = (a) => a.intent('Sip', {utterances: ['sip', more()]}, f)",
}


def test_alexa_apps_model_is_read_from_its_code(tmp_path):
    folder = SkillFolder(write_files(tmp_path, {"index.js": ALEXA_APP} | APP_PARTS))
    skill = folder.skill("en-US")
    assert {i.name: i.samples for i in skill.model.intents} == {
        "Pour": (
            *("I want {Cups} of {Kind}", "I need {Cups} of {Kind}"),
            *("please serve {Guest}", "serve {Guest}"),
        ),
        "AMAZON.StopIntent": (),
        "Sip": ("sip",),
    }
    assert values_of(skill) == {"Tea": ["green", "minté", "black"], "Pour_Guest": ["ann", "bo"]}
    assert skill.model.intent("Pour").slot("Cups").type == "AMAZON.NUMBER"
    assert (skill.invocation_name, skill.unstated) == ("tea house", ("invocation_name", "samples"))
    assert "missing: see sip.js:1" in folder.notices[0]


def test_a_short_file_cannot_stand_for_endless_values(tmp_path, monkeypatch):
    monkeypatch.setattr("skillsleuth.model.limits.MAX_JSON_VALUES", 5000)
    assert len(expansions("{1-999999999} {a|b|c}" * 30, {}, {})) == 1000
    doubled = "".join(f"const a{n + 1} = [a{n}, a{n}];" for n in range(40))
    with pytest.raises(InputError, match="too many values"):
        skills_in(tmp_path, {"project.js": f"{doubled} module.exports = {{ alexaSkill: a40 }};"})


def test_nothing_outside_the_project_is_required(tmp_path):
    files = {
        "tea/index.js": ALEXA_APP.replace("./teas", "../teas"),
        "teas.js": APP_PARTS["teas.js"],
    }
    skill = SkillFolder(write_files(tmp_path, files) / "tea").skill("en-US")
    assert values_of(skill)["Tea"] == ["black"]


@pytest.mark.parametrize(
    ("name", "text", "others"),
    [
        ("jovo.project.js", JOVO_4_PROJECT, {"models/en.json": JOVO_4}),
        ("serverless.yml", SERVERLESS, SPEECH),
        ("index.js", ALEXA_APP, APP_PARTS),
    ],
    ids=["jovo", "serverless", "alexa-app"],
)
def test_a_damaged_file_is_read_or_refused(tmp_path, name, text, others):
    write_files(tmp_path, others)

    @fuzzing(40)
    @given(damaged_text([text]))
    def check(damaged):
        (tmp_path / name).write_bytes(damaged.encode(errors="surrogatepass"))
        try:
            assert SkillFolder(tmp_path).skills()[0].invocation_name
        except InputError as refusal:
            assert str(tmp_path) in str(refusal)

    check()


@pytest.mark.parametrize(("handled", "read"), [("Pour", "Pour"), ("Greet Pour", "Greet")])
def test_a_scaffolds_model_gives_way_to_one_that_the_code_fits(tmp_path, handled, read):
    files = {
        "skill-package/interactionModels/custom/en-US.json": model(intent("Greet", "hi")),
        "models/en-US.json": model(intent("Pour", "pour some tea")),
        "lambda/index.js": f"{HANDLER} const intents = '{handled}';",
    }
    write_files(tmp_path, files)
    folder = SkillFolder(tmp_path)
    assert folder.skill("en-US").model.intent(read)
    assert any("names none" in notice for notice in folder.notices) == (read == "Pour")
