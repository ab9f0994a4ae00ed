-- Hides the lines of some kinds. They are concealed, so the text and its line numbers stay as they are.
local documents = require("rexample.documents")
local message = require("rexample.message")
local server = require("rexample.server")
local task = require("rexample.task")

local M = {}

local SETTLE_MS = 200

local namespace = vim.api.nvim_create_namespace("rexample.hiding")
local group = vim.api.nvim_create_augroup("rexample.hiding", {})

---The buffers with hidden lines, and whether each is about to be read again.
---@type table<integer, { is_due?: boolean }>
local hidden = {}

---The 'conceallevel' that a window had for a buffer before it hid lines.
---@type table<string, integer>
local levels = {}

---The row that the cursor was last on, which tells which way it is going.
local last_row = 0

---@param window integer
local function set_level(window)
  local buffer = vim.api.nvim_win_get_buf(window)
  local key, options = window .. ":" .. buffer, vim.wo[window][0]
  if hidden[buffer] and options.conceallevel < 2 then
    levels[key], options.conceallevel = options.conceallevel, 2
  elseif not hidden[buffer] and levels[key] then
    options.conceallevel, levels[key] = levels[key], nil
  end
end

---Moves the cursor off a hidden line, which Neovim would show for as long as the cursor is on it.
---@param window integer
local function skip_hidden(window)
  local buffer = vim.api.nvim_win_get_buf(window)
  local row, column = unpack(vim.api.nvim_win_get_cursor(window))
  local mark = vim.api.nvim_buf_get_extmarks(buffer, namespace, { row - 1, 0 }, { row - 1, -1 }, {
    overlap = true,
    details = true,
    limit = 1,
  })[1]
  if mark then
    local above, below = mark[2], mark[4].end_row + 2
    local has_below = below <= vim.api.nvim_buf_line_count(buffer)
    row = (above > 0 and (row < last_row or not has_below)) and above or has_below and below or row
    vim.api.nvim_win_set_cursor(window, { row, column })
  end
  last_row = row
end

---@param buffer integer
---@param stretches integer[][]
---@param has_filter boolean Whether lines that are added later may be hidden.
local function draw(buffer, stretches, has_filter)
  hidden[buffer] = has_filter and {} or nil
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, stretch in ipairs(stretches) do
    local options = { end_row = stretch[2], end_col = 1, conceal_lines = "", strict = false }
    vim.api.nvim_buf_set_extmark(buffer, namespace, stretch[1], 0, options)
  end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    set_level(window)
    last_row = 0
    skip_hidden(window)
  end
end

---Changes what is hidden in the buffer, or with no change brings it up to date.
---@param buffer integer
---@param change? { action: string, kind?: integer }
---@return rexample.Hidden
function M.change(buffer, change)
  ---@type rexample.Hidden
  local answer = server.request("rexample/hide", { uri = documents.open(buffer), change = change })
  if vim.api.nvim_buf_is_loaded(buffer) then
    -- A truncated log has no hidden line, but its filter still applies.
    local keeps_filter = hidden[buffer] ~= nil and change == nil
    draw(buffer, answer.stretches, keeps_filter or answer.stretches[1] ~= nil)
  end
  return answer
end

---Takes back the last step of hiding, or with a bang shows every line.
---@param call rexample.Call
function M.unhide(call)
  message.info(M.change(call.buffer, { action = call.bang and "showAll" or "undo" }).summary)
end

vim.api.nvim_create_autocmd("User", {
  group = group,
  pattern = "RexampleChange",
  callback = function(event)
    local buffer = event.data.buffer
    if hidden[buffer] and not hidden[buffer].is_due then
      hidden[buffer].is_due = true
      task.run(function()
        task.sleep(SETTLE_MS)
        -- A line that is being typed must not vanish under the cursor.
        while vim.api.nvim_get_current_buf() == buffer and vim.fn.mode():find("[iR]") do
          task.sleep(SETTLE_MS)
        end
        if hidden[buffer] and vim.api.nvim_buf_is_loaded(buffer) then
          M.change(buffer)
        end
      end)
    end
  end,
})

vim.api.nvim_create_autocmd({ "BufWinEnter", "CursorMoved" }, {
  group = group,
  callback = function(event)
    set_level(vim.api.nvim_get_current_win())
    if hidden[event.buf] then
      skip_hidden(0)
    end
  end,
})

vim.api.nvim_create_autocmd("User", {
  group = group,
  pattern = "RexampleClose",
  callback = function(event)
    local buffer = event.data.buffer
    if hidden[buffer] and vim.api.nvim_buf_is_valid(buffer) then
      draw(buffer, {}, false)
    end
    hidden[buffer] = nil
  end,
})

return M
