-- Records of several lines.
local FUNCTIONS = {
  "import os",
  "def load(path):",
  "    return read(path)",
  "def save(path, text):",
  "    check(path)",
  "    write(path, text)",
  "LIMIT = 3",
  "def helper():",
  "    pass",
}

return function(test, equal)
  test("records: a block is highlighted, searched, listed and corrected as a whole", function(editor)
    editor:open("store.txt", FUNCTIONS)
    editor:type(":2,3Rexample<CR>")
    assert(editor:prompt().items[1]:find("3 records match", 1, true))
    editor:answer()
    editor:until_highlighted("Example", vim.list_slice(FUNCTIONS, 2, 3))
    editor:until_match("    write(path, text)", true)
    editor:type(":Rexample search<CR>")
    editor:until_eval("get(searchcount(), 'total')", 3)
    for _, subcommand in ipairs({ "quickfix", "grep" }) do
      editor:type((":Rexample %s<CR>"):format(subcommand))
      equal(
        vim
          .iter(editor:quickfix())
          :map(function(entry)
            return entry.lnum
          end)
          :totable(),
        { 2, 4, 8 }
      )
    end
    editor:type(":5Rexample add<CR>")
    editor:until_highlighted("Example", vim.list_slice(FUNCTIONS, 2, 6))
    editor:type(":9Rexample reject<CR>")
    editor:until_highlighted("CounterExample", vim.list_slice(FUNCTIONS, 8, 9))
    editor:until_eval("b:rexample_summary", "2 records match")
    editor:type(":Rexample copy posix-ere<CR>")
    editor:message("matches across lines")
  end)

  test("records: the table has one line for each, also where a cell has several", function(editor)
    editor:open("store.txt", FUNCTIONS)
    editor:infer(":2,3Rexample<CR>")
    editor:type(":Rexample table<CR>")
    editor:until_eval("&filetype", "rexample-table")
    equal(#editor:lines(), 4)
    editor:type("G<CR>")
    editor:until_eval("[bufname(), line('.')]", { "store.txt", 8 })
  end)
end
