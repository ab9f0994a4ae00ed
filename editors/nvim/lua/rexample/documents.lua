-- Keeps the server's copy of each buffer that the plugin has been used in.
--
-- Neovim's own synchronisation will not do: it gives all unnamed buffers one URI, it sends a lone carriage return
-- that the protocol counts as a line break, and it needs an attachment, which runs the user's LspAttach hooks.
local change = require("rexample.change")
local encoding = require("rexample.encoding")
local server = require("rexample.server")
local task = require("rexample.task")

local M = {}

---@class rexample.Document
---@field uri string
---@field language string
---@field version integer
---@field lines string[] As the server has them.
---@field client vim.lsp.Client
---@field is_detached? boolean Whether the buffer has been unloaded since.
---@field is_change_due? boolean Whether RexampleChange is about to be announced.

---@type table<integer, rexample.Document>
local documents = {}

---The URIs of the buffers that have been closed. The server restores their marks when they are opened again.
---@type table<string, boolean>
local closed_uris = {}

local group = vim.api.nvim_create_augroup("rexample.documents", {})

---@param buffer integer
---@return string
local function uri_of(buffer)
  local uri = vim.uri_from_bufnr(buffer)
  -- The name of a terminal, or of a plugin's buffer, need not be a valid URI.
  -- The server would spell `//host/share` with one slash, which is another file.
  return uri:match("^file:///[^/]") and uri or ("untitled:buffer-%d"):format(buffer)
end

---@param buffer integer
---@param first integer
---@param last integer
---@return string[]
local function read_lines(buffer, first, last)
  local lines = vim.api.nvim_buf_get_lines(buffer, first, last, false)
  for index, line in ipairs(lines) do
    lines[index] = encoding.encode_line(line)
  end
  return lines
end

---@param lines string[]
---@param first integer
---@param last integer
---@return string
local function join(lines, first, last)
  return first > last and "" or table.concat(lines, "\n", first, last) .. "\n"
end

---Tells the server that rows `first` up to `last` have become `first` up to `new_last`.
---@param buffer integer
---@param first integer
---@param last integer
---@param new_last integer
local function send_rows(buffer, first, last, new_last)
  local document = documents[buffer]
  local count = vim.api.nvim_buf_line_count(buffer)
  -- Emptying a buffer, and undoing that, is reported without the blank line that always remains.
  if last > #document.lines or #document.lines - last + new_last ~= count then
    first, last, new_last = 0, #document.lines, count
  end
  local lines, new = document.lines, read_lines(buffer, first, new_last)
  local edit = change.between(first, join(lines, first + 1, last), join(new, 1, #new))
  if last ~= new_last then
    vim.list_extend(new, lines, last + 1)
    for row = #lines, first + 1, -1 do
      lines[row] = nil
    end
  end
  for index, line in ipairs(new) do
    lines[first + index] = line
  end
  document.version = math.max(document.version + 1, vim.api.nvim_buf_get_changedtick(buffer))
  server.notify("textDocument/didChange", {
    textDocument = { uri = document.uri, version = document.version },
    contentChanges = { edit },
  })
  if not document.is_change_due then
    document.is_change_due = true
    vim.schedule(function()
      document.is_change_due = false
      vim.api.nvim_exec_autocmds("User", { pattern = "RexampleChange", data = { buffer = buffer }, modeline = false })
    end)
  end
end

---@param buffer integer
local function close(buffer)
  local document = documents[buffer]
  documents[buffer], closed_uris[document.uri] = nil, true
  if document.client == server.client() then
    server.notify("textDocument/didClose", { textDocument = { uri = document.uri } })
  end
  vim.api.nvim_exec_autocmds("User", { pattern = "RexampleClose", data = { buffer = buffer }, modeline = false })
end

---@param buffer integer
---@param document rexample.Document
local function follow(buffer, document)
  ---@param action function
  local function while_open(action)
    return function(...)
      if documents[buffer] ~= document then
        return true
      end
      action(...)
    end
  end
  vim.api.nvim_buf_attach(buffer, false, {
    on_lines = while_open(function(_, _, _, first, last, new_last)
      send_rows(buffer, first, last, new_last)
    end),
    on_reload = while_open(function()
      send_rows(buffer, 0, #document.lines, vim.api.nvim_buf_line_count(buffer))
    end),
    on_detach = while_open(function()
      -- `:edit` unloads the buffer too, and then reads it again. The marks outlive that.
      document.is_detached = true
      vim.schedule(while_open(function()
        if vim.api.nvim_buf_is_loaded(buffer) then
          task.run(M.open, buffer)
        else
          close(buffer)
        end
      end))
    end),
  })
end

---Makes sure that the server has the buffer, and returns its URI.
---@param buffer integer
---@return string
function M.open(buffer)
  local client = server.client()
  if not vim.api.nvim_buf_is_loaded(buffer) then
    task.refuse("the buffer has been closed")
  elseif not client then
    task.refuse("the server is not running")
  end
  local uri, language = uri_of(buffer), vim.bo[buffer].filetype
  local known = documents[buffer]
  if known and known.client == client and known.uri == uri and known.language == language then
    if known.is_detached then
      known.is_detached = false
      send_rows(buffer, 0, #known.lines, vim.api.nvim_buf_line_count(buffer))
      follow(buffer, known)
    end
    return uri
  elseif known then
    close(buffer)
  end
  local lines, version = read_lines(buffer, 0, -1), vim.api.nvim_buf_get_changedtick(buffer)
  documents[buffer] = { uri = uri, language = language, version = version, lines = lines, client = assert(client) }
  server.notify("textDocument/didOpen", {
    textDocument = { uri = uri, languageId = language, version = version, text = join(lines, 1, #lines) },
  })
  follow(buffer, documents[buffer])
  return uri
end

---Opens the buffer, and lets `vim.lsp.buf.code_action()` and `vim.lsp.buf.hover()` reach the server from it.
---@param buffer integer
---@return string uri
function M.attach(buffer)
  local uri = M.open(buffer)
  if uri == vim.uri_from_bufnr(buffer) then
    local client = documents[buffer].client
    local capabilities = assert(client.server_capabilities)
    -- Neovim takes K over for any server that offers hover as it attaches.
    capabilities.hoverProvider = false
    vim.lsp.buf_attach_client(buffer, client.id)
    capabilities.hoverProvider = true
  end
  return uri
end

---@param buffer integer
---@return rexample.Document?
function M.get(buffer)
  return documents[buffer]
end

---@param uri string
---@return integer? buffer
function M.find(uri)
  return (vim.iter(pairs(documents)):find(function(_, document)
    return document.uri == uri
  end))
end

vim.api.nvim_create_autocmd({ "BufFilePost", "BufReadPost", "BufWritePost", "FileType" }, {
  group = group,
  callback = function(event)
    -- The file may be read into a new buffer before the scheduled closing of its old one.
    local old_buffer = M.find(uri_of(event.buf))
    if old_buffer and old_buffer ~= event.buf and documents[old_buffer].is_detached then
      close(old_buffer)
    end
    if (documents[event.buf] or closed_uris[uri_of(event.buf)]) and server.client() then
      task.run(M.open, event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd("User", {
  group = group,
  pattern = "RexampleExit",
  callback = function(event)
    for buffer, document in pairs(documents) do
      if document.client.id == event.data.client_id then
        close(buffer)
      end
    end
  end,
})

return M
