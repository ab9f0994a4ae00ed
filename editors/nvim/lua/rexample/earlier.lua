-- Reads from a buffer's undo history what its last few edited lines used to say.
local encoding = require("rexample.encoding")

local M = {}

---How many changes are undone, and how many lines are told.
local MOST_CHANGES = 30
local MOST_LINES = 4

---The rows in which two texts differ, unless they differ in length.
---@param newer string[]
---@param older string[]
---@return integer[]?
local function differing_rows(newer, older)
  local rows = {}
  for index, line in ipairs(newer) do
    if line ~= older[index] then
      table.insert(rows, index - 1)
    end
  end
  return #newer == #older and rows or nil
end

---Undoes changes of the current buffer while they keep its lines in place.
---@param row integer
---@return { line: integer, text: string }[]
local function undo_around(row)
  local found, newer = {}, vim.api.nvim_buf_get_lines(0, 0, -1, false)
  for _ = 1, MOST_CHANGES do
    vim.cmd("silent! undo")
    local older = vim.api.nvim_buf_get_lines(0, 0, -1, false)
    for _, changed in ipairs(differing_rows(newer, older) or {}) do
      local is_known = vim.iter(found):any(function(own)
        return own.line == changed
      end)
      if found[1] and found[1].line == changed then
        found[1].text = older[changed + 1]
      elseif not is_known and (#found < MOST_LINES or changed == row) then
        table.insert(found, 1, { line = changed, text = older[changed + 1] })
      end
    end
    if #newer ~= #older or vim.fn.changenr() == 0 then
      break
    end
    newer = older
  end
  return found
end

---The latest edit comes last. The buffer itself is not touched: a copy of it is undone.
---@param buffer integer
---@param row integer The line that matters most.
---@return { line: integer, text: string }[]
function M.lines(buffer, row)
  local path, copy, found = vim.fn.tempname(), vim.api.nvim_create_buf(false, true), {}
  vim.api.nvim_buf_set_lines(copy, 0, -1, false, vim.api.nvim_buf_get_lines(buffer, 0, -1, false))
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd("silent! wundo " .. vim.fn.fnameescape(path))
  end)
  vim.api.nvim_buf_call(copy, function()
    if pcall(vim.api.nvim_command, "silent rundo " .. vim.fn.fnameescape(path)) then
      found = undo_around(row)
    end
  end)
  vim.api.nvim_buf_delete(copy, { force = true })
  vim.fn.delete(path)
  for _, own in ipairs(found) do
    own.text = encoding.encode_line(own.text)
  end
  return found
end

return M
