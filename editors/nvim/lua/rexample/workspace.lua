-- Repeats an edit in the files under the working directory: shows the server's changes as a diff, and applies them to
-- buffers on confirmation. It writes no file.
local documents = require("rexample.documents")
local edits = require("rexample.edits")
local message = require("rexample.message")
local server = require("rexample.server")
local task = require("rexample.task")

local M = {}

---@class rexample.FileChanges
---@field name string For display.
---@field path? string Set if the server read the file from disk.
---@field buffer? integer Set if the server read a buffer.
---@field changes rexample.LineChange[]

---@param uri string
---@return string
local function format_name(uri)
  return vim.fn.strtrans(vim.fn.fnamemodify(vim.uri_to_fname(uri), ":."))
end

---Reloads an unmodified buffer whose file has changed on disk.
---@param buffer integer
local function reload_if_outdated(buffer)
  if not vim.bo[buffer].modified then
    vim.cmd("silent! checktime " .. buffer)
  end
end

---Sends every loaded file to the server, which would otherwise read it from disk.
local function open_loaded_files()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == "" and vim.fn.bufname(buffer) ~= "" then
      reload_if_outdated(buffer)
      documents.open(buffer)
    end
  end
end

---@param uri string As the server normalized it.
---@return integer? buffer
local function find_buffer(uri)
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buffer)
    local document = documents.get(buffer)
    return document ~= nil and vim.uri_decode(document.uri) == vim.uri_decode(uri)
  end)
end

---@param file { uri: string, version: any, lines: { line: integer, text: string }[], edits: lsp.TextEdit[] }
---@param edited_line string
---@return rexample.FileChanges
local function resolve_file(file, edited_line)
  local name = format_name(file.uri)
  if type(file.version) == "number" then
    local buffer = find_buffer(file.uri)
    if not buffer or assert(documents.get(buffer)).version ~= file.version then
      task.refuse(name .. " has changed, so nothing was replaced")
    end
    return { name = name, buffer = buffer, changes = edits.resolve(assert(buffer), file.edits, edited_line) }
  end
  local lines = {}
  for _, original in ipairs(file.lines) do
    lines[original.line] = original.text
  end
  return { name = name, path = vim.uri_to_fname(file.uri), changes = edits.resolve(lines, file.edits, edited_line) }
end

---@param result { summary: string, label: string, skipped: { uri: string, reason: string }[], warnings: string[] }
---@param files rexample.FileChanges[]
---@return string[]
local function format_diff(result, files)
  local lines = { ("# %s (Enter applies, q cancels): %s"):format(result.summary, result.label) }
  for _, file in ipairs(files) do
    vim.list_extend(lines, { "--- " .. file.name, "+++ " .. file.name })
    for _, change in ipairs(file.changes) do
      local header = ("@@ -%d +%d @@"):format(change.row + 1, change.row + 1)
      vim.list_extend(lines, { header, "-" .. change.old_line, "+" .. edits.build_new_line(change) })
    end
  end
  for _, file in ipairs(result.skipped) do
    table.insert(lines, ("# skipped %s: %s"):format(format_name(file.uri), file.reason))
  end
  for _, warning in ipairs(result.warnings) do
    table.insert(lines, "# " .. vim.fn.strtrans(warning))
  end
  return lines
end

---Shows `lines` in a window of their own, and waits until the user closes it.
---@param lines string[]
---@return boolean is_confirmed
local function confirm_diff(lines)
  local buffer, is_confirmed = vim.api.nvim_create_buf(false, true), false
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.cmd("botright sbuffer " .. buffer)
  vim.bo[buffer].bufhidden, vim.bo[buffer].modifiable, vim.bo[buffer].filetype = "wipe", false, "diff"
  for key, confirms in pairs({ ["<CR>"] = true, q = false }) do
    vim.keymap.set("n", key, function()
      is_confirmed = confirms
      vim.api.nvim_buf_delete(buffer, { force = true })
    end, { buffer = buffer, nowait = true })
  end
  task.await(function(done)
    vim.api.nvim_create_autocmd("BufWipeout", { buffer = buffer, callback = done })
  end)
  return is_confirmed
end

---Returns why `changes` cannot be applied to `buffer`, or nil if they can.
---@param buffer integer
---@param changes rexample.LineChange[]
---@return string?
local function find_conflict(buffer, changes)
  if not vim.api.nvim_buf_is_loaded(buffer) then
    return "is not loaded"
  elseif not vim.bo[buffer].modifiable then
    return "is not modifiable"
  end
  reload_if_outdated(buffer)
  for _, change in ipairs(changes) do
    if vim.api.nvim_buf_get_lines(buffer, change.row, change.row + 1, false)[1] ~= change.old_line then
      return "differs from the preview"
    end
  end
end

---Applies the changes to all of `files`, or to none if a line is not as the preview showed it.
---@param files rexample.FileChanges[]
local function apply_files(files)
  local changes_by_buffer, loaded_buffers = {}, {}
  for _, file in ipairs(files) do
    local buffer = file.buffer or vim.fn.bufadd(file.path)
    if file.path and not vim.api.nvim_buf_is_loaded(buffer) then
      pcall(vim.fn.bufload, buffer)
      table.insert(loaded_buffers, buffer)
    end
    -- Hard links share one buffer.
    local conflict = changes_by_buffer[buffer] and "is a link to another changed file"
      or find_conflict(buffer, file.changes)
    if conflict then
      for _, loaded_buffer in ipairs(loaded_buffers) do
        vim.cmd("silent! bunload " .. loaded_buffer)
      end
      task.refuse(("%s %s, so nothing was replaced"):format(file.name, conflict))
    end
    changes_by_buffer[buffer] = file.changes
  end
  for _, buffer in ipairs(loaded_buffers) do
    -- Writing would otherwise add a final line ending that the preview did not show.
    vim.bo[buffer].buflisted, vim.bo[buffer].fixendofline = true, false
  end
  for buffer, changes in pairs(changes_by_buffer) do
    edits.apply(buffer, changes)
  end
end

---@param params table The parameters of `rexample/repeat`.
---@param edited_line string The line that the user edited.
function M.review(params, edited_line)
  open_loaded_files()
  message.info("Finding changes… :Rexample stop cancels")
  local roots = { vim.uri_from_fname(vim.fn.getcwd()) }
  local result = server.request("rexample/repeatInWorkspace", vim.tbl_extend("force", params, { roots = roots }))
  local files = vim.tbl_map(function(file)
    return resolve_file(file, edited_line)
  end, result.files)
  if #files == 0 and #result.skipped + #result.warnings == 0 then
    task.refuse("this edit has no other match under the working directory")
  end
  message.info(("%s; skipped files: %d"):format(result.summary, #result.skipped))
  if confirm_diff(format_diff(result, files)) then
    apply_files(files)
    message.info(("Applied %s; :wall writes them"):format(result.summary))
  end
end

return M
