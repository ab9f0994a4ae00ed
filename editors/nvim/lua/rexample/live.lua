-- Asks the server again while a buffer changes, whether by typing or because a log or a terminal grows.
local documents = require("rexample.documents")
local server = require("rexample.server")
local task = require("rexample.task")

local SETTLE_MS = 20

local group = vim.api.nvim_create_augroup("rexample.live", {})

---The buffers that have a session.
---@type table<integer, boolean>
local followed = {}

---The buffers that are being counted, and whether each must then be counted again.
---@type table<integer, boolean>
local is_due = {}

---The count of each buffer's session, and of the regex that is tried on it, which takes precedence.
---@type table<integer, string>, table<integer, string>
local session_summaries, trial_summaries = {}, {}

---@param buffer integer
local function update_summary(buffer)
  if vim.api.nvim_buf_is_valid(buffer) then
    vim.b[buffer].rexample_summary = trial_summaries[buffer] or session_summaries[buffer]
  end
end

---@param buffer integer
---@param session rexample.Session?
local function publish(buffer, session)
  followed[buffer] = session and true
  session_summaries[buffer] = session and session.candidates[session.chosen + 1].summary
  update_summary(buffer)
  if vim.api.nvim_buf_is_valid(buffer) then
    vim.api.nvim_exec_autocmds("User", {
      pattern = "RexampleCount",
      data = { buffer = buffer, session = session },
      modeline = false,
    })
  end
end

---One round at a time, and none put off: a log that never stops growing is still counted.
---@param buffer integer
local function count(buffer)
  local is_running = is_due[buffer] ~= nil
  is_due[buffer] = true
  if is_running then
    return
  end
  while is_due[buffer] do
    task.sleep(SETTLE_MS)
    is_due[buffer] = false
    local document = documents.get(buffer)
    local session = document and server.try("rexample/session", { uri = document.uri })
    if session and followed[buffer] then
      publish(buffer, session)
    end
  end
  is_due[buffer] = nil
end

vim.api.nvim_create_autocmd("User", {
  group = group,
  pattern = { "RexampleSession", "RexampleClose", "RexampleChange" },
  callback = function(event)
    local buffer = event.data.buffer or documents.find(event.data.uri)
    if buffer and event.match ~= "RexampleChange" then
      publish(buffer, event.data.session ~= vim.NIL and event.data.session or nil)
    end
    if followed[buffer] then
      task.run(count, buffer)
    end
  end,
})

vim.api.nvim_create_autocmd("User", {
  group = group,
  pattern = "RexampleTrial",
  callback = function(event)
    trial_summaries[event.data.buffer] = event.data.summary
    update_summary(event.data.buffer)
  end,
})
