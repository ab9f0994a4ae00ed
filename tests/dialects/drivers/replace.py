import re
import sys

lines = sys.stdin.read().split("\n")
for find, replace, text in zip(lines[::3], lines[1::3], lines[2::3], strict=False):
    print(re.sub(find, replace, text))
