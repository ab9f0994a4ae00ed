-- What comes after the first answer.
local JOBS = require("editor").JOBS

local FIRST = vim.list_slice(JOBS, 1, 3)

return function(test, equal)
  test("after accepting, hover shows that regex, and marks refine it as if it were not there", function(editor)
    editor:open("jobs.log", JOBS)
    editor:type(":1,3Rexample<CR>")
    editor:answer(#editor:prompt().items)
    local accepted = editor:until_line_count(#JOBS + 1)[4]
    editor:type("gg:Rexample hover<CR>")
    editor:until_hover(accepted)
    editor:type("u<C-r>:3,4Rexample add | 8Rexample add<CR>")
    editor:until_highlighted("Example", { JOBS[1], JOBS[2], JOBS[3], JOBS[7] })
    -- The accepted regex already matches the new example, so the correction keeps it.
    equal(editor:regexes()[1], accepted)
  end)

  test("three corrections, one undone and one removed from the list of marks", function(editor)
    editor:open("jobs.log", JOBS)
    editor:infer(":1,3Rexample<CR>")
    editor:type(":7Rexample add | 13Rexample reject | 4Rexample add | Rexample undo<CR>")
    for _ = 1, 4 do
      editor:message("lines match")
    end
    editor:until_highlighted("Example", { JOBS[1], JOBS[2], JOBS[3], JOBS[7] })
    editor:type(":Rexample marks<CR>")
    editor:until_eval("map(getloclist(0), 'v:val.lnum . v:val.text[0]')", { "1+", "2+", "3+", "7+", "13-" })
    editor:type("G<CR>:Rexample unmark<CR>")
    editor:until_highlighted("CounterExample", {})
  end)

  test("marks outlive deleting, moving, sorting and a new filetype", function(editor)
    editor:open("jobs.log", JOBS)
    editor:infer(":1,3Rexample<CR>")
    for _, step in ipairs({
      { "gg3dd", {} },
      { "u", FIRST },
      { ":1move 2<CR>", { JOBS[2], JOBS[1], JOBS[3] } },
      { "u", FIRST },
      { "ggddGp", { JOBS[2], JOBS[3], JOBS[1] } },
      { ":sort<CR>", vim.fn.sort(vim.list_slice(FIRST)) },
      { ":%d<CR>", {} },
      { ":edit!<CR>", FIRST },
      { ":set filetype=text<CR>:1move 3<CR>", { JOBS[2], JOBS[3], JOBS[1] } },
    }) do
      editor:type(step[1] .. "gg")
      editor:until_highlighted("Example", step[2])
    end
  end)

  test("the counts in the picker and the status line follow a log that grows", function(editor)
    editor:open("jobs.log", JOBS)
    editor:type(":1,3Rexample pick<CR>")
    local count = tonumber(editor:picker()[1]:match("%d+"))
    editor:lua("vim.fn.appendbufline('jobs.log', '$', ...)", { JOBS[1], JOBS[2] })
    local summary = ("%d of 16 lines match"):format(count + 2)
    editor:until_eval("getbufvar('jobs.log', 'rexample_summary')", summary)
    assert(editor:lines()[1]:find(summary, 1, true))
  end)

  test("in source code Enter copies, and insert takes the place of a selection", function(editor)
    local source = { "f(", "    job_17,", "    job_203,", ")", "re.compile(r'old')" }
    editor:open("jobs.py", source)
    editor:type("jwviw:Rexample pick<CR>")
    editor:picker()
    editor:type("<CR>")
    editor:message("Copied  ")
    equal(editor:lines(), source)
    editor:type("G$F'hvi':Rexample insert<CR>")
    editor:until_eval("getline(5)", ("re.compile(r'%s')"):format(editor:eval('@"')))
  end)

  test("a regex in source code is tried on a file, which follows as it is edited", function(editor)
    editor:write("jobs.log", { "job 17 done", "job 4 died", "idle" })
    editor:open("parser.py", { "import re", "re.compile(r'job 1')" })
    editor:type("G$hh:Rexample try jobs.log<CR>")
    local function until_shown(matches, summary)
      editor:until_equal({ matches, summary }, function()
        local note = editor:lua([[
          local namespace = vim.api.nvim_create_namespace("rexample.trial")
          local mark = vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })[1]
          return mark and mark[4].virt_text[1][1]:sub(1, 9)
        ]])
        return { editor:highlighted("Match", "jobs.log"), note }
      end)
    end
    until_shown({ "job 1" }, "1 of 3 li")
    editor:type("s(\\d+")
    until_shown({}, "invalid r")
    editor:type(")<Esc>")
    until_shown({ "job 17", "job 4" }, "2 of 3 li")
    editor:type(":Rexample clear<CR>")
    until_shown({}, nil)
  end)

  test("search with captures has groups for a substitution", function(editor)
    editor:open("jobs.log", { "job 17 done", "job 203 done", "job 4 done", "idle" })
    editor:infer(":1,3Rexample<CR>")
    editor:type(":Rexample search captures<CR>")
    editor:until_eval("@/ != ''", 1)
    editor:type(":%s//\\1/<CR>")
    editor:until_equal({ "17", "203", "4", "idle" }, editor.lines)
  end)
end
