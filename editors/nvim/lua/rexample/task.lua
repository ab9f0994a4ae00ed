-- Coroutines, so that a command reads from top to bottom while the editor stays responsive.
local message = require("rexample.message")

local M = {}

---@param thread thread
local function resume(thread, ...)
  local ok, problem = coroutine.resume(thread, ...)
  if ok then
    return
  elseif type(problem) == "table" then
    message.warn(problem.refusal)
  else
    vim.notify(debug.traceback(thread, problem), vim.log.levels.ERROR)
  end
end

---Starts `body` as a task, which may call `await` and `refuse`.
---@param body fun(...)
function M.run(body, ...)
  resume(coroutine.create(body), ...)
end

---Suspends the task until `start` has called its argument, and returns what it passed.
---@param start fun(done: fun(...))
---@return any ...
function M.await(start)
  local thread = coroutine.running()
  -- Scheduled, because `start` may call back before the task has yielded, or from a fast event.
  start(vim.schedule_wrap(function(...)
    resume(thread, ...)
  end))
  return coroutine.yield()
end

---@param milliseconds integer
function M.sleep(milliseconds)
  M.await(function(done)
    vim.defer_fn(done, milliseconds)
  end)
end

---Ends the task with a message for the user.
---@param reason string
function M.refuse(reason)
  error({ refusal = reason })
end

---`vim.ui.select` for a task.
---@generic T
---@param items T[]
---@param options table
---@return T? choice
function M.select(items, options)
  -- The built-in prompt blocks, so what lies behind it must be drawn first.
  vim.cmd.redraw()
  return M.await(function(done)
    vim.ui.select(items, options, done)
  end)
end

return M
