import re
import sys

items = sys.stdin.buffer.read().decode().split("\x02")
for regex, text in zip(items[::2], items[1::2], strict=False):
    print("".join(found[0] + "\x01" for found in re.finditer(regex, text)), end="\x02")
