-- :checkhealth rexample
local settings = require("rexample.settings")

local M = {}

local function check_server()
  local found, binary = pcall(function()
    return settings.binary(settings.read())
  end)
  if not found then
    vim.health.error((binary --[[@as table]]).refusal, "See :help rexample-install")
    return
  end
  local result = vim.system({ binary, "--version" }, { text = true }):wait(10000)
  if result.code == 0 and vim.startswith(result.stdout, "rexample ") then
    vim.health.ok(("%s at %s"):format(vim.trim(result.stdout), binary))
  else
    vim.health.error(("`%s --version` does not answer as rexample does"):format(binary), "See :help rexample-install")
  end
end

function M.check()
  vim.health.start("rexample")
  if vim.fn.has("nvim-0.11") == 0 then
    vim.health.error("Neovim 0.11 or later is needed")
    return
  end
  check_server()
  vim.health.info(":Rexample grep uses " .. (vim.fn.executable("rg") == 1 and "ripgrep" or ":vimgrep, for want of rg"))
  vim.health.info(
    ':Rexample copy fills the register "' .. (vim.fn.has("clipboard") == 1 and " and the clipboard" or "")
  )
end

return M
