"""Replays what fuzz/formula.c has found, under ASan and UBSan where `make test` has built with them."""

import machine
import program
from binding import BUILD, ROOT

FUZZ = machine.TESTS / "fuzz"


def test_no_text_crashes_the_parser(tmp_path):
    machine.need("cc")
    is_sanitized = (BUILD / "sanitize").exists()
    options = [f"-I{ROOT / 'include'}", *["-fsanitize=address,undefined"] * is_sanitized, "-o", tmp_path / "replay"]
    libraries = program.linking(BUILD / "sanitize" if is_sanitized else BUILD)
    built = machine.run("cc", FUZZ / "formula.c", FUZZ / "replay.c", *options, *libraries)
    assert built.returncode == 0, built.stderr

    texts = (FUZZ / "formulas.txt").read_text().splitlines()
    texts += [
        start * 1500 + "a" + end * 1500 for start, end in [("(", ")"), ("[", "]"), ("-", ""), ("", ".T"), ("", "[:]")]
    ]
    texts += ["t = a; " + step * 300 + "t" for step in ("t = t, t; ", "t = [t, t]; ", "t = t.T + t.T[::-1].T.T; ")]
    for k, text in enumerate(texts):
        (tmp_path / str(k)).write_text(text)
    done = machine.run(tmp_path / "replay", *(tmp_path / str(k) for k in range(len(texts))))
    assert (done.returncode, done.stdout) == (0, f"{len(texts)} inputs\n"), done.stderr
