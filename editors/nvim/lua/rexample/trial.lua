-- Tries the regex under the cursor on another buffer. Its count stands beside it, and both follow edits.
local documents = require("rexample.documents")
local highlights = require("rexample.highlights")
local position = require("rexample.position")
local server = require("rexample.server")
local task = require("rexample.task")

local M = {}

local namespace = vim.api.nvim_create_namespace("rexample.trial")

---@type { source: integer, target: integer }?
local current

---@param trial rexample.Trial?
local function show(trial)
  if not current then
    return
  end
  local source, target = current.source, current.target
  highlights.show_trial(target, trial ~= nil)
  local data = { buffer = target, summary = trial and trial.summary }
  vim.api.nvim_exec_autocmds("User", { pattern = "RexampleTrial", data = data, modeline = false })
  if vim.api.nvim_buf_is_valid(source) then
    vim.api.nvim_buf_clear_namespace(source, namespace, 0, -1)
  end
  if not trial then
    current = nil
  elseif trial.line then
    local virt_text = { { trial.summary, "RexampleNote" } }
    vim.api.nvim_buf_set_extmark(source, namespace, trial.line, 0, { virt_text = virt_text, strict = false })
  end
end

local refreshes = 0

---A later refresh overtakes an earlier one.
local function refresh()
  refreshes = refreshes + 1
  local turn = refreshes
  local trial = server.try("rexample/trial", {})
  if turn == refreshes then
    show(trial)
  end
end

---The buffer of the file that is named, or else one that the user picks.
---@param call rexample.Call
---@return integer?
local function pick_target(call)
  local name = call.arguments[1] and vim.fn.expand(call.arguments[1])
  if name and vim.fn.filereadable(name) == 0 and vim.fn.bufexists(name) == 0 then
    task.refuse("no such file: " .. name)
  elseif name then
    return vim.fn.bufadd(name)
  end
  local others = vim.tbl_filter(function(buffer)
    return buffer ~= call.buffer and vim.bo[buffer].buflisted
  end, vim.api.nvim_list_bufs())
  if #others <= 1 then
    return others[1] or task.refuse("name the file to try it on: :Rexample try {file}")
  end
  return task.select(others, { prompt = "Try the regex on:", format_item = vim.fn.bufname, kind = "rexample.file" })
end

---@param buffer integer
---@return boolean
function M.is_target(buffer)
  return current ~= nil and current.target == buffer
end

---@param call rexample.Call
function M.start(call)
  local params = { uri = documents.open(call.buffer), position = position.cursor() }
  server.request("rexample/try", params)
  local target = pick_target(call)
  if not target then
    return
  end
  vim.fn.bufload(target)
  vim.bo[target].buflisted = true
  if vim.fn.bufwinid(target) < 0 then
    vim.api.nvim_open_win(target, false, { split = "below" })
  end
  params.target = documents.attach(target)
  local trial = server.request("rexample/try", params)
  show(nil)
  current = { source = call.buffer, target = target }
  show(trial)
end

vim.api.nvim_create_autocmd("User", {
  group = vim.api.nvim_create_augroup("rexample.trial", {}),
  pattern = { "RexampleChange", "RexampleSession", "RexampleClose" },
  callback = function(event)
    local buffer = event.data.buffer or documents.find(event.data.uri)
    if current and (buffer == current.source or buffer == current.target) then
      task.run(refresh)
    end
  end,
})

return M
