-- Repeating an edit.
local CALLS = { "-- 🚀 log(size) is a note", "log(first)", "  é = log(c)", "", "log(last)" }
local EDIT = "2G0cwtrace<Esc>"

---Waits for the review, and returns the new text that it shows.
local function shown(editor)
  return editor:lua([[
    local namespace = vim.api.nvim_get_namespaces()["rexample.repeat"]
    local marks = namespace and vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true }) or {}
    return vim.iter(marks):map(function(mark)
      local chunks = mark[4].virt_text
      local new_text = chunks[#chunks][1]:match("^{%+(.*)%+}$")
      return new_text and ("%d %s"):format(mark[2] + 1, new_text)
    end):totable()
  ]])
end

local function until_shown(editor, expected)
  editor:until_equal(expected, function()
    return shown(editor)
  end)
end

return function(test, equal)
  test("repeat: the changes are shown first, a skipped one stays, and one undo takes all back", function(editor)
    editor:open("calls.lua", CALLS, "\r\n")
    editor:type(EDIT .. ":Rexample repeat<CR>")
    until_shown(editor, { "1 trace", "3 trace", "5 trace" })
    equal(editor:lines()[5], CALLS[5])
    editor:type("s")
    until_shown(editor, { "3 trace", "5 trace" })
    editor:type("<CR>")
    editor:message("Changed 2 other places")
    equal(editor:lines(), { CALLS[1], "trace(first)", "  é = trace(c)", CALLS[4], "trace(last)" })
    equal(shown(editor), {})
    editor:type("u")
    editor:until_eval("getline(1, '$')", { CALLS[1], "trace(first)", CALLS[3], CALLS[4], CALLS[5] })
  end)

  test("repeat: the code action leads to the review, which can be left", function(editor)
    editor:open("calls.lua", CALLS)
    editor:type(":Rexample attach<CR>")
    editor:until_eval("luaeval('#vim.lsp.get_clients({ bufnr = 0 })')", 1)
    editor:type(EDIT .. ":lua vim.lsp.buf.code_action()<CR>")
    assert(vim.inspect(editor:prompt().items[1]):find("Repeat this edit in 3 other places", 1, true))
    editor:answer(1)
    until_shown(editor, { "1 trace", "3 trace", "5 trace" })
    editor:type("<Esc>")
    until_shown(editor, {})
    equal(editor:lines()[5], CALLS[5])
  end)

  test("repeat: old and new text are delimited, and r switches the rule", function(editor)
    editor:open("dates.txt", { "2024-03-09", "2023-11-30", "2024-03-09" })
    editor:type("cc09.03.2024<Esc>:Rexample repeat<CR>")
    until_shown(editor, { "2 30.11.2023", "3 09.03.2024" })
    local screen_row = "join(map(range(1, 40), {_, column -> screenstring(2, column)}), '')->trim()"
    editor:until_eval(screen_row, "[-2023-11-30-]{+30.11.2023+}")
    editor:type("<Esc>:Rexample repeat 2<CR>")
    until_shown(editor, { "3 09.03.2024" })
    editor:type("r")
    until_shown(editor, { "2 30.11.2023", "3 09.03.2024" })
    editor:type("<Esc>")
  end)

  test("repeat: carriage returns and invalid bytes in a moved text keep their bytes", function(editor)
    -- \237\160\128 encodes a surrogate, which Neovim counts as one character and the server as three invalid bytes.
    local cells = { "ef gh", "i\rj kl", "m\233 n\237o", "p\237\160\128 q", "r␍ s\26" }
    local lines, expected = { "one,ab cd" }, { "ab cd,one" }
    for index, cell in ipairs(cells) do
      lines[index + 1], expected[index + 1] = "two," .. cell, cell .. ",two"
    end
    editor:write("cells.csv", lines)
    editor:type(":edit ++enc=utf-8 ++bad=keep cells.csv | set noreadonly<CR>ccab cd,one<Esc>:Rexample! repeat<CR>")
    editor:message("Changed 5 other places")
    equal(editor:lines(), expected)
  end)

  test("repeat: a line that was not edited is refused, and ! asks nothing", function(editor)
    editor:open("calls.lua", CALLS)
    editor:type(":Rexample repeat<CR>")
    editor:message("has not been edited")
    editor:type(EDIT .. ":Rexample! repeat<CR>")
    editor:message("Changed 3 other places")
  end)
end
