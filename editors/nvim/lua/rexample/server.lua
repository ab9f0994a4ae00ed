-- Runs the one server that all buffers share, and talks to it.
local message = require("rexample.message")
local settings = require("rexample.settings")
local task = require("rexample.task")

local M = {}

local START_TIMEOUT_MS = 10000

---@type { client: vim.lsp.Client, binary: string, settings: rexample.Settings }?
local running

---Requests that await an answer, which never comes if the server ends.
---@type table<function, vim.lsp.Client>
local waiting = {}

---@param pattern string
---@param data table
local function announce(pattern, data)
  vim.api.nvim_exec_autocmds("User", { pattern = pattern, data = data, modeline = false })
end

---@type table<string, lsp.Handler>
local handlers = {
  ["rexample/didChangeSession"] = function(_, params)
    announce("RexampleSession", params)
  end,
  ["window/showMessage"] = function(_, params)
    message.warn(params.message)
  end,
  ["$/progress"] = function(err, params, context)
    if params.value.kind == "begin" then
      message.info("Searching… :Rexample stop keeps the best so far")
    end
    return vim.lsp.handlers["$/progress"](err, params, context)
  end,
}

---@param client_id integer
local function on_exit(client_id)
  for done, client in pairs(waiting) do
    if client.id == client_id then
      done({ message = "the server stopped; the next command starts it again" })
    end
  end
  announce("RexampleExit", { client_id = client_id })
end

---Returns the handler of a code action that runs `subcommand` on the lines of its range.
---@param subcommand string
---@return fun(command: lsp.Command)
local function create_range_handler(subcommand)
  return function(command)
    local range = command.arguments[1].range --[[@as lsp.Range]]
    local last_line = range["end"].line + (range["end"].character > 0 and 1 or 0)
    local first_line = range.start.line + 1
    vim.cmd.Rexample({ subcommand, range = { first_line, math.max(first_line, last_line) } })
  end
end

---@param binary string
---@return vim.lsp.Client
local function start(binary)
  local client_id = vim.lsp.start({
    name = "rexample",
    cmd = { binary, "lsp" },
    capabilities = {
      -- Neovim warns about a buffer whose servers differ in encoding, and most use this one.
      general = { positionEncodings = { "utf-16" } },
      -- Settings are pushed ahead of the command that needs them. Initial ones could never be taken back.
      workspace = { configuration = false },
      experimental = { rexample = true },
    },
    handlers = handlers,
    commands = {
      ["rexample.addExample"] = create_range_handler("add"),
      ["rexample.addCounterExample"] = create_range_handler("reject"),
      ["rexample.repeatEdit"] = function(command)
        vim.cmd(("Rexample repeat %d"):format(command.arguments[1].candidate + 1))
      end,
    },
    on_init = function(client)
      -- rexample.documents sends the text instead of Neovim.
      client.server_capabilities.textDocumentSync = { openClose = false, change = 0 }
    end,
    on_exit = function(_, _, id)
      vim.schedule(function()
        on_exit(id)
      end)
    end,
  }, {
    attach = false,
    reuse_client = function()
      return false
    end,
  })
  local client = client_id and vim.lsp.get_client_by_id(client_id)
  vim.wait(START_TIMEOUT_MS, function()
    return not client or client.initialized or client:is_stopped()
  end, 1)
  if not (client and client.initialized) then
    if client then
      client:stop(true)
    end
    task.refuse(("`%s lsp` did not start: see :checkhealth rexample"):format(binary))
  end
  return assert(client)
end

---The client, if the server is running.
---@return vim.lsp.Client?
function M.client()
  return running and not running.client:is_stopped() and running.client or nil
end

---@return boolean
function M.has_pending_request()
  return next(waiting) ~= nil
end

---Starts the server if need be, and brings it up to date with the settings.
function M.connect()
  local current = settings.read()
  local binary = settings.binary(current)
  if running and running.binary ~= binary then
    running.client:stop()
    running = nil
  end
  if not (running and M.client()) then
    running = { client = start(binary), binary = binary, settings = {} }
  end
  if not vim.deep_equal(running.settings, current) then
    running.settings = current
    M.notify("workspace/didChangeConfiguration", { settings = { rexample = current } })
  end
end

---@param method any A method of LSP or of docs/protocol.md.
---@param params table
function M.notify(method, params)
  local client = M.client()
  if client then
    client:notify(method, params)
  end
end

---Sends a request and awaits the answer.
---@param method any A method of LSP or of docs/protocol.md.
---@param params table
---@return any result
---@return string? problem
function M.try(method, params)
  local client = M.client()
  local problem, result = task.await(function(done)
    local function finish(...)
      waiting[finish] = nil
      done(...)
    end
    waiting[finish] = client
    if not (client and client:request(method, next(params) and params or vim.empty_dict(), finish)) then
      finish({ message = "the server is not running" })
    end
  end)
  return result ~= vim.NIL and result or nil, problem and problem.message
end

---Like `try`, but a refusal ends the task.
---@param method string
---@param params table
---@return any result
function M.request(method, params)
  local result, problem = M.try(method, params)
  if problem then
    task.refuse(problem)
  end
  return result
end

return M
