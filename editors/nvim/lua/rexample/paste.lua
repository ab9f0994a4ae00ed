-- Puts the regex into a buffer or a register.
local documents = require("rexample.documents")
local message = require("rexample.message")
local position = require("rexample.position")
local server = require("rexample.server")
local session = require("rexample.session")
local task = require("rexample.task")

local M = {}

M.CAPTURES = { "captures", "nocaptures" }
M.FLAVORS = { "pcre", "python", "javascript", "rust", "go", "java", "dotnet", "ruby", "posix-ere", "posix-bre", "vim" }

---@param arguments string[]
---@return rexample.Style
local function parse(arguments)
  local options = {}
  for _, word in ipairs(arguments) do
    if vim.list_contains(M.CAPTURES, word) then
      options.captures = word == "captures"
    else
      options.flavor = word
    end
  end
  return options
end

---@param buffer integer
---@param params table
---@return lsp.TextEdit first
local function insert(buffer, params)
  params.uri = documents.open(buffer)
  if not vim.bo[buffer].modifiable then
    task.refuse("this buffer is not modifiable: :Rexample copy takes the regex elsewhere")
  end
  ---@type lsp.TextDocumentEdit
  local edit = server.request("rexample/insert", params)
  local document = documents.get(buffer)
  if not document or document.version ~= edit.textDocument.version then
    task.refuse("the text changed meanwhile, so nothing was inserted")
  end
  local text, range = edit.edits[1].newText, edit.edits[1].range
  if vim.startswith(text, "\n") then
    -- A new line goes after any carriage return that the buffer has kept, and that the server has not seen.
    range.start = position.at(buffer, range.start.line, vim.v.maxcol)
    range["end"] = range.start
  end
  -- Setting 'undolevels' starts a new undo step.
  vim.bo[buffer].undolevels = vim.bo[buffer].undolevels
  vim.lsp.util.apply_text_edits(edit.edits, buffer, "utf-16")
  return edit.edits[1] --[[@as lsp.TextEdit]]
end

---Inserts the buffer's regex on a new line below its examples.
---@param call rexample.Call
function M.below_examples(call)
  insert(call.buffer, { source = documents.open(call.buffer) })
end

---Inserts the last regex over the selection, or where `p` would, or with a bang where `P` would.
---@param call rexample.Call
function M.at_cursor(call)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  if not call.bang and vim.fn.mode() ~= "i" then
    column = column + #vim.fn.matchstr(vim.fn.getline("."), ".", column)
  end
  local place = position.at(call.buffer, row - 1, column)
  local ranges = call.selection or { { start = place, ["end"] = place } }
  local edit = insert(call.buffer, { ranges = ranges, captures = parse(call.arguments).captures })
  if vim.api.nvim_get_current_buf() == call.buffer then
    local after = position.walker(call.buffer)(edit.range.start) + #edit.newText
    vim.api.nvim_win_set_cursor(0, { edit.range.start.line + 1, after - (vim.fn.mode() == "i" and 0 or 1) })
  end
end

---@param call rexample.Call
function M.copy(call)
  local rendered = session.render(call.buffer, parse(call.arguments))
  vim.fn.setreg('"', rendered.text, "c")
  if vim.fn.has("clipboard") == 1 then
    vim.fn.setreg("+", rendered.text, "c")
  end
  local group = rendered.group > 0 and (" (group %d holds the selected part)"):format(rendered.group) or ""
  message.info(("Copied%s  %s"):format(group, rendered.text))
end

return M
