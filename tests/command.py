"""Running the shoal command."""

import subprocess

import binding

PROGRAM = binding.BUILD / "bin" / "shoal"
SANITIZED = binding.BUILD / "sanitize" / "bin" / "shoal"
ON_CPU = [SANITIZED if SANITIZED.exists() else PROGRAM, "--device", "cpu"]


def run(*arguments, program=ON_CPU, **settings):
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **settings}
    done = subprocess.run([*program, *arguments], **settings)
    done.stdout, done.stderr = (done.stdout or b"").decode(), done.stderr.decode()
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
    return done


def printed(*arguments, **settings):
    done = run(*arguments, **settings)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def refusal(status, *arguments, **settings):
    done = run(*arguments, **settings)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert done.stderr.startswith("shoal: ")
    return done.stderr
