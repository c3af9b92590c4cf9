"""The pages in man/ are well formed, and keep up with the program."""

import re

import pytest
from binding import BUILD, ROOT
from machine import output_of, run

PAGES = sorted(path.name for path in (ROOT / "man").iterdir())


def render(name):
    return output_of("groff", "-man", "-Tascii", "-P-cbou", "-rHY=0", ROOT / "man" / name)


@pytest.mark.parametrize("name", PAGES)
def test_groff_has_no_complaint(name):
    assert "SEE ALSO" in render(name)
    assert run("groff", "-man", "-Tutf8", "-ww", "-z", ROOT / "man" / name).stderr == ""


def test_the_command_has_the_same_options_and_formats_as_its_help():
    page, summary = render("shoal.1"), output_of(BUILD / "bin" / "shoal", "--help")
    option, ending = r"(?<![\w-])(?:--[a-z][a-z-]*|-[a-z]\b)", r"(?<=[ (])\.[a-z]+\b"
    described = page.partition("\nOPTIONS")[2].partition("\nEXIT STATUS")[0]
    assert set(re.findall(option, described)) == set(re.findall(option, summary))
    assert set(re.findall(ending, page)) >= set(re.findall(ending, summary)) >= {".npy"}


def test_shoal_primes_has_the_same_options_as_its_help():
    commands = ["tf", "sieve", "ecm", "ll", "prp", "llr", "work"]
    helps = [output_of(BUILD / "bin" / "shoal-primes", name, "--help") for name in commands]
    option = r"(?<![\w-])--[a-z][a-z0-9-]*"
    assert set(re.findall(option, render("shoal-primes.1"))) == {"--version", *re.findall(option, "".join(helps))}


def test_every_clause_is_described():
    headers = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h"))
    clauses = set(re.findall(r"#define SHOAL_CLAUSE_([a-z_]+)\(", headers))
    assert set(re.findall(r"(\w+)\(", render("shoal_for.3").partition("CLAUSES")[2])) >= clauses >= {"range"}


def test_every_setting_is_described():
    settings = set(re.findall(r"`(SHOAL_[A-Z_]+)", (ROOT / "docs" / "devices.md").read_text()))
    assert set(re.findall(r"SHOAL_[A-Z_]+", render("shoal.3"))) >= settings >= {"SHOAL_DEVICE"}


@pytest.mark.parametrize("name", ["shoal_eval.3", "shoal_for.3"])
def test_the_example_prints_what_the_page_says(tmp_path, name):
    promise, source = re.search(r"This program prints (.*?)\.\n(.*)SEE ALSO", render(name), re.DOTALL).groups()
    (tmp_path / "main.c").write_text(source)
    output_of("cc", tmp_path / "main.c", f"-I{ROOT}/include", f"-L{BUILD}/lib", "-lshoal", "-o", tmp_path / "main")
    assert output_of(tmp_path / "main", LD_LIBRARY_PATH=BUILD / "lib", SHOAL_DEVICE="cpu") == promise + "\n"
