"""Adapts a tool that numbers matching lines to the driver protocol. The arguments are its command, with REGEX in it."""

import re
import subprocess
import sys


def main() -> None:
    for case in re.split(r"\n(?=0)", sys.stdin.buffer.read().decode().removesuffix("\n")):
        regex, *strings = (line[1:] for line in case.split("\n"))
        command = [word.replace("REGEX", regex) for word in sys.argv[1:]]
        stdin = "".join(string + "\n" for string in strings).encode()
        stdout = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=False).stdout
        line_numbers = {int(line.partition(b":")[0]) for line in stdout.split(b"\n")[:-1]}
        for number, string in enumerate(strings, 1):
            print(string + "\x01" if number in line_numbers else "", flush=True)


if __name__ == "__main__":
    main()
