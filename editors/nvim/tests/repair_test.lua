-- Repairing a regex in source code with labels in the buffer on which it is tried.
return function(test, equal)
  local SOURCE = { "import re", 're.compile("^job \\\\d+ done$")' }

  local function start_trial(editor)
    editor:write("jobs.log", { "job 17 done", "job 4 died", "job 58 died", "idle" })
    editor:open("parser.py", SOURCE)
    editor:type("G$hhh:Rexample try jobs.log<CR>")
    editor:until_equal({ "job 17 done" }, function()
      return editor:highlighted("Match", "jobs.log")
    end)
    editor:type("<C-w>j")
  end

  local function read_source(editor)
    return editor:lua("return vim.fn.getbufline('parser.py', 1, '$')")
  end

  test("an example repairs the tried regex in place, and one undo reverts the repair", function(editor)
    start_trial(editor)
    editor:type("2G:Rexample add<CR>")
    local repair = editor:prompt().items[1]
    equal(repair.summary, "gains 2 lines, loses 0")
    editor:answer(1)
    editor:until_equal({ SOURCE[1], ('re.compile("%s")'):format((repair.regex:gsub("\\", "\\\\"))) }, read_source)
    editor:until_equal({ "job 4 died" }, function()
      return editor:highlighted("Example", "jobs.log")
    end)
    editor:type("<C-w>ku")
    editor:until_equal(SOURCE, read_source)
  end)

  test("the code action in a trial offers repairs, and a satisfied label needs none", function(editor)
    start_trial(editor)
    editor:type("4G:Rexample reject<CR>")
    editor:message("already satisfies")
    editor:type("2G:lua vim.lsp.buf.code_action()<CR>")
    equal(editor:prompt().items[1].action.title, "Add as regex example")
    editor:answer(1)
    equal(editor:prompt().title, "Repair the regex:")
  end)
end
