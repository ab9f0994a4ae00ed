-- Defines the command and the <Plug> mappings. Everything else loads on first use.
if vim.g.loaded_rexample then
  return
end
vim.g.loaded_rexample = true

vim.api.nvim_create_user_command("Rexample", function(command)
  require("rexample").run(command)
end, {
  desc = "Infer a regex from the selection",
  range = true,
  bang = true,
  bar = true,
  nargs = "*",
  complete = function(lead, line, column)
    return require("rexample").complete(lead, line:sub(1, column))
  end,
})

---@param modes string|string[]
---@param name string
---@param arguments? string
local function plug(modes, name, arguments)
  local command = vim.trim("Rexample " .. (arguments or name))
  vim.keymap.set(modes, ("<Plug>(rexample-%s)"):format(name), ("<Cmd>%s<CR>"):format(command), { desc = command })
end

plug({ "n", "x" }, "infer", "")
for _, name in ipairs({ "pick", "add", "reject", "unmark", "hover" }) do
  plug({ "n", "x" }, name)
end
for _, name in ipairs({ "ask", "undo", "marks", "try", "copy", "search", "quickfix", "grep", "stop", "clear" }) do
  plug("n", name)
end
plug("x", "field")
plug("n", "table")
plug("n", "kinds")
plug("n", "unhide")
plug("n", "repeat")
plug({ "n", "x", "i" }, "insert")
plug({ "n", "x", "i" }, "insert-captures", "insert captures")
