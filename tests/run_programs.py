"""Run the programs on standard input, in a Python that has imported nothing of Unrolled."""

import io
import json
import sys
from contextlib import redirect_stdout


def results(name, program):
    variables = {}
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(program, name, "exec"), variables)
    found = {"printed": printed.getvalue().splitlines(), "y": variables["y"].tolist()}
    if write := variables.get("write"):
        found["text"] = variables["text"]
        found["others"] = [write(variables["beginning"], 4, t, seed=7) for t in (0, 0.5)]
    return found


if __name__ == "__main__":
    programs = json.load(sys.stdin)
    json.dump({name: results(name, program) for name, program in programs.items()}, sys.stdout)
