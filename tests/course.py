"""Follows the lessons in docs/course/ as a reader would."""

import os
import re
import subprocess

from binding import BUILD, ROOT

COURSE = ROOT / "docs" / "course"
LESSONS = sorted(COURSE.glob("[0-9]*.md"))


def blocks(lesson, language):
    return re.findall(rf"^```{language}\n(.*?)^```", lesson.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def has_groups(device):
    return device not in ("cpu", "serial")


def start(command, folder, device, errors):
    environment = os.environ | {"SHOAL_DEVICE": device, "PWD": str(folder)}
    return subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True, timeout=600
    )


def run(folder, program, *arguments, device="cpu"):
    return start([BUILD / "examples" / program, *map(str, arguments)], folder, device, subprocess.PIPE)


def pattern(shown, device):
    """What a lesson's output stands for: see docs/course/README.md."""
    text = re.escape(shown).replace(re.escape("\n...\n"), r"\n(.*\n)+").replace(re.escape("..."), ".+")
    if not has_groups(device):
        text = re.sub(r"(group\\ kernels?).*", r"\1  skipped: .*CUDA or OpenCL.*", text)
    return text.replace(re.escape("on cpu"), rf"on {device}\S*")


def follow(number, device, folder, changes=None, only=""):
    """Types a lesson's commands in a stand-in for the clone. Returns their outputs, which must be as it shows."""
    (folder / "build").mkdir()
    for path in ["include", "examples"]:
        (folder / path).symlink_to(ROOT / path)
    for path in ["bin", "lib", "examples"]:
        (folder / "build" / path).symlink_to(BUILD / path)

    transcript = "".join(blocks(LESSONS[number - 1], "console"))
    for old, new in (changes or {}).items():
        transcript = transcript.replace(old, new)
    printed = []
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", transcript, re.MULTILINE):
        if only in command:
            done = start(["sh", "-c", command], folder, device, subprocess.STDOUT)
            assert re.fullmatch(pattern(shown, device), done.stdout), f"$ {command}\n{done.stdout}"
            assert done.returncode == int("could be wrong" in shown)
            printed.append(done.stdout)
    return printed
