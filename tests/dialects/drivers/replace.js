const lines = require("fs").readFileSync(0, "utf8").split("\n");
for (let at = 0; at + 2 < lines.length; at += 3) {
  console.log(lines[at + 2].replace(new RegExp(lines[at], "gu"), lines[at + 1]));
}
