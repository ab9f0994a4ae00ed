-- Taking the regex to where it is needed.
local JOBS = require("editor").JOBS

local function until_line_changes(editor, before)
  return editor:until_some(function()
    local line = editor:eval("getline('.')")
    return line ~= before and line
  end)
end

---Runs the lines as Python, and returns what they print.
local function python(lines)
  local result = vim.system({ "python3", "-" }, { stdin = lines }):wait()
  assert(result.code == 0, result.stderr)
  return vim.trim(result.stdout)
end

return function(test, equal)
  test("copy takes the buffer's flavor, or the one named", function(editor)
    editor:open("jobs.log", JOBS)
    local regex = editor:infer(":1,3Rexample<CR>")
    editor:type(":Rexample copy<CR>")
    editor:message("Copied  ")
    equal(editor:eval('@"'), regex)
    editor:type(":Rexample copy python captures<CR>")
    editor:message("Copied  ")
    assert(editor:eval('@"'):find("(?P<", 1, true))
  end)

  test("search finds what quickfix lists, whatever 'ignorecase' says", function(editor)
    local lines = { "GET /a/1 (ok) [x] ~", "GET /a/22 (ok) [x] ~", "get /a/3 (OK) [X] ~", "no", "GET /a/4 (ok) [x] ~" }
    editor:open("requests.log", lines, "\r\n")
    editor:infer(":set ignorecase<CR>:1,2Rexample<CR>")
    editor:type(":Rexample search<CR>")
    editor:until_eval("getpos('.')[1:2] != [1, 1]", 1)
    equal(editor:eval("v:hlsearch"), 1)
    local found = editor:eval("uniq(map(matchbufline('%', @/, 1, '$'), 'v:val.lnum'))")
    editor:type(":Rexample quickfix<CR>")
    local listed = editor:quickfix()
    equal(#listed, #found)
    for index, entry in ipairs(listed) do
      equal({ entry.lnum, entry.text }, { found[index], lines[found[index]] })
    end
    equal(found[#found], 5)
  end)

  test("quickfix gives the byte column of each fragment on a line", function(editor)
    local line = ("é🚀 10.0.4.17 日本 192.168.7.201 "):rep(3)
    editor:open("addresses", { line })
    editor:infer("WvE:Rexample<CR>")
    editor:type("WWvE:Rexample add<CR>")
    editor:message("6 matches")
    editor:type(":Rexample quickfix<CR>")
    local found = vim.tbl_map(function(entry)
      return line:sub(entry.col, entry.end_col - 1)
    end, editor:quickfix())
    equal(found, vim.fn["repeat"]({ "10.0.4.17", "192.168.7.201" }, 3))
  end)

  for _, tool in ipairs({ "rg", "vimgrep" }) do
    test("grep searches the working directory with " .. tool, function(editor)
      assert(tool ~= "rg" or vim.fn.executable("rg") == 1, "rg is not on PATH")
      if tool == "vimgrep" then
        editor:lua("vim.env.PATH = vim.fs.dirname(vim.env.REXAMPLE)")
      end
      editor:write("old jobs.log", { "noise", "job 5 done in 6 ms on alpha" }, "\r\n")
      editor:open("jobs.log", JOBS)
      editor:infer(":1,3Rexample<CR>")
      editor:type(":Rexample grep<CR>")
      local elsewhere = vim.iter(editor:quickfix()):find(function(entry)
        return vim.endswith(entry.file, "old jobs.log")
      end)
      equal({ elsewhere.lnum, elsewhere.text }, { 2, "job 5 done in 6 ms on alpha" })
      editor:type(":Rexample grep old\\ jobs.log<CR>")
      equal(#editor:quickfix(), 1)
    end)
  end

  test("the last regex goes into Python as a literal, with or without captures", function(editor)
    local source =
      { "import re", ("found = re.compile().match(%q)"):format(JOBS[5]), "print(list(found.groupdict().values()))" }
    editor:open("jobs.log", JOBS)
    editor:infer(":1,3Rexample<CR>")
    editor:open("parser.py", source)
    editor:lua("vim.cmd.bwipeout('jobs.log')")
    editor:type("jf(:Rexample insert<CR>")
    until_line_changes(editor, source[2])
    equal(python(editor:lines()), "[]")
    editor:type("u")
    editor:until_equal(source, editor.lines)
    editor:type("0f):Rexample! insert captures<CR>")
    until_line_changes(editor, source[2])
    assert(vim.startswith(python(editor:lines()), "['52', '77'"))
    equal(editor:lua("return #vim.lsp.get_clients({ bufnr = 0 })"), 0)
  end)

  test("in Insert mode typing goes on after the regex", function(editor)
    editor:open("jobs.log", JOBS)
    local regex = editor:infer(":1,3Rexample<CR>")
    editor:open("notes", { "" })
    editor:lua([[vim.keymap.set("i", "<C-b>", "<Plug>(rexample-insert)")]])
    editor:type("i🚀 <C-b>")
    until_line_changes(editor, "🚀 ")
    editor:type("!<Esc>")
    editor:until_equal({ "🚀 " .. regex .. "!" }, editor.lines)
  end)

  test("text that means something to Vim, a shell or a terminal stays text", function(editor)
    local tail = " $(touch x) `touch x` ${1:a} %# | <CR> \\r & \27[31m 'q\""
    editor:open("odd.log", { "1" .. tail, "22" .. tail, "333" .. tail })
    editor:type(":1,2Rexample<CR>")
    local item = editor:prompt().items[1]
    assert(not item:find("%c"), item)
    editor:answer(1)
    equal(editor:until_line_count(4)[3], editor.regex_of(item))
    editor:type(":Rexample grep<CR>")
    equal(#editor:quickfix(), 3)
    equal(vim.fn.readdir(editor.directory), { "odd.log" })
  end)
end
