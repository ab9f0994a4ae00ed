-- The :Rexample command: its subcommands and their completion.
local documents = require("rexample.documents")
local find = require("rexample.find")
local hiding = require("rexample.hiding")
local hover = require("rexample.hover")
local kinds = require("rexample.kinds")
local paste = require("rexample.paste")
local picker = require("rexample.picker")
local selection = require("rexample.selection")
local server = require("rexample.server")
local session = require("rexample.session")
local tables = require("rexample.table")
local task = require("rexample.task")
local trial = require("rexample.trial")
require("rexample.live")

local M = {}

---@class rexample.Subcommand
---@field run fun(call: rexample.Call)
---@field words? string[] The arguments that it takes.
---@field any? boolean Whether it takes any words.
---@field paths? boolean Whether it takes paths instead.

---@type table<string, rexample.Subcommand>
local SUBCOMMANDS = {
  add = { run = session.add },
  ask = { run = session.ask },
  attach = {
    run = function(call)
      documents.attach(call.buffer)
    end,
  },
  clear = { run = session.clear },
  copy = { run = paste.copy, words = vim.list_extend(vim.list_slice(paste.CAPTURES), paste.FLAVORS) },
  field = { run = tables.field, any = true },
  grep = { run = find.grep, paths = true },
  hover = { run = hover.show },
  insert = { run = paste.at_cursor, words = paste.CAPTURES },
  kinds = { run = kinds.list },
  marks = { run = find.marks },
  pick = { run = picker.pick },
  quickfix = { run = find.quickfix },
  reject = { run = session.reject },
  ["repeat"] = { run = require("rexample.repeat").start, words = { "1", "2", "3" } },
  search = { run = find.search, words = { "captures" } },
  stop = { run = session.stop },
  table = { run = tables.show, words = { "csv" } },
  try = { run = trial.start, paths = true },
  undo = { run = session.undo },
  unhide = { run = hiding.unhide },
  unmark = { run = session.unmark },
}

local NAMES = vim.tbl_keys(SUBCOMMANDS)
table.sort(NAMES)

---@param name string?
---@param arguments string[]
---@return rexample.Subcommand
local function look_up(name, arguments)
  local subcommand = not name and { run = picker.default } or SUBCOMMANDS[name]
  if not subcommand then
    task.refuse(("no subcommand %s: see :help :Rexample"):format(name))
  end
  for _, word in ipairs(arguments) do
    if not (subcommand.any or subcommand.paths or vim.list_contains(subcommand.words or {}, word)) then
      task.refuse(("%s does not take %s: see :help :Rexample-%s"):format(name, word, name))
    end
  end
  return subcommand
end

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  task.run(function()
    if vim.fn.has("nvim-0.11") == 0 then
      task.refuse("rexample needs Neovim 0.11 or later")
    end
    local arguments = vim.list_slice(command.fargs, 2)
    local subcommand = look_up(command.fargs[1], arguments)
    local call = {
      buffer = vim.api.nvim_get_current_buf(),
      selection = selection.read(command),
      arguments = arguments,
      bang = command.bang,
    }
    server.connect()
    subcommand.run(call)
  end)
end

---@param lead string The word being completed.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local name = line:match("Rex%a*!?%s+(%S+)%s")
  local subcommand = SUBCOMMANDS[name] or {}
  if subcommand.paths then
    return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(lead, "file"))
  end
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, name and (subcommand.words or {}) or NAMES)
end

return M
