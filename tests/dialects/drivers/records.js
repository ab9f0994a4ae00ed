const items = require("fs").readFileSync(0, "utf8").split("\x02");
for (let index = 1; index < items.length; index += 2) {
  const matches = items[index].match(new RegExp(items[index - 1], "gu")) ?? [];
  process.stdout.write(matches.map((found) => found + "\x01").join("") + "\x02");
}
