-- Repeating an edit in the files under the working directory.

local function read_file(editor, name)
  local file = assert(io.open(editor.directory .. "/" .. name, "rb"))
  local content = file:read("*a")
  file:close()
  return content
end

---Replaces the cursor's line with `text`, skips the first match if `skips_first`, and returns the workspace diff
---without its title.
local function preview_edit(editor, text, skips_first)
  -- A key that is typed before the review reads it would run as a Normal mode command.
  editor:lua([[
    local getcharstr = vim.fn.getcharstr
    _G.key_request_count = 0
    vim.fn.getcharstr = function(...)
      _G.key_request_count = _G.key_request_count + 1
      return getcharstr(...)
    end
  ]])
  editor:type("cc" .. text .. "<Esc>:Rexample repeat<CR>")
  for index, key in ipairs(skips_first and { "s", "w" } or { "w" }) do
    editor:until_eval("luaeval('key_request_count')", index)
    editor:type(key)
  end
  editor:until_eval("&filetype", "diff")
  return vim.list_slice(editor:lines(), 2)
end

return function(test, equal)
  test("workspace: the diff shows exactly the changes, also in unopened files with accents", function(editor)
    editor:write("latin1.txt", { "R\243zsa P\233ter" })
    editor:write("other é.txt", { "\239\187\191Émilie Châtelet", "Kurt Gödel" }, "\r\n")
    editor:open("names.txt", { "Ada Lovelace", "Alan Turing" })
    equal(preview_edit(editor, "Lovelace & Ada"), {
      "--- names.txt",
      "+++ names.txt",
      "@@ -2 +2 @@",
      "-Alan Turing",
      "+Turing & Alan",
      "--- other é.txt",
      "+++ other é.txt",
      "@@ -1 +1 @@",
      "-Émilie Châtelet",
      "+Châtelet & Émilie",
      "@@ -2 +2 @@",
      "-Kurt Gödel",
      "+Gödel & Kurt",
      "# skipped latin1.txt: not valid UTF-8",
    })
    editor:type("<CR>")
    editor:message("Applied 3 changes in 2 files")
    equal(read_file(editor, "other é.txt"), "\239\187\191Émilie Châtelet\r\nKurt Gödel\r\n")
    editor:lua("vim.cmd.wall()")
    equal(read_file(editor, "other é.txt"), "\239\187\191Châtelet & Émilie\r\nGödel & Kurt\r\n")
    equal(read_file(editor, "names.txt"), "Lovelace & Ada\nTuring & Alan\n")
    equal(read_file(editor, "latin1.txt"), "R\243zsa P\233ter\n")
  end)

  test("workspace: the edited line and a skipped match stay, and a buffer's unsaved text counts", function(editor)
    editor:open("unsaved [1].txt", { "z = load(d)" })
    editor:lua([[vim.fn.append(0, "first")]])
    editor:open("calls.txt", { "x = load(a)", "return [load(b)]", "y = load(c)" })
    preview_edit(editor, "x = db.load(a)", true)
    editor:type("<CR>")
    editor:message("Applied 2 changes in 2 files")
    equal(editor:lines(), { "x = db.load(a)", "return [load(b)]", "y = db.load(c)" })
    equal(editor:eval("getbufline(bufadd('unsaved [1].txt'), 1, '$')"), { "first", "z = db.load(d)" })
    editor:type("u")
    editor:until_eval("getline(1, '$')", { "x = db.load(a)", "return [load(b)]", "y = load(c)" })
  end)

  test("workspace: nothing is applied if a file changes during the preview", function(editor)
    editor:write("other.txt", { "z = load(d)" })
    editor:open("calls.txt", { "x = load(a)", "y = load(c)" })
    preview_edit(editor, "x = db.load(a)")
    editor:write("other.txt", { "a new first line", "z = load(d)" })
    editor:type("<CR>")
    editor:message("other.txt differs from the preview, so nothing was replaced")
    editor:lua("vim.cmd.wall()")
    equal(read_file(editor, "other.txt"), "a new first line\nz = load(d)\n")
    equal(read_file(editor, "calls.txt"), "x = db.load(a)\ny = load(c)\n")
  end)

  test("workspace: the only matches may be in other files, and q cancels", function(editor)
    editor:write("other.txt", { "Alan Turing" })
    editor:open("names.txt", { "Ada Lovelace" })
    equal(preview_edit(editor, "Lovelace, Ada")[5], "+Turing, Alan")
    editor:type("q")
    editor:until_eval("[winnr('$'), bufloaded('other.txt')]", { 1, 0 })
  end)
end
