-- The list of a log's kinds of line, and hiding some.
local LOG = {
  "10:00:01 INFO job 17 done in 240 ms",
  "10:00:02 INFO cache miss for /img/logo.png",
  "10:00:03 INFO job 4 done in 9 ms",
  "10:00:04 INFO job 385 done in 1204 ms",
  "10:00:05 ERROR disk is full",
  "10:00:06 INFO cache miss for /css/site.css",
  "10:00:07 INFO job 52 done in 77 ms",
}

local function open_list(editor)
  editor:open("app.log", LOG)
  editor:type(":Rexample kinds<CR>")
  editor:until_eval("&filetype", "rexample-kinds")
end

---Waits until the screen shows just these lines of the log, each with its own number.
local function until_shown(editor, numbers)
  editor:until_equal(numbers, function()
    return editor:lua([[
      vim.cmd("redraw!")
      local shown = {}
      for row = 1, vim.o.lines do
        local cells = vim.tbl_map(function(column) return vim.fn.screenstring(row, column) end, vim.fn.range(1, 20))
        table.insert(shown, tonumber(table.concat(cells):match("^ *(%d+) 10:00:0%1")))
      end
      return shown
    ]])
  end)
end

local function until_lit(editor, numbers)
  editor:until_equal(numbers, function()
    return editor:lua([[
      local namespace = vim.api.nvim_create_namespace("rexample.kinds")
      local marks = vim.api.nvim_buf_get_extmarks(vim.fn.bufnr("app.log"), namespace, 0, -1, {})
      return vim.tbl_map(function(mark) return mark[2] + 1 end, marks)
    ]])
  end)
end

return function(test, equal)
  test("kinds: the highlights follow the list, and Enter lists the lines", function(editor)
    open_list(editor)
    local rows = editor:eval("getline(1, '$')")
    equal(#rows, 3)
    assert(rows[1]:match("^4 █+.* job <number> done in <number> ms$"), rows[1])
    until_lit(editor, { 1, 3, 4, 7 })
    editor:type("j")
    until_lit(editor, { 2, 6 })
    editor:type("<CR>")
    editor:until_eval("map(getqflist(), 'v:val.lnum')", { 2, 6 })
    until_lit(editor, {})
  end)

  test("kinds: the list is sorted by level and limited to one", function(editor)
    open_list(editor)
    editor:type("s")
    editor:until_eval("getline(1) =~# 'error 10:00:05 .*disk is full'", 1)
    editor:type("L")
    editor:until_eval("line('$')", 1)
  end)

  test("kinds: hiding accumulates, keeps line numbers and can be undone", function(editor)
    editor:lua("vim.o.number = true")
    open_list(editor)
    editor:type("x")
    until_shown(editor, { 2, 5, 6 })
    editor:type("jx")
    until_shown(editor, { 5 })
    editor:message("6 of 7 lines hidden")
    editor:type("u")
    until_shown(editor, { 2, 5, 6 })
    editor:type("ggo")
    until_shown(editor, { 1, 3, 4, 7 })
    editor:type("q:Rexample unhide<CR>")
    until_shown(editor, { 2, 5, 6 })
    editor:type("j")
    editor:until_eval("line('.')", 5)
    editor:type(":Rexample! unhide<CR>")
    until_shown(editor, { 1, 2, 3, 4, 5, 6, 7 })
    equal(editor:eval("[&modified, &conceallevel]"), { 0, 0 })
  end)

  test("kinds: new lines of a hidden kind are hidden too", function(editor)
    editor:lua("vim.o.number = true")
    open_list(editor)
    editor:type("x")
    until_shown(editor, { 2, 5, 6 })
    editor:type("q")
    editor:until_eval("bufname()", "app.log")
    editor:lua("vim.fn.append('$', ...)", { "10:00:08 INFO job 6 done in 1 ms", "10:00:09 WARN fan is slow" })
    until_shown(editor, { 2, 5, 6, 9 })
  end)

  test("kinds: a session starts from one", function(editor)
    open_list(editor)
    editor:type("jr")
    assert(editor:prompt().items[1]:find("2 of 7 lines match", 1, true))
  end)
end
