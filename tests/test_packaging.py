"""Installed outside the checkout, the program gives the checkout's pages."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import CHECKOUT, ENVIRONMENT, Repo, read_tree, run
from test_imports import MODULES, imported_by

import encyclopedia
from encyclopedia.support import cache

PACKAGED = "encyclopedia templates example entries.toml pyproject.toml README.md LICENSE .gitignore"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("source"))
    for name in PACKAGED.split():
        copy = shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy
        copy(CHECKOUT / name, repo.path / name)
    repo.commit({})
    return repo.path


def entry_pages(site):
    files = read_tree(site)
    names = json.loads(files["provenance.json"])["entries"]
    return {name: (files[f"{name}.html"], files[f"{name}.md"]) for name in names}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_builds_the_example(source, tmp_path, origin):
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    package = f"git+{source.as_uri()}"
    if origin == "wheel":
        subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, source], check=True)
        (package,) = tmp_path.glob("*.whl")
    target = tmp_path / "installed"
    subprocess.run([*pip, "install", *offline, "--target", target, package], check=True)
    assert (target / "encyclopedia/shipped/templates").is_dir()

    env, command = {**ENVIRONMENT, "PYTHONPATH": str(target)}, target / "bin/encyclopedia"
    subprocess.run([command, "init", "demo", "--example"], cwd=tmp_path, env=env, check=True)
    subprocess.run([command, "build", "--strict"], cwd=tmp_path / "demo", env=env, check=True)
    cache = {"ENCYCLOPEDIA_CACHE": str(tmp_path / "cache")}
    assert run("build", "--out", tmp_path / "site", cwd=CHECKOUT, env=cache).stderr == ""
    pages = entry_pages(tmp_path / "demo/site")
    assert len(pages) == 19
    assert pages == entry_pages(tmp_path / "site")


def test_the_public_api():
    assert encyclopedia.__all__ == ["__version__", "main"]
    assert (encyclopedia.main(["--version"]), encyclopedia.main(["build", "--no"])) == (0, 2)


def by_name(requirements):
    return {canonicalize_name(one.name): one.specifier for one in map(Requirement, requirements)}


@pytest.fixture(scope="module")
def declared():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return by_name([*project["dependencies"], *project["optional-dependencies"]["pdf"]])


def test_every_imported_library_is_declared(declared):
    imported = {name.split(".")[0] for path in MODULES.values() for name in imported_by(path)}
    libraries = imported - sys.stdlib_module_names - {"encyclopedia"}
    providers = packages_distributions()
    assert {canonicalize_name(providers[name][0]) for name in libraries} <= declared.keys()


def test_the_pins_lie_within_the_declared_ranges(declared):
    lines = (CHECKOUT / "requirements-dev.txt").read_text(encoding="utf-8").splitlines()
    pins = by_name(line for line in lines if not line.startswith("#"))
    for name, allowed in declared.items():
        (pin,) = pins[name]
        assert pin.version in allowed, name


def test_a_catalogue_may_use_toml_1_1(project):
    project.repo("study", {"ERRATA.md": "# Errata\n\n## E1\n\nWrong.\n"})
    catalog = """
        [[entry]]
        id = "a"
        kind = "correction"
        errata = [{
            repo = "study",  # a comment, with a }
            file = "ERRATA.md",

            match = "E1",
            shade = "dark",
        }]
        title = "Caf\\xe9"
        colour = "red"
    """
    project.catalog(catalog)
    warned = re.findall(r'toml:(\d+): warning.*key "(\w+)"', project.call("build").stderr)
    assert sorted(warned) == [("10", "shade"), ("13", "colour")]
    assert "Café" in project.read("a.html")


def test_the_distribution_does_not_bear_the_name_of_another_package():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["name"] != "encyclopedia" and list(project["scripts"]) == ["encyclopedia"]


def test_an_upgrade_of_any_dependency_voids_the_cache(declared, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    versions = {cache._code_version.__wrapped__()}
    for name in declared.keys() - {"typst"}:
        (tmp_path / f"{name.replace('-', '_')}-99.0.dist-info").mkdir()
        versions.add(cache._code_version.__wrapped__())
    assert len(versions) == len(declared)
