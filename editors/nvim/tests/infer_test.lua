-- From a selection to candidates.
local JOBS = require("editor").JOBS
local regex_of = require("editor").regex_of

local EMOJI = {
  "🚀 job 17 → 🇫🇷 10.0.4.17 ok",
  "🚀 job 4 → 🇫🇷 192.168.7.201 ok",
  "🚀 job 385 → 🇫🇷 172.16.30.5 ok",
  "nothing here",
  "🚀 job 52 → 🇫🇷 10.9.8.7 ok",
}

return function(test, equal)
  for _, name in ipairs({ "jobs.log", "no-extension", "é [x] 100%#.log" }) do
    test("a range of " .. name .. " gives a regex below it, and one undo takes it back", function(editor)
      editor:open(name, JOBS)
      editor:type(":1,3Rexample<CR>")
      local best = editor:prompt().items[1]
      assert(best:find("%d of 14 lines match"), best)
      editor:until_highlighted("Example", vim.list_slice(JOBS, 1, 3))
      assert(editor:is_match(JOBS[5]) and not editor:is_match(JOBS[4]))
      editor:answer(1)
      local lines = editor:until_line_count(#JOBS + 1)
      equal(table.remove(lines, 4), regex_of(best))
      equal(lines, JOBS)
      editor:type("u")
      editor:until_equal(JOBS, editor.lines)
    end)
  end

  test("the last candidate can be chosen, for the last lines of the buffer", function(editor)
    editor:open("jobs.log", { JOBS[7], JOBS[13], JOBS[1], JOBS[2] })
    editor:type("GVk:Rexample<CR>")
    local items = editor:prompt().items
    editor:answer(#items)
    equal(editor:until_line_count(5)[5], regex_of(items[#items]))
  end)

  test("unnamed buffers each keep their own session", function(editor)
    editor:lua("vim.fn.setline(1, ...)", JOBS)
    local jobs = editor:infer(":1,3Rexample<CR>")
    editor:lua("vim.cmd.enew(); vim.fn.setline(1, ...)", EMOJI)
    assert(editor:infer(":1,3Rexample<CR>") ~= jobs)
    editor:type(":buffer 1<CR>")
    equal(editor:infer(":Rexample<CR>"), jobs)
  end)

  test("a file with CRLF and emoji keeps both", function(editor)
    editor:open("emoji.log", EMOJI, "\r\n")
    editor:type("Vjj:Rexample<CR>")
    local regex = regex_of(editor:prompt().items[1])
    editor:answer(1)
    editor:until_line_count(#EMOJI + 1)
    editor:until_highlighted("Example", vim.list_slice(EMOJI, 1, 3))
    editor:until_match(EMOJI[5], true)
    editor:lua("vim.cmd.write()")
    local expected = { EMOJI[1], EMOJI[2], EMOJI[3], regex, EMOJI[4], EMOJI[5], "" }
    equal(vim.fn.readblob(editor.directory .. "/emoji.log"), table.concat(expected, "\r\n"))
  end)

  test("a file of mixed line ends keeps each, and search finds lines of both kinds", function(editor)
    local lines = { JOBS[1], JOBS[2] .. "\r", JOBS[4], JOBS[5] .. "\r" }
    editor:open("mixed.log", lines)
    editor:type(":1,2Rexample<CR>")
    editor:answer(1)
    local after = editor:until_line_count(5)
    assert(not table.remove(after, 3):find("\r"))
    equal(after, lines)
    editor:type(":Rexample search<CR>")
    editor:until_equal({ 1, 2, 5 }, function()
      return editor:eval("@/ == '' ? [] : map(matchbufline('%', @/, 1, '$'), 'v:val.lnum')")
    end)
  end)

  test("a terminal's output can be the examples", function(editor)
    editor:write("jobs.log", JOBS)
    editor:type(":terminal cat jobs.log<CR>")
    editor:until_equal(JOBS[#JOBS], function()
      return editor:lines()[#JOBS]
    end)
    editor:infer(":1,3Rexample<CR>")
    editor:until_match(JOBS[5], true)
  end)

  test("character selections after emoji are added one after another", function(editor)
    editor:open("emoji.log", EMOJI, "\r\n")
    editor:type("$BBviW:Rexample add<CR>")
    editor:until_highlighted("Example", { "10.0.4.17" })
    editor:lua([[vim.keymap.set("x", "+", "<Plug>(rexample-add)")]])
    editor:type("j$BBvE+")
    editor:until_highlighted("Example", { "10.0.4.17", "192.168.7.201" })
    editor:until_match("10.9.8.7", true)
    equal(editor:eval("mode()"), "n")
  end)

  test("a selection may end on an emoji", function(editor)
    editor:open("emoji.log", { "a 1🚀 b", "c 22🚀 d" })
    editor:infer("wvl:Rexample<CR>")
    editor:until_highlighted("Example", { "1🚀" })
  end)

  test("a block gives a fragment for each row that reaches it", function(editor)
    editor:open("table", { "🚀 ab 101 x", "日 cd 202 yy", "", "no", "zz ef 303 zzz" })
    editor:infer("f1<C-v>4j0f3ll:Rexample<CR>")
    editor:until_highlighted("Example", { "101", "202", "303" })
    editor:infer("gg0f1<C-v>j$:Rexample<CR>")
    editor:until_highlighted("Example", { "101 x", "202 yy" })
    editor:infer(":1,2Rexample<CR>")
    editor:until_highlighted("Example", { "🚀 ab 101 x", "日 cd 202 yy" })
  end)

  test("a carriage return inside a line shifts nothing", function(editor)
    editor:open("progress.log", vim.list_extend({ "10%\r50%\r100%" }, JOBS))
    editor:infer(":2,4Rexample<CR>")
    editor:until_highlighted("Example", vim.list_slice(JOBS, 1, 3))
    editor:type(":1Rexample<CR>")
    editor:message("line 1 has a carriage return")
  end)

  test("the built-in code action inserts a regex, and hover shows what it matches", function(editor)
    editor:lua("vim.g.rexample = { menuTimeoutMs = 0 }")
    editor:open("jobs.log", JOBS)
    editor:type(":Rexample attach<CR>Vjjgra")
    editor:until_some(function()
      return editor:lua("return prompt ~= nil")
    end)
    editor:lua("prompt.answer(prompt.items[1], 1)")
    assert(vim.startswith(editor:until_line_count(#JOBS + 1)[4], "^job "))
    editor:until_match(JOBS[5], true)
    editor:type("<Esc>4G:Rexample hover<CR>")
    local hover = editor:until_some(editor.hover)
    assert(table.concat(hover, "\n"):find("%d+ of 15 lines match"), vim.inspect(hover))
    editor:type("G:Rexample hover<CR>")
    editor:message("No example or regex under the cursor")
  end)

  test("a long search says so, and stopping it keeps the best so far", function(editor)
    editor:start_long_search()
    editor:type(":Rexample stop<CR>")
    equal(editor:prompt().title, "Best regexes so far:")
    editor:until_highlighted("Example", JOBS)
  end)
end
