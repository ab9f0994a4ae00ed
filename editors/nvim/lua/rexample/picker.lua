-- Offers the candidates: in a window whose cursor the highlights follow, or through `vim.ui.select`.
local find = require("rexample.find")
local highlights = require("rexample.highlights")
local message = require("rexample.message")
local paste = require("rexample.paste")
local session = require("rexample.session")
local tables = require("rexample.table")
local task = require("rexample.task")

local M = {}

local namespace = vim.api.nvim_create_namespace("rexample.picker")

---Every use of a regex, by its key in the window. Enter inserts, or copies where there is no place to insert.
---@type { key: string, name: string, action: fun(call: rexample.Call)? }[]
local KEYS = {
  { key = "y", name = "copy", action = paste.copy },
  { key = "/", name = "search", action = find.search },
  { key = "s", name = "replace", action = find.substitute },
  { key = "c", name = "quickfix", action = find.quickfix },
  { key = "w", name = "grep", action = find.grep },
  { key = "t", name = "table", action = tables.show },
  { key = "?", name = "ask", action = session.ask },
  { key = "q", name = "close" },
}

---@param call rexample.Call
---@param current rexample.Session
---@return { key: string, name: string, action: fun(call: rexample.Call) }
local function enter(call, current)
  if current.insertsBelow and vim.bo[call.buffer].modifiable then
    return { key = "<CR>", name = "insert", action = paste.below_examples }
  end
  return { key = "<CR>", name = "copy", action = paste.copy }
end

---The session for `call`, unless the user has turned to something else during its search.
---@param call rexample.Call
---@return rexample.Session?
local function infer(call)
  local current = session.infer(call)
  if vim.api.nvim_get_current_buf() == call.buffer and not vim.fn.mode():find("[iRt]") then
    return current
  end
  message.info(("The regex for %s is ready: run :Rexample there"):format(vim.fn.bufname(call.buffer)))
end

---@param call rexample.Call
local function select(call)
  local current = infer(call)
  if not current then
    return
  end
  highlights.refresh(call.buffer)
  local lines = session.describe(current, true)
  local choice = task.select(lines, { prompt = session.title(current, ":Rexample ask") .. ":", kind = "rexample" })
  if choice then
    session.choose(current, vim.fn.index(lines, choice) + 1)
    enter(call, current).action(call)
  end
end

---Fills the window: a row for each candidate, and under them the whole regex of the one with the cursor.
---@param window integer
---@param current rexample.Session
local function draw(window, current)
  local buffer, lines = vim.api.nvim_win_get_buf(window), session.describe(current)
  if not vim.deep_equal(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), lines) then
    vim.bo[buffer].modifiable = true
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
    vim.bo[buffer].modifiable = false
  end
  local width, rows = vim.api.nvim_win_get_width(window), 0
  for index, candidate in ipairs(current.candidates) do
    if candidate.difference or candidate.gist ~= candidate.regex or vim.fn.strwidth(lines[index]) > width then
      rows = math.max(rows, math.ceil(vim.fn.strchars(candidate.regex) / width))
    end
  end
  local regex, below = current.candidates[vim.api.nvim_win_get_cursor(window)[1]].regex, {}
  for row = 1, math.min(rows, math.ceil(vim.o.lines / 4)) do
    below[row] = { { vim.fn.strcharpart(regex, (row - 1) * width, width), "RexampleNote" } }
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  vim.api.nvim_buf_set_extmark(buffer, namespace, #lines - 1, 0, { virt_lines = below })
  vim.api.nvim_win_set_height(window, #lines + #below)
end

---Opens a window at the foot of the screen, where it hides least.
---@param current rexample.Session
---@param keys { key: string, name: string }[]
---@return integer window
---@return integer buffer
local function open_window(current, keys)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = "wipe"
  -- Without "q close" they fit in 80 columns.
  local hints = vim.tbl_map(function(entry)
    return entry.key .. " " .. entry.name
  end, vim.list_slice(keys, 1, #keys - 1))
  local window = vim.api.nvim_open_win(buffer, true, {
    relative = "editor",
    anchor = "SW",
    row = vim.o.lines - vim.o.cmdheight - 1,
    col = 0,
    width = math.max(vim.o.columns - 2, 1),
    height = #current.candidates,
    style = "minimal",
    border = "rounded",
    title = (" %s "):format(session.title(current, "?")),
    footer = (" %s "):format(table.concat(hints, "  ")),
  })
  vim.wo[window][0].wrap = false
  vim.wo[window][0].cursorline = true
  draw(window, current)
  vim.api.nvim_win_set_cursor(window, { current.chosen + 1, 0 })
  return window, buffer
end

---@param call rexample.Call
function M.pick(call)
  local current = infer(call)
  if not current then
    return
  end
  local keys = { enter(call, current), unpack(KEYS) }
  local window, buffer = open_window(current, keys)
  local function close()
    pcall(vim.api.nvim_win_close, window, true)
  end

  for _, entry in ipairs(keys) do
    vim.keymap.set("n", entry.key, function()
      local index = vim.fn.line(".")
      close()
      task.run(function()
        session.choose(current, index)
        if entry.action then
          entry.action({ buffer = call.buffer, arguments = {} })
        end
      end)
    end, { buffer = buffer, nowait = true, desc = entry.name })
  end
  vim.keymap.set("n", "<Esc>", "q", { buffer = buffer, remap = true })
  vim.api.nvim_create_autocmd("WinLeave", { buffer = buffer, callback = vim.schedule_wrap(close) })
  vim.api.nvim_create_autocmd("CursorMoved", {
    buffer = buffer,
    callback = function()
      task.run(session.choose, current, vim.fn.line("."))
    end,
  })
  vim.api.nvim_create_autocmd("User", {
    pattern = "RexampleCount",
    callback = function(event)
      if not vim.api.nvim_win_is_valid(window) then
        return true
      elseif event.data.buffer == call.buffer and event.data.session then
        current = event.data.session
        draw(window, current)
      end
    end,
  })
end

---Plain :Rexample. A picker that the user has installed is theirs to keep, though it cannot show the matches.
---@param call rexample.Call
function M.default(call)
  local source = debug.getinfo(vim.ui.select, "S").source
  local is_built_in = source:find("vim[/\\]ui$") or source:find("lua[/\\]vim[/\\]ui%.lua$")
  local offer = is_built_in and M.pick or select
  offer(call)
end

return M
