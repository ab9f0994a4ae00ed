-- Runs every *_test.lua beside it: REXAMPLE=/path/to/rexample nvim --clean -l run.lua [PART OF A TEST'S NAME]
local directory = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = directory .. "/?.lua;" .. package.path
assert(vim.fn.executable(vim.env.REXAMPLE or "") == 1, "REXAMPLE must name the binary")
local Editor = require("editor")

local passed, failed = 0, 0

local function test(name, body)
  if not name:find(arg[1] or "", 1, true) then
    return
  end
  local editor = Editor.new()
  local ok, problem = xpcall(function()
    editor:start()
    body(editor)
    assert(editor:eval("v:errmsg") == "", "Neovim reported an error")
  end, debug.traceback)
  io.write(ok and "ok      " or "FAILED  ", name, "\n")
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    local _, said = pcall(editor.lua, editor, "return { messages, vim.fn.execute('messages') }")
    io.write(problem, "\nNeovim said: ", vim.inspect(said), "\n")
  end
  editor:stop()
end

local function equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)))
end

for _, file in ipairs(vim.fn.glob(directory .. "/*_test.lua", true, true)) do
  dofile(file)(test, equal)
end
io.write(("Neovim %s: %d passed, %d failed\n"):format(tostring(vim.version()), passed, failed))
vim.cmd.cquit({ count = (failed > 0 or passed == 0) and 1 or 0 })
