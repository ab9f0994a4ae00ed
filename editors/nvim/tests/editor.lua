-- A real Neovim in a fresh profile, driven by keys. It records messages and prompts instead of showing them.
local Editor = {}
Editor.__index = Editor

local TIMEOUT_MS = tonumber(vim.env.REXAMPLE_TIMEOUT_MS) or 60000

local PLUGIN = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2))))
Editor.REPOSITORY = vim.fs.dirname(vim.fs.dirname(PLUGIN))
Editor.JOBS = vim.fn.readfile(Editor.REPOSITORY .. "/fixtures/editors/jobs.log")

local RECORDERS = [[
  _G.messages = {}
  vim.notify = function(text, level)
    table.insert(messages, text)
    if level == vim.log.levels.ERROR then
      vim.v.errmsg = text
    end
  end
  _G.built_in_select = vim.ui.select
  vim.ui.select = function(items, options, answer)
    _G.prompt = { items = items, title = options.prompt, answer = answer }
  end
]]

function Editor.new()
  local directory = vim.fn.tempname()
  vim.fn.mkdir(directory .. "/work", "p")
  return setmetatable({ profile = directory, directory = directory .. "/work" }, Editor)
end

---Starts Neovim with `init` as its whole configuration.
function Editor:start(init)
  self:stop()
  local init_file = self.profile .. "/init.lua"
  init = init or ("vim.opt.runtimepath:append(%q)"):format(PLUGIN)
  vim.fn.writefile(vim.split(RECORDERS .. init, "\n"), init_file)
  local env = { PATH = vim.fs.dirname(vim.env.REXAMPLE) .. ":" .. vim.env.PATH }
  for _, kind in ipairs({ "CONFIG", "DATA", "STATE", "CACHE" }) do
    env["XDG_" .. kind .. "_HOME"] = self.profile .. "/" .. kind:lower()
  end
  local command = { vim.v.progpath, "--embed", "--headless", "-n", "-i", "NONE", "-u", init_file }
  self.channel = vim.fn.jobstart(command, { rpc = true, cwd = self.directory, env = env })
end

function Editor:stop()
  if self.channel then
    vim.fn.jobstop(self.channel)
    vim.fn.jobwait({ self.channel }, TIMEOUT_MS)
  end
end

function Editor:lua(code, ...)
  local result = vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
  if result ~= vim.NIL then
    return result
  end
end

function Editor:eval(expression)
  return vim.rpcrequest(self.channel, "nvim_eval", expression)
end

function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

function Editor:write(name, lines, line_end)
  local file = assert(io.open(self.directory .. "/" .. name, "wb"))
  file:write(table.concat(lines, line_end or "\n"), line_end or "\n")
  file:close()
end

function Editor:open(name, lines, line_end)
  self:write(name, lines, line_end)
  self:lua("vim.cmd.edit(vim.fn.fnameescape(...))", name)
end

function Editor:lines()
  return self:lua("return vim.api.nvim_buf_get_lines(0, 0, -1, true)")
end

---Waits until `read()` gives `expected`.
function Editor:until_equal(expected, read)
  local actual
  local met = vim.wait(TIMEOUT_MS, function()
    actual = read(self)
    return vim.deep_equal(actual, expected) or self:eval("v:errmsg") ~= ""
  end, 10)
  assert(
    met and vim.deep_equal(actual, expected),
    ("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual))
  )
end

---Waits until `read()` gives something, and returns it.
function Editor:until_some(read)
  local value
  self:until_equal(true, function()
    value = read(self)
    return value and true or false
  end)
  return value
end

---Waits for a message that contains `text`, and forgets the messages up to it.
function Editor:message(text)
  return self:until_some(function()
    for index, message in ipairs(self:lua("return messages")) do
      if message:find(text, 1, true) then
        self:lua("messages = vim.list_slice(messages, ... + 1)", index)
        return message
      end
    end
  end)
end

---Waits for `vim.ui.select`, and returns its items and its title.
function Editor:prompt()
  return self:until_some(function()
    return self:lua("return prompt and { items = prompt.items, title = prompt.title }")
  end)
end

---Picks an item of `vim.ui.select`, or with no index dismisses it.
function Editor:answer(index)
  self:prompt()
  self:lua("local asked, index = prompt, ...; prompt = nil; asked.answer(asked.items[index], index)", index)
end

---Types keys that end in :Rexample, dismisses the picker, and returns the best regex.
function Editor:infer(keys)
  self:type(keys)
  local regex = Editor.regex_of(self:prompt().items[1])
  self:answer()
  return regex
end

function Editor:start_long_search()
  self:lua("vim.g.rexample = { algorithm = 'chars', timeoutMs = 600000 }")
  self:open("jobs.log", Editor.JOBS)
  self:type(":%Rexample<CR>")
  self:message("Searching")
end

function Editor.regex_of(item)
  return item:match(" · (.+)$") or assert(item:match("^ *%d.-  (.+)$"))
end

---The text of each highlight of a group, such as "Match", in `file` or else in the first window.
function Editor:highlighted(group, file)
  return self:lua(
    [[
      local group, texts, file = "Rexample" .. ..., {}, select(2, ...)
      local buffer = file and vim.fn.bufadd(file) or vim.fn.winbufnr(1)
      for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true })) do
        local _, row, column, details = unpack(mark)
        if details.hl_group == group then
          table.insert(texts, vim.fn.getbufoneline(buffer, row + 1):sub(column + 1, details.end_col))
        end
      end
      return texts
    ]],
    group,
    file
  )
end

function Editor:until_highlighted(group, texts)
  self:until_equal(texts, function()
    return self:highlighted(group)
  end)
end

function Editor:is_match(text)
  return vim.list_contains(self:highlighted("Match"), text)
end

function Editor:until_match(text, expected)
  self:until_equal(expected, function()
    return self:is_match(text)
  end)
end

---Waits until the buffer has `count` lines, and returns them.
function Editor:until_line_count(count)
  self:until_equal(count, function()
    return #self:lines()
  end)
  return self:lines()
end

---The lines of the hover window, if one is open.
function Editor:hover()
  local window = self:lua("return vim.b.lsp_floating_preview")
  return window and self:eval(("getbufline(winbufnr(%d), 1, '$')"):format(window))
end

---Waits for the plugin's own picker, and returns its rows.
function Editor:picker()
  self:until_some(function()
    return self:eval("win_gettype()") == "popup"
  end)
  return self:lines()
end

---The regexes of the candidates in the file's buffer.
function Editor:regexes()
  return self:lua([[
    local uri = require("rexample.documents").get(vim.fn.winbufnr(1)).uri
    local answer = vim.lsp.get_clients({ name = "rexample" })[1]:request_sync("rexample/session", { uri = uri }, 60000)
    return vim.tbl_map(function(candidate) return candidate.regex end, answer.result.candidates)
  ]])
end

function Editor:until_eval(expression, expected)
  self:until_equal(expected, function()
    return self:eval(expression)
  end)
end

---Waits until the hover window holds `text`.
function Editor:until_hover(text)
  self:until_some(function()
    return table.concat(self:hover() or {}, "\n"):find(text, 1, true)
  end)
end

---Waits for the quickfix window, closes it, and returns its entries.
function Editor:quickfix()
  self:until_equal("quickfix", function()
    return self:eval("&buftype")
  end)
  self:lua("vim.cmd.cclose()")
  return self:eval("map(getqflist(), {_, entry -> extend(entry, #{file: bufname(entry.bufnr)})})")
end

return Editor
