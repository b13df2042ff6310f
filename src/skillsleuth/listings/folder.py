"""A skill project's folder, read into records."""

from dataclasses import replace
from pathlib import Path

from skillsleuth.listings.code import find_code
from skillsleuth.listings.config import read_config
from skillsleuth.listings.early_models import is_early
from skillsleuth.listings.files import read_json
from skillsleuth.listings.interaction_model import locale_of, read_interaction_model
from skillsleuth.listings.layout import find_models, package_folders, read_deployment
from skillsleuth.listings.manifest import read_account_linking_url, read_manifest, read_product
from skillsleuth.model.errors import InputError
from skillsleuth.model.project import DEFAULT_APPLICATION_ID, Fixtures, SkillCode
from skillsleuth.model.skill import Skill

ALL_LOCALES = "all"
UNNAMED = "unnamed project"  # opens a skill whose model is too old to hold its invocation name


class SkillFolder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            cause = "not a folder" if path.exists() else "no such folder"
            raise InputError(f"{path}: {cause}. Give the folder of a skill project")
        self.path = path
        self.config = read_config(path)
        self._deployment = read_deployment(path)
        self._packages = package_folders(path, self._deployment)
        self._models = find_models(path, self._packages)
        self._manifest_file = self._find("skill.json")
        self._manifest = read_manifest(self._manifest_file) if self._manifest_file else None

    def locales(self, wanted: str = "") -> list[str]:
        """One locale or all. The default is English, American if there is a choice."""
        wanted = wanted or self.config.locale
        if wanted.lower() == ALL_LOCALES:
            return list(self._models)
        if not wanted:
            listed = self._manifest.publishing_information.locales if self._manifest else {}

            def remoteness(name: str) -> tuple[bool, ...]:
                return not name.startswith("en"), name not in listed, name != "en-US"

            return [min(self._models, key=remoteness)]
        locale = locale_of(wanted)
        if locale is None or locale not in self._models:
            available = ", ".join(self._models)
            raise InputError(f"{self.path}: no interaction model for {wanted}; it has {available}")
        return [locale]

    def skill(self, locale: str) -> Skill:
        model = read_interaction_model(self._models[locale], locale)
        name = model.invocation_name.strip() or self.config.invocation_name.strip()
        if not (name or _is_early(self._models[locale])):
            raise InputError(f"{self._models[locale]}: the invocationName is missing or empty")
        model = replace(model, invocation_name=name or UNNAMED)
        linking = self._find("accountLinking.json")
        skill = Skill(
            id=self.config.skill_id or self._deployment.skill_id or self.path.resolve().name,
            name=name.title() or self.path.resolve().name,
            locale=locale,
            has_listing=False,
            invocation_name=model.invocation_name,
            account_linking=True if linking or self.config.access_token else None,
            account_linking_url=read_account_linking_url(linking) if linking else "",
            model=model,
            manifest_file=self._relative(self._manifest_file),
            model_file=self._relative(self._models[locale]),
        )
        return self._manifest.describe(skill) if self._manifest else skill

    def code(self, handler: str = "") -> SkillCode:
        declared = self._manifest.apis.custom.endpoint.source_dir if self._manifest else ""
        code = find_code(
            self.path,
            handler=handler or self.config.handler,
            folders=[name for name in (self._deployment.code, declared) if name],
            hint=self._deployment.handler,
        )
        # The id that the code checks counts for more than the one it was last deployed under.
        known = self.config.skill_id or code.application_id or self._deployment.skill_id
        return replace(code, application_id=known or DEFAULT_APPLICATION_ID)

    def fixtures(self, locale: str) -> Fixtures:
        fixtures = self.config.fixtures(self.path)
        files = [file for p in self._packages for file in sorted(p.glob("isps/**/*.json"))]
        defined = filter(None, (read_product(file, locale) for file in files))
        products = {product.reference_name: product for product in (*defined, *fixtures.products)}
        return replace(fixtures, products=tuple(products.values()))

    def _find(self, name: str) -> Path | None:
        return next((p / name for p in self._packages if (p / name).is_file()), None)

    def _relative(self, path: Path | None) -> str:
        return path.relative_to(self.path).as_posix() if path else ""


def _is_early(model_file: Path) -> bool:
    data = read_json(model_file)
    return is_early(data.get("interactionModel", data))
