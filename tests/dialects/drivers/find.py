import re
import sys

with open(0, encoding="utf-8", newline="") as stdin:
    lines = stdin.read().split("\n")[:-1]
for line in lines:
    if line[0] != " ":
        re.purge()  # A cached regex would not repeat its warnings.
        try:
            group, regex = int(line[0]), re.compile(line[1:])
        except re.error as error:
            print(error, file=sys.stderr)
            group, regex = 0, re.compile("(?!)")
    else:
        print("".join(found[group] + "\x01" for found in regex.finditer(line[1:])), flush=True)
