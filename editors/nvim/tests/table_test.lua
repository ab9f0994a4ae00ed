-- Naming pieces of an example, and the table of their values.
local JOBS = require("editor").JOBS

local function name_user_and_address(editor)
  editor:open("jobs.log", JOBS)
  editor:type("6G0wve:Rexample field user<CR>")
  editor:message("Named user: 3 of")
  editor:lua("vim.ui.input = function(_, answer) answer('address') end")
  editor:type("$Bvg_:Rexample field<CR>")
  editor:message("Named address: 3 of")
end

return function(test, equal)
  test("each named field has its colour, and can be taken back", function(editor)
    name_user_and_address(editor)
    editor:until_highlighted("Group1", { "ada", "grace", "linus" })
    editor:until_highlighted("Group2", { "10.0.4.17", "192.168.7.201", "172.16.30.5" })
    editor:type(":Rexample hover<CR>")
    editor:until_hover("user     ada        grace")
    editor:type("0w:Rexample unmark<CR>")
    editor:until_highlighted("Group1", { "10.0.4.17", "192.168.7.201", "172.16.30.5" })
    editor:until_highlighted("Group2", {})
  end)

  test("the table follows the text, and a row leads to its line", function(editor)
    name_user_and_address(editor)
    editor:type(":Rexample table<CR>")
    equal(editor:until_line_count(4), {
      "line  user   address",
      "6     ada    10.0.4.17",
      "10    grace  192.168.7.201",
      "12    linus  172.16.30.5",
    })
    editor:type("3G<CR>")
    editor:until_eval("[bufname(), line('.')]", { "jobs.log", 10 })
    editor:type("dd<C-w>p")
    equal(editor:until_line_count(3)[3], "11    linus  172.16.30.5")
    editor:type("q:Rexample table csv<CR>")
    editor:until_equal({ "user,address", "ada,10.0.4.17", "linus,172.16.30.5" }, editor.lines)
  end)

  test("Enter on a missed line adds it as an example", function(editor)
    local lines = { "cache miss", "cache hit", "login by eve from 10.0.0.9 was refused by the gateway twice" }
    for index, user in ipairs({ "ada", "grace", "linus", "ken" }) do
      table.insert(lines, index, ("login by %s from 10.0.0.%d"):format(user, index))
    end
    editor:open("logins.log", lines)
    editor:type("gg02wve:Rexample field user<CR>")
    editor:message("Named user: 4 of")
    editor:type(":Rexample table<CR>")
    equal(editor:until_line_count(8)[8], "7: " .. lines[7])
    editor:type("G<CR>")
    equal(editor:until_line_count(6)[6], "7     eve")
  end)

  test("the picker leads to a table of all the values", function(editor)
    editor:open("jobs.log", JOBS)
    editor:type(":6Rexample pick<CR>")
    editor:picker()
    editor:type("t")
    editor:until_eval("&filetype", "rexample-table")
    assert(editor:lines()[2]:find("^6 +ada +10%.0%.4%.17$"), editor:lines()[2])
  end)

  test("the picker leads to a substitution with the groups", function(editor)
    editor:open("jobs.log", JOBS)
    editor:type(":6Rexample pick<CR>")
    editor:picker()
    editor:type("s")
    editor:until_eval("getcmdline()", "%s///g")
    editor:type([[\1 at \2<CR>]])
    editor:until_eval("getline(6)", "ada at 10.0.4.17")
  end)

  test("a field needs a piece of a line and a name that a group can have", function(editor)
    editor:open("jobs.log", JOBS)
    editor:type(":Rexample field user<CR>")
    editor:message("select the part")
    editor:type("6G0wve:Rexample field user name<CR>")
    editor:message("try user_name")
  end)
end
