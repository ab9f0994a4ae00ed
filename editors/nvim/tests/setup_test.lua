-- Installing, settings, errors, and keeping out of the user's way.
local Editor = require("editor")
local JOBS = Editor.JOBS

local function shell(directory, ...)
  local result = vim.system({ ... }, { cwd = directory }):wait()
  assert(result.code == 0, result.stderr)
end

---A git repository that holds the plugin where the project does.
local function publish(editor)
  local repository = editor.profile .. "/rexample"
  vim.fn.mkdir(repository .. "/editors", "p")
  shell(repository, "cp", "-R", Editor.REPOSITORY .. "/editors/nvim", "editors")
  shell(repository, "git", "init")
  shell(repository, "git", "add", ".")
  shell(repository, "git", "-c", "user.name=test", "-c", "user.email=test", "commit", "--no-gpg-sign", "-m", "Plugin")
  return repository
end

---The Lua block of docs/editors.md that contains `text`.
local function snippet(text)
  for block in vim.fn.readblob(Editor.REPOSITORY .. "/docs/editors.md"):gmatch("```lua\n(.-)```") do
    if block:find(text, 1, true) then
      return block
    end
  end
  error("docs/editors.md has no snippet with " .. text)
end

local function does_the_job(editor)
  editor:open("jobs.log", JOBS)
  editor:type(":1,3Rexample<CR>")
  editor:answer(1)
  editor:until_line_count(#JOBS + 1)
end

return function(test, equal)
  local installers = { "runtimepath:append(plugin)" }
  if vim.pack then
    table.insert(installers, "vim.pack.add")
  end
  for _, installer in ipairs(installers) do
    test("the documented snippet with " .. installer .. " installs the plugin and its help", function(editor)
      local init = snippet(installer):gsub("/path/to/rexample", publish(editor))
      editor:start("vim.fn.confirm = function() return 1 end\n" .. init)
      does_the_job(editor)
      for _, name in ipairs(editor:eval("getcompletion('Rexample ', 'cmdline')")) do
        editor:lua("vim.cmd.help(...)", ":Rexample-" .. name)
        assert(editor:eval("getline('.')"):find("*:Rexample-" .. name .. "*", 1, true), name)
      end
    end)
  end

  test("nothing loads or starts before the first use", function(editor)
    editor:open("jobs.log", JOBS)
    editor:type("Vjj<Esc>")
    for _, module in ipairs(editor:lua("return vim.tbl_keys(package.loaded)")) do
      assert(not module:find("^rexample") and module ~= "vim.lsp", module)
    end
    for _, mapping in ipairs(editor:eval("maplist()")) do
      assert(vim.startswith(mapping.lhs, "<Plug>") or not (mapping.rhs or ""):find("example"), mapping.lhs)
    end
  end)

  test("K and another server's hover are left alone", function(editor)
    editor:open("jobs.log", JOBS)
    editor:infer(":1,3Rexample<CR>")
    equal(editor:lua("return #vim.lsp.get_clients({ bufnr = 0 })"), 1)
    equal(editor:eval("[maparg('K'), &omnifunc, &tagfunc, &formatexpr]"), { "", "", "", "" })
    editor:lua([[
      local answers = { initialize = { capabilities = { hoverProvider = true } } }
      answers["textDocument/hover"] = { contents = "from the other server" }
      local function nothing() end
      local function request(method, _, reply)
        vim.schedule(function() reply(nil, answers[method]) end)
        return true, 1
      end
      vim.lsp.start({ name = "other", cmd = function()
        return { request = request, notify = nothing, is_closing = nothing, terminate = nothing }
      end })
    ]])
    editor:until_some(function()
      return editor:eval("maparg('K')") ~= ""
    end)
    editor:type("GK")
    editor:until_equal({ "from the other server" }, editor.hover)
  end)

  test("subcommands and their arguments complete", function(editor)
    editor:write("jobs.log", JOBS)
    for line, expected in pairs({
      ["Rexample a"] = { "add", "ask", "attach" },
      ["'<,'>Rexample re"] = { "reject", "repeat" },
      ["Rexample! insert "] = { "captures", "nocaptures" },
      ["Rexample copy captures ru"] = { "rust", "ruby" },
      ["Rexample grep j"] = { "jobs.log" },
      ["Rexample stop "] = {},
    }) do
      editor:type("v<Esc>")
      equal(editor:lua("return vim.fn.getcompletion(..., 'cmdline')", line), expected)
    end
  end)

  test("settings apply to the next command, and a bad one is named", function(editor)
    editor:open("jobs.log", JOBS)
    local plain = editor:infer(":1,3Rexample<CR>")
    editor:lua("vim.g.rexample = { flavor = 'vim', patterns = {} }")
    assert(vim.regex(editor:infer(":1,3Rexample<CR>")):match_str(JOBS[5]))
    equal(editor:lua("return messages"), {})
    editor:lua("vim.g.rexample = { alpha = 7 }")
    equal(editor:infer(":1,3Rexample<CR>"), plain)
    editor:message("alpha")
    editor:lua("vim.g.rexample = { serverPath = '/no/such/binary' }")
    editor:type(":Rexample<CR>")
    editor:message("serverPath")
    editor:lua("vim.env.PATH = ''; vim.g.rexample = { serverPath = vim.env.REXAMPLE }")
    equal(editor:infer(":1,3Rexample<CR>"), plain)
  end)

  test("a setting that is removed is no longer in force", function(editor)
    editor:lua("vim.g.rexample = { flavor = 'posix-ere' }")
    editor:open("jobs.log", JOBS)
    assert(not editor:infer(":1,3Rexample<CR>"):find("\\d"))
    editor:lua("vim.g.rexample = nil")
    assert(editor:infer(":1,3Rexample<CR>"):find("\\d"))
  end)

  test("a search that ends after the user has left opens no picker", function(editor)
    editor:start_long_search()
    editor:type(":enew<CR>:Rexample stop<CR>")
    editor:message("The regex for jobs.log is ready")
    equal(editor:lua("return prompt"), nil)
  end)

  test("a mistake gets one line that says what to do", function(editor)
    editor:open("jobs.log", { "", JOBS[1], JOBS[2] })
    for keys, expected in pairs({
      [":Rexample frob"] = "no subcommand frob",
      [":Rexample copy perl"] = "copy does not take perl",
      [":Rexample quickfix"] = "no regex yet",
      [":Rexample marks"] = "no regex yet",
      [":Rexample try"] = "no regex under the cursor",
      [":Rexample insert"] = "rexample: ",
      [":1Rexample"] = "rexample: ",
    }) do
      editor:type(keys .. "<CR>")
      assert(not editor:message(expected):find("\n"))
    end
    editor:type(":set nomodifiable<CR>:2,3Rexample<CR>")
    editor:answer(1)
    editor:message("Copied")
    editor:type(":Rexample insert<CR>")
    editor:message("not modifiable")
  end)

  test("a server that ends in mid-search is started again", function(editor)
    editor:start_long_search()
    editor:lua("vim.lsp.get_clients({ name = 'rexample' })[1]:stop(true); vim.g.rexample = nil")
    editor:message("rexample: ")
    does_the_job(editor)
  end)

  test("checkhealth reports the binary, or its absence", function(editor)
    local function report()
      editor:lua("vim.cmd.checkhealth('rexample')")
      return editor:until_some(function()
        local text = table.concat(editor:lines(), "\n")
        return text:find(":Rexample copy") and text
      end)
    end
    assert(report():find("OK rexample %d+%.%d+"))
    editor:lua("vim.cmd.bwipeout(); vim.env.PATH = ''")
    assert(report():find("ERROR rexample is not on PATH"))
  end)
end
