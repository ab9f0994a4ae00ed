-- Choosing among candidates, refining them, and the highlights that follow.
local JOBS = require("editor").JOBS

local function until_count(editor, item)
  editor:until_equal(tonumber(item:match("%d+")), function()
    return #editor:highlighted("Match") + #editor:highlighted("Example")
  end)
end

local function server_text(editor)
  return editor:lua([[
    local uri = require("rexample.documents").get(vim.fn.bufnr()).uri
    return vim.lsp.get_clients({ name = "rexample" })[1]:request_sync("rexample/text", { uri = uri }, 60000).result.text
  ]])
end

return function(test, equal)
  test("the highlights follow the cursor of the plain picker, and Enter inserts", function(editor)
    editor:lua("vim.ui.select = built_in_select")
    editor:open("jobs.log", JOBS)
    editor:type(":1,3Rexample<CR>")
    local items = editor:picker()
    assert(items[1]:match("%d+") ~= items[#items]:match("%d+"), "the candidates must differ: " .. vim.inspect(items))
    for _, item in ipairs(items) do
      until_count(editor, item)
      editor:type("j")
    end
    editor:type("<CR>")
    equal(editor:until_line_count(#JOBS + 1)[4], editor:regexes()[#items])
  end)

  test("the picker copies, and closes without a change", function(editor)
    editor:open("jobs.log", JOBS)
    editor:type(":1,3Rexample pick<CR>")
    local items = editor:picker()
    editor:type("Gy")
    editor:message("Copied")
    equal(editor:eval('@"'), editor:regexes()[#items])
    editor:type(":Rexample pick<CR>")
    editor:picker()
    equal(editor:eval("line('.')"), #items)
    editor:type("<Esc>")
    editor:until_equal(JOBS, editor.lines)
  end)

  test("marking a line moves the highlights, and clear removes them", function(editor)
    editor:open("jobs.log", JOBS)
    editor:infer(":1,3Rexample<CR>")
    editor:type("7G:Rexample add<CR>")
    editor:until_highlighted("Example", { JOBS[1], JOBS[2], JOBS[3], JOBS[7] })
    editor:type("13G:Rexample reject<CR>")
    editor:until_highlighted("CounterExample", { JOBS[13] })
    editor:type(":Rexample quickfix<CR>")
    local rows = vim.tbl_map(function(entry)
      return entry.lnum
    end, editor:quickfix())
    assert(vim.list_contains(rows, 7) and not vim.list_contains(rows, 13), vim.inspect(rows))
    editor:type(":Rexample clear<CR>")
    editor:until_equal({}, function()
      return editor:lua("return vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, {})")
    end)
  end)

  test("marks made in quick succession all count", function(editor)
    editor:open("jobs.log", JOBS)
    editor:type(":1Rexample add | 2Rexample add | 13Rexample reject | 7Rexample add<CR>")
    editor:until_highlighted("Example", { JOBS[1], JOBS[2], JOBS[7] })
    editor:until_highlighted("CounterExample", { JOBS[13] })
  end)

  for index, group in ipairs({ "Example", "CounterExample" }) do
    test("answering the question marks its line as " .. group, function(editor)
      editor:open("jobs.log", JOBS)
      editor:infer(":1,3Rexample<CR>")
      editor:type(":Rexample ask<CR>")
      local row, text = editor:prompt().title:match("line (%d+) match%? (.*)")
      equal({ editor:eval("line('.')"), text }, { tonumber(row), JOBS[tonumber(row)] })
      editor:answer(index)
      editor:until_some(function()
        return vim.list_contains(editor:highlighted(group), text)
      end)
    end)
  end

  test("highlights follow edits and scrolling", function(editor)
    local far = "job 9999 done in 8 ms on alpha"
    editor:open("jobs.log", vim.iter({ JOBS, vim.fn["repeat"]({ "filler" }, 500), far }):flatten():totable())
    editor:infer(":1,3Rexample<CR>")
    editor:type("ggOjob 1 done in 2 ms on alpha<Esc>")
    editor:until_match("job 1 done in 2 ms on alpha", true)
    editor:until_highlighted("Example", vim.list_slice(JOBS, 1, 3))
    editor:type("G")
    editor:until_highlighted("Match", { far })
  end)

  test("a log that grows on disk keeps its session", function(editor)
    local appended = "job 2 done in 3 ms on alpha"
    editor:open("jobs.log", JOBS)
    editor:infer(":1,3Rexample<CR>")
    editor:write("jobs.log", vim.list_extend(vim.list_slice(JOBS), { appended }))
    editor:type(":checktime<CR>")
    editor:until_match(appended, true)
  end)

  test("the server's copy follows random edits", function(editor)
    -- stylua: ignore
    local edits = {
      "x", "dd", "3dd", "J", "u", "u", "<C-r>", "yyp", "P", "j", "k", "w", "$", "G", "gg", "ggdG", ">>", "Vj~",
      "i🚀é<Esc>", "a😀<CR>è<Esc>", "ojob 1<Esc>", "O<Esc>", "r日", "<C-v>jIab<Esc>", ":%s/o/\\r/ge<CR>", ":sort<CR>",
    }
    editor:open("jobs.log", JOBS, "\r\n")
    editor:infer("yy:1,3Rexample<CR>")
    math.randomseed(1)
    for _ = 1, 500 do
      editor:lua("vim.api.nvim_feedkeys(vim.keycode(...), 'tx', false)", edits[math.random(#edits)])
      equal(server_text(editor), table.concat(editor:lines(), "\n") .. "\n")
    end
  end)
end
