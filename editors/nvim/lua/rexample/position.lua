-- Converts between the protocol's UTF-16 positions and Neovim's rows and byte columns, all counted from 0.
local encoding = require("rexample.encoding")

local M = {}

local MAX_CHARACTER_BYTES = 4

---@param buffer integer
---@param row integer
---@return string
local function line_at(buffer, row)
  return vim.api.nvim_buf_get_lines(buffer, row, row + 1, false)[1] or ""
end

---@param buffer integer
---@param row integer
---@param column integer Clamped to the line.
---@return lsp.Position
function M.at(buffer, row, column)
  local line = encoding.mask_invalid_bytes(line_at(buffer, row))
  return { line = row, character = vim.str_utfindex(line, "utf-16", column, false) }
end

---Gives the column and the line of one position after another. Each step costs only the distance from the last, as a
---minified file may have 100,000 matches on a line.
---@param source integer|table<integer, string> A buffer, or lines by their row.
---@return fun(position: lsp.Position): integer, string
function M.walker(source)
  local row, line, masked_line, character, column = -1, "", "", 0, 0
  return function(position)
    if position.line ~= row then
      row, character, column = position.line, 0, 0
      line = type(source) == "table" and source[row] or line_at(source --[[@as integer]], row)
      masked_line = encoding.mask_invalid_bytes(line)
    elseif position.character < character then
      character, column = 0, 0
    end
    local units = position.character - character
    local ahead = masked_line:sub(column + 1, math.min(column + MAX_CHARACTER_BYTES * units, #line))
    character, column = position.character, column + vim.str_byteindex(ahead, "utf-16", units, false)
    return column, line
  end
end

---The cursor of the current window.
---@return lsp.Position
function M.cursor()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  return M.at(0, row - 1, column)
end

---@param buffer integer
---@param first integer
---@param last integer
---@return lsp.Range
function M.rows(buffer, first, last)
  return { start = M.at(buffer, first, 0), ["end"] = M.at(buffer, last, vim.v.maxcol) }
end

return M
