-- Finds the regex's matches with the editor's own tools.
local documents = require("rexample.documents")
local message = require("rexample.message")
local position = require("rexample.position")
local server = require("rexample.server")
local session = require("rexample.session")
local task = require("rexample.task")

local M = {}

---How much of a line a quickfix entry shows. Every match on the line repeats it.
local ENTRY_BYTES = 300

---Makes the regex the last search pattern.
---@param buffer integer
---@param short boolean Whether the short form will do. The full one has groups, for `:s//\1/`.
local function set_search_pattern(buffer, short)
  local pattern = session.render(buffer, { flavor = "vim", captures = true, short = short }).text
  -- In a file of mixed line ends Neovim keeps each carriage return in its line, where it stands before `$`.
  if vim.fn.search("\\r$", "cnw") > 0 then
    pattern = pattern:gsub("([^\\])%$$", "%1\\r\\=$")
  end
  vim.fn.setreg("/", pattern)
  vim.fn.histadd("search", pattern)
end

---@param list table As `setqflist()` takes it.
local function show_quickfix(list)
  vim.fn.setqflist({}, " ", list)
  if vim.fn.getqflist({ size = true }).size == 0 then
    task.refuse("nothing matches")
  end
  vim.cmd("botright copen")
end

---@param call rexample.Call
function M.search(call)
  set_search_pattern(call.buffer, #call.arguments == 0)
  if not pcall(vim.cmd.normal, { "/\r", bang = true, mods = { silent = true } }) then
    task.refuse("nothing in this buffer matches")
  end
  vim.cmd.normal({ "zv", bang = true })
  vim.v.hlsearch = 1
end

---Leaves `:%s` for the full regex on the command line, with the cursor where the replacement goes.
---@param call rexample.Call
function M.substitute(call)
  set_search_pattern(call.buffer, false)
  vim.api.nvim_feedkeys(vim.keycode(":%s///g<Left><Left>"), "nti", false)
end

---@param call rexample.Call
function M.quickfix(call)
  ---@type rexample.Matches
  local found = server.request("rexample/matches", { uri = documents.open(call.buffer), orLast = true })
  local column = position.walker(call.buffer)
  local items = vim.tbl_map(function(range)
    local first, line = column(range.start)
    return {
      bufnr = call.buffer,
      lnum = range.start.line + 1,
      col = first + 1,
      end_lnum = range["end"].line + 1,
      end_col = column(range["end"]) + 1,
      text = (line:sub(1, ENTRY_BYTES):gsub("%z", " ")),
    }
  end, found.matches)
  show_quickfix({ title = "Rexample " .. session.render(call.buffer, {}).text, items = items })
  if found.truncated then
    message.warn(("the list holds only the first %d matches"):format(#items))
  end
end

---Lists the marks in the location list, which leaves a quickfix list of the matches alone.
---@param call rexample.Call
function M.marks(call)
  ---@type rexample.Mark[]
  local marks = server.request("rexample/marks", { uri = documents.open(call.buffer) })
  local column = position.walker(call.buffer)
  local items = vim.tbl_map(function(mark)
    local start, text = mark.range.start, (mark.wanted and "+ " or "- ") .. mark.text
    return { bufnr = call.buffer, lnum = start.line + 1, col = column(start) + 1, text = text }
  end, marks)
  vim.fn.setloclist(0, {}, " ", { title = "Rexample marks", items = items })
  vim.cmd.lopen()
end

---@param buffer integer
---@param paths string[]
local function ripgrep(buffer, paths)
  local rendered = session.render(buffer, { flavor = "rust", captures = false })
  local regex, line_mode = rendered.text, rendered.multiline and "--multiline" or "--no-multiline"
  local command = { "rg", "--no-config", "--vimgrep", "--crlf", line_mode, "--max-columns-preview" }
  vim.list_extend(command, { "--max-columns=" .. ENTRY_BYTES, "--regexp=" .. regex, "--" })
  ---@type vim.SystemCompleted
  local result = task.await(function(done)
    vim.system(vim.list_extend(command, paths), { text = true }, done)
  end)
  if result.code > 1 then
    message.warn(vim.split(result.stderr, "\n")[1])
  end
  local lines = vim.split(result.stdout:gsub("%z", " "), "\n", { trimempty = true })
  show_quickfix({ title = "Rexample " .. regex, lines = lines, efm = "%f:%l:%c:%m" })
end

---@param buffer integer
---@param paths string[]
local function vimgrep(buffer, paths)
  set_search_pattern(buffer, false)
  local files = vim.tbl_map(function(path)
    return vim.fn.fnameescape(path) .. (vim.fn.isdirectory(path) == 1 and "/**" or "")
  end, paths)
  if not pcall(vim.api.nvim_command, "silent vimgrep //gj " .. table.concat(files, " ")) then
    task.refuse("nothing matches")
  end
  vim.cmd("botright copen")
end

---Searches the given files and folders, or else the working directory.
---@param call rexample.Call
function M.grep(call)
  local paths = {}
  for _, argument in ipairs(#call.arguments > 0 and call.arguments or { "." }) do
    local expanded = vim.fn.glob(argument, true, true)
    if #expanded == 0 then
      task.refuse("no such file: " .. argument)
    end
    vim.list_extend(paths, expanded)
  end
  local search = vim.fn.executable("rg") == 1 and ripgrep or vimgrep
  search(call.buffer, paths)
end

return M
