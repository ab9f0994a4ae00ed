-- Reads `vim.g.rexample`. The server checks every setting but its own path.
local task = require("rexample.task")

local M = {}

---@class rexample.Settings
---@field serverPath? string
---@field flavor? string
---@field literal? string
---@field captures? boolean
---@field algorithm? "patterns"|"fast"|"chars"|"edsm"|"exbar"
---@field alpha? number
---@field timeoutMs? integer
---@field hoverRegexes? boolean
---@field hoverSelections? boolean
---@field lightBulb? "logs"|"always"|"never"
---@field menuTimeoutMs? integer
---@field patterns? table<string, string>

---@return rexample.Settings
function M.read()
  local settings = vim.g.rexample or {}
  if type(settings) ~= "table" then
    task.refuse("vim.g.rexample must be a table")
  elseif settings.serverPath ~= nil and type(settings.serverPath) ~= "string" then
    task.refuse("the setting serverPath must be a string")
  end
  -- An empty table would be sent as a JSON array.
  if vim.deep_equal(settings.patterns, {}) then
    settings.patterns = nil
  end
  return next(settings) and settings or vim.empty_dict()
end

---The full path of the server's binary.
---@param settings rexample.Settings
---@return string
function M.binary(settings)
  local wanted = settings.serverPath
  local path = vim.fn.exepath(wanted and wanted:gsub("^~", vim.fs.normalize) or "rexample")
  if path == "" and wanted then
    task.refuse(("the setting serverPath names %s, which is not a program"):format(wanted))
  elseif path == "" then
    task.refuse("rexample is not on PATH: install it, or set serverPath in vim.g.rexample")
  end
  return path
end

return M
