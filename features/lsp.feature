@lsp
Feature: The user's language servers
  The model finds definitions, references, types and symbols, and renames, through the servers that run in the editor.
  The result of an edit tells it of the errors that the edit caused, if a server is sure to answer. late-errors.feature has the rest.

  Boundary: The real server is lua-language-server. What it never does (pulled diagnostics, UTF-8 positions, hanging, dying) is tried with stand-ins inside the editor. Deadlines are raised where a scenario needs an answer.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 200 columns by 40 rows
    And lua-language-server is installed
    And the project is a copy of "fixtures/language-servers"
    And a file "cart.lua" containing:
      """
      local cart = {}

      ---Adds up the prices.
      ---@param prices number[]
      ---@return number
      function cart.total(prices)
        local sum = 0
        for _, price in ipairs(prices) do
          sum = sum + price
        end
        return sum
      end

      return cart
      """
    And a file "my shop/[till].lua" containing:
      """
      local cart = require("cart")
      print("🚀🚀 é", cart.total({ 1, 2 }))
      local total = "a total of another kind"
      print(total, cart.total({}))
      """
    And a file "fruit.txt" containing:
      """
      é🚀 apples
      rotten pears
      plums
      """
    When I run ":luafile .nvim.lua"
    And I run ":let [g:pivi_bridge_timeout, g:pivi_lsp_timeout] = [120000, 120000]"

  Scenario: Definition, references and hover are asked by name, in files that are not open
    Given the model calls "nvim_definition" with:
      """
      {"path": "my shop/[till].lua", "line": 2, "symbol": "cart.total"}
      """
    And the model calls "nvim_references" with:
      """
      {"path": "cart.lua", "line": 6, "symbol": "total"}
      """
    And the model also calls "nvim_hover" with:
      """
      {"path": "my shop/[till].lua", "line": 4, "symbol": "total", "occurrence": 2}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    Then the tool "nvim_definition" returned "cart.lua:6:15: function cart.total(prices)"
    And the tool "nvim_references" returned "cart.lua:6:15: function cart.total(prices)\nmy shop/[till].lua:2:27: print(\"🚀🚀 é\", cart.total({ 1, 2 }))\nmy shop/[till].lua:4:19: print(total, cart.total({}))"
    And the tool "nvim_hover" returned "Adds up the prices."
    And the model was not sent "of another kind"
    And the screen shows "✓ nvim_definition cart.total in my shop/[till].lua:2 · cart.lua:6"
    And the screen shows "✓ nvim_references total in cart.lua:6 · 3 places in 2 files"
    And the screen shows "✓ nvim_hover total in my shop/[till].lua:4 · function cart.total(prices: number[])"
    And the Lua expression "#vim.fn.getbufinfo({ buflisted = 1 }) == 1 and vim.fn.bufname() == ''" is true
    When I go to the transcript
    And I go to the line with "nvim_references"
    And I press "zojj<CR>"
    Then the Lua expression "{ vim.fn.expand('%:.'), vim.fn.line('.'), vim.fn.expand('<cword>') }" equals:
      """
      { "my shop/[till].lua", 2, "total" }
      """
    When I run ":Pi quickfix"
    Then the screen shows "my shop/[till].lua|4 col 19| print(total, cart.total({}))"
    And the Lua expression "#vim.fn.getqflist() == 3" is true

  Scenario: Symbols outline a file and search the project, with unsaved text
    Given the model calls "nvim_symbols" with:
      """
      {"path": "cart.lua"}
      """
    And the model calls "nvim_symbols" with:
      """
      {"query": "discount"}
      """
    And the model calls "nvim_definition" with:
      """
      {"path": "my shop/[till].lua", "line": 2, "symbol": "total"}
      """
    And the model replies "Done."
    When I run ":edit cart.lua"
    And I press "ofunction cart.discount() end<Esc>"
    And I run ":Pi ask Go"
    Then the tool "nvim_symbols" returned "cart.lua:7:15: function cart.total (to line 13)\n"
    And the tool "nvim_symbols" returned "cart.lua:8:9:   number sum"
    And the screen shows "✓ nvim_symbols discount · cart.lua:2"
    And the tool "nvim_definition" returned "cart.lua:7:15: function cart.total(prices)"
    And the Lua expression "vim.bo.modified" is true

  Scenario: A rename changes and saves each file as an edit does, and leaves other things of that name
    Given the model calls "nvim_rename" with:
      """
      {"path": "cart.lua", "line": 6, "symbol": "total", "newName": "amount"}
      """
    And the model replies "Done."
    When I run ":let g:pivi_lsp_timeout = 0"
    And I run ":edit cart.lua"
    And I press "Go-- mine<Esc>"
    And I run ":Pi ask Go"
    Then the tool "nvim_rename" returned "Renamed 3 places in 2 files:\ncart.lua:6:15: function cart.amount(prices)\n"
    And the tool "nvim_rename" returned "In cart.lua: The user's unsaved changes in this file were saved with yours."
    And the screen shows "✓ nvim_rename total → amount · Renamed 3 places in 2 files, saved with your unsaved text"
    And the file "cart.lua" contains "function cart.amount(prices)"
    And the file "my shop/[till].lua" is:
      """
      local cart = require("cart")
      print("🚀🚀 é", cart.amount({ 1, 2 }))
      local total = "a total of another kind"
      print(total, cart.amount({}))
      """
    When I press "u"
    Then the buffer "cart.lua" contains "function cart.total(prices)"
    And the buffer "cart.lua" contains "-- mine"

  Scenario: A rename is reviewed file by file, is on the trail, and can be rewound
    Given the model calls "nvim_rename" with:
      """
      {"path": "cart.lua", "line": 6, "symbol": "total", "newName": "wrong"}
      """
    And the model calls "nvim_rename" with:
      """
      {"path": "cart.lua", "line": 6, "symbol": "total", "newName": "amount"}
      """
    And the model replies "Done."
    When I run ":let [g:pivi_lsp_timeout, g:pivi_review] = [0, v:true]"
    And I run ":edit cart.lua"
    And I run ":Pi ask Go"
    And the screen shows "function cart.wrong(prices)"
    And I press "gx"
    Then the tool "nvim_rename" failed with "No other file was changed."
    And the screen shows "function cart.amount(prices)"
    When I press "ga"
    And the screen shows "▸ 1/2"
    And I run ":call win_gotoid(bufwinid('till'))"
    And I press "ga"
    And the screen shows "▸ 2/2"
    And I press "gx"
    Then the tool "nvim_rename" returned "Renamed 1 place in only 1 of 2 files:"
    And the tool "nvim_rename" returned "At line 4, REJECTED"
    And the file "my shop/[till].lua" contains "cart.amount({ 1, 2 })"
    And Pi is idle
    When I run ":Pi trail"
    Then the screen shows "cart.lua|6| nvim_rename"
    And the screen shows "my shop/[till].lua|2| nvim_rename"
    When I run ":Pi rewind"
    And I choose "Go · 2 files" in the picker
    Then the file "cart.lua" contains "function cart.total(prices)"
    And the file "my shop/[till].lua" contains "cart.total({ 1, 2 })"

  Scenario: A rename goes by a file's present text, and keeps its form
    Given the model calls "nvim_references" with:
      """
      {"path": "cart.lua", "line": 6, "symbol": "total"}
      """
    And the model calls "bash" with:
      """
      {"command": "printf '\\357\\273\\277local c = require(\"cart\") c.total({})\\r\\nreturn c.total' > my*/*.lua"}
      """
    And the model calls "nvim_rename" with:
      """
      {"path": "cart.lua", "line": 6, "symbol": "total", "newName": "amount"}
      """
    And the model replies "Done."
    When I run ":let g:pivi_lsp_timeout = 0"
    And I run ":Pi ask Go"
    Then the tool "nvim_rename" returned "Renamed 3 places in 2 files"
    And the Lua expression "io.open('my shop/[till].lua'):read('*a') == '\239\187\191local c = require("cart") c.amount({})\r\nreturn c.amount'" is true

  Scenario: A rename that one file would refuse changes none
    Given the model holds its next reply
    And the model calls "nvim_rename" with:
      """
      {"path": "cart.lua", "line": 6, "symbol": "total", "newName": "amount"}
      """
    And the model replies "Done."
    And the model calls "nvim_rename" with:
      """
      {"path": "cart.lua", "line": 6, "symbol": "total", "newName": "amount"}
      """
    And the model replies "Done again."
    When I run ":edit my*/*.lua"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "GA -- mine<Esc>"
    And the model is released
    Then the tool "nvim_rename" failed with "my shop/[till].lua was changed by the user at line 4 while you wrote this call.\nNothing was changed."
    And the screen shows "Done."
    When I run ":set nomodifiable"
    And I run ":Pi ask Again"
    Then the tool "nvim_rename" failed with "my shop/[till].lua is read-only.\nNothing was changed."
    And the buffer "cart.lua" contains "function cart.total(prices)"
    And the buffer "my shop/[till].lua" contains "print(total, cart.total({})) -- mine"

  Scenario: A rename that fails at a later file is taken back in the earlier ones
    Given the model calls "nvim_rename" with:
      """
      {"path": "cart.lua", "line": 6, "symbol": "total", "newName": "amount"}
      """
    And the model replies "Done."
    When I run ":let g:pivi_lsp_timeout = 0"
    And I run ":edit my*/*.lua"
    And I run ":execute 'autocmd BufWritePost cart.lua call appendbufline(' .. bufnr() .. ', 0, "-- mine")'"
    And I run ":Pi ask Go"
    Then the tool "nvim_rename" failed with "Not renamed in my shop/[till].lua: The user changed it meanwhile.\nNo other file was changed."
    And the file "cart.lua" contains "function cart.total(prices)"
    And the buffer "my shop/[till].lua" contains "-- mine\nlocal cart"
    And the file "my shop/[till].lua" contains "cart.total({})"

  Scenario: A place that is wrong or unclear gets a message that helps
    Given the model calls "nvim_definition" with:
      """
      {"path": "cart.lua", "line": 8, "symbol": "total"}
      """
    And the model also calls "nvim_definition" with:
      """
      {"path": "cart.lua", "line": 1000000, "symbol": "pric"}
      """
    And the model also calls "nvim_definition" with:
      """
      {"path": "cart.lua", "line": 9, "symbol": "sum", "occurrence": 3}
      """
    And the model also calls "nvim_definition" with:
      """
      {"path": "my shop/[till].lua", "line": 4, "symbol": "total"}
      """
    And the model also calls "nvim_definition" with:
      """
      {"path": "cart.lua", "line": 10, "symbol": "end"}
      """
    And the model also calls "nvim_hover" with:
      """
      {"path": "absent.lua", "line": 1, "symbol": "total"}
      """
    And the model also calls "nvim_symbols" with:
      """
      {}
      """
    And the model calls "nvim_rename" with:
      """
      {"path": "my shop/[till].lua", "line": 4, "symbol": "total", "newName": "amount"}
      """
    And the model also calls "nvim_rename" with:
      """
      {"path": "cart.lua", "line": 10, "symbol": "end", "newName": "amount"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    Then the tool "nvim_definition" failed with "total is not on line 8 of cart.lua. The nearest is on line 6: function cart.total(prices)"
    And the tool "nvim_definition" failed with "pric is not on line 1000000 of cart.lua. It is nowhere in that file."
    And the tool "nvim_definition" failed with "sum is on line 9 of cart.lua only 2 times."
    And the tool "nvim_definition" returned "of another kind\"\n[This is about the first of 2 on that line. Give `occurrence` for another.]"
    And the tool "nvim_definition" returned "No definition found."
    And the tool "nvim_hover" failed with "absent.lua does not exist."
    And the tool "nvim_symbols" failed with "Give a path, a query or both."
    And the tool "nvim_rename" failed with "total is on that line 2 times. Say which with `occurrence`.\nNothing was changed."
    And the tool "nvim_rename" failed with "lua_ls found nothing to rename there."

  Scenario: An edit and a write are told of their new errors, and not of old ones that moved
    Given a file "old.lua" containing:
      """
      print(1)
      goto nowhere
      """
    And the model calls "edit" with:
      """
      {"path": "old.lua", "edits": [{"oldText": "print(1)", "newText": "print('é🚀') goto nowhere\nprint(1)"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "new.lua", "content": "goto away\n"}
      """
    And the model replies "Done."
    And the model replies "I see."
    When I run ":unlet g:pivi_lsp_timeout"
    And I run ":edit old.lua"
    And the Lua expression "#vim.diagnostic.get(0, { severity = 1 }) == 1" is true
    And I run ":Pi ask Go"
    And the Lua expression "#vim.diagnostic.get(nil, { severity = 1 }) == 3" is true
    And Pi is idle
    And I run ":Pi ask And now?"
    # The server may have spoken before the results, before the second request or after it.
    Then request 3 matches "\nold.lua:1:22: No visible label `nowhere` \. \[Lua Syntax Check.\]"
    And request 3 matches "\nnew.lua:1:6: No visible label"
    And request 3 does not match "(?s)old.lua:1:22.*old.lua:1:22|new.lua:1:6.*new.lua:1:6"
    And the model was not sent "old.lua:3:"
    When I run ":Pi stop"
    Then the Lua expression "next(vim.lsp.get_clients()[1].handlers) == nil" is true

  Scenario: A server that has answered a clean change is waited for, also on the old errors of a file that was not open
    Given a file "jam.txt" containing:
      """
      rotten jam
      """
    And the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "rotten ", "newText": ""}]}
      """
    And the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "jam.txt", "edits": [{"oldText": "jam", "newText": "jam\nnot rotten"}]}
      """
    And the model replies "Done."
    When I run ":edit fruit.txt"
    And I run Lua:
      """
      local stand_in = require("stand_in")
      local function answer(params)
        local document = params.textDocument
        local said = { uri = document.uri, version = document.version, diagnostics = stand_in.rot(document.uri) }
        vim.defer_fn(function()
          stand_in.servers.steady.notify("textDocument/publishDiagnostics", said)
          vim.g.answered = document.version
        end, 100)
      end
      vim.cmd("autocmd BufReadPost jam.txt lua vim.lsp.buf_attach_client(0, 1)")
      stand_in.start("steady", {}, { ["textDocument/didOpen"] = answer, ["textDocument/didChange"] = answer })
      """
    And the Lua expression "vim.g.answered == 0" is true
    And I run ":Pi ask Go"
    And the model is holding
    And the Lua expression "vim.g.answered > 0" is true
    And I press "ofigs<Esc>"
    And the Lua expression "vim.g.answered == vim.lsp.util.buf_versions[vim.fn.bufnr()]" is true
    And the model is released
    Then the tool "edit" returned "1 new error after this change:\njam.txt:2:5: It is rotten [steady]"
    And the screen shows "✓ edit jam.txt · +1 -0, 1 new error"
    And request 3 does not match "jam.txt:1:|your change"

  Scenario: Errors that may be older than the edit are said to be so
    Given the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "plums", "newText": "dates"}]}
      """
    And the model replies "Done."
    When I run ":edit fruit.txt"
    And I run Lua:
      """
      local stand_in = require("stand_in")
      stand_in.start("slow", {}, {
        ["textDocument/didChange"] = function(params)
          local uri = params.textDocument.uri
          stand_in.servers.slow.notify("textDocument/publishDiagnostics", { uri = uri, diagnostics = stand_in.rot(uri) })
        end,
      })
      stand_in.servers.slow.notify("$/progress", { token = 1, value = { kind = "begin", title = "Indexing" } })
      """
    And I run ":Pi ask Go"
    Then the tool "edit" returned "1 new error after this change (or older: the server had not yet reported on the file):\nfruit.txt:2:1:"

  Scenario: An edit does not wait for a silent server, and says so
    Given the model calls "edit" with:
      """
      {"path": "cart.lua", "edits": [{"oldText": "= 0", "newText": "= 1"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "my shop/[till].lua", "edits": [{"oldText": "another", "newText": "one"}]}
      """
    And the model replies "Done."
    When I run ":edit cart.lua"
    And the Lua expression "#vim.lsp.get_clients() == 1" is true
    And I run ":Pi ask Go"
    Then request 2 matches "(?s)(No word on new errors: lua_ls has not reported yet.*){2}"
    And the file "cart.lua" contains "local sum = 1"

  Scenario: With no server for a file, the tools say so and an edit does not wait
    Given the model calls "nvim_symbols" with:
      """
      {"query": "apples"}
      """
    And the model also calls "nvim_definition" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples"}
      """
    And the model also calls "nvim_rename" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples", "newName": "figs"}
      """
    And the model also calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "plums", "newText": "dates"}]}
      """
    And the model calls "nvim_symbols" with:
      """
      {"path": "cart.lua"}
      """
    And the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "dates", "newText": "limes"}]}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    Then the tool "nvim_symbols" failed with "No language server is running in the user's editor."
    And the tool "nvim_definition" failed with "No language server is running for fruit.txt"
    And the screen shows "✗ nvim_definition apples in fruit.txt:1 · No language server is running for fruit.txt"
    And the tool "nvim_rename" failed with "No language server is running for fruit.txt in the user's editor. Use grep, read and edit instead.\nNothing was changed."
    And the screen shows "Done."
    And the file "fruit.txt" contains "apples\nrotten pears\nlimes"
    And request 4 does not match "(?i)new errors"

  Scenario: Errors are pulled from a server that does not push, for a buffer in no window
    Given the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "apples", "newText": "apples\nripe, not rotten"}]}
      """
    And the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "apples", "newText": "apples\nfigs"}]}
      """
    And the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "plums", "newText": "rotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\nrotten\n"}]}
      """
    And the model replies "Done."
    When I run ":edit fruit.txt"
    And I run Lua:
      """
      local stand_in = require("stand_in")
      stand_in.start("puller", { diagnosticProvider = {} }, {
        ["textDocument/diagnostic"] = function(params)
          return { kind = "full", items = stand_in.rot(params.textDocument.uri) }
        end,
      })
      stand_in.start("completer", {}, {})
      """
    And I run ":enew"
    And I run ":Pi ask Go"
    Then the tool "edit" returned "1 new error after this change:\nfruit.txt:2:11: It is rotten [puller]"
    And request 3 matches "No new errors."
    And request 4 matches "22 new errors after this change:(\n.*rotten.*){20}\n\[and 2 more\]"

  Scenario: An old error is not new because the line that its message names has moved
    Given the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "apples", "newText": "apples\nfigs"}]}
      """
    And the model replies "Done."
    When I run ":edit fruit.txt"
    And I run Lua:
      """
      local stand_in = require("stand_in")
      stand_in.start("puller", { diagnosticProvider = {} }, {
        ["textDocument/diagnostic"] = function(params)
          local items = stand_in.rot(params.textDocument.uri)
          local line = items[1].range.start.line + 1
          items[1].message = ("Rotten since line %d, see fruit.txt:%d"):format(line, line)
          return { kind = "full", items = items }
        end,
      })
      """
    And I run ":Pi ask Go"
    Then the tool "edit" returned "No new errors."

  Scenario: An error in another open file counts, and one that comes late for the older text does not
    Given the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "plums", "newText": "dates"}]}
      """
    And the model replies "Done."
    And the model replies "I see."
    When I run Lua:
      """
      local stand_in = require("stand_in")
      local function publish(name, version, diagnostics)
        local params = { uri = stand_in.uri(name), version = version, diagnostics = diagnostics }
        stand_in.servers.pusher.notify("textDocument/publishDiagnostics", params)
      end
      vim.cmd.edit("fruit.txt")
      local before
      stand_in.start("pusher", {}, {
        ["textDocument/didOpen"] = function(params)
          before = before or params.textDocument.version
        end,
        ["textDocument/didChange"] = function(params)
          publish("fruit.txt", before, stand_in.rot(params.textDocument.uri))
          stand_in.finish = function()
            publish("fruit.txt", params.textDocument.version, stand_in.rot(params.textDocument.uri))
            publish("jam.txt", nil, {
              { range = stand_in.range(0, 0), message = "No plums", severity = 1 },
              { range = stand_in.range(0, 0), message = "Only a warning", severity = 2 },
            })
          end
        end,
      })
      vim.cmd.edit("jam.txt")
      vim.lsp.buf_attach_client(0, 1)
      """
    And I run ":Pi ask Go"
    And the screen shows "Done."
    And I run ":lua require('stand_in').finish()"
    And I run ":Pi ask And now?"
    Then request 3 matches "1 new error after your change to fruit.txt:\njam.txt:1:1: No plums \[pusher\]"
    And the model was not sent "It is rotten"
    And the model was not sent "Only a warning"

  Scenario: An error in a file that is not open counts once, and none is not taken for the whole project
    Given a file "jam.txt" containing:
      """
      plum jam
      """
    And the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "plums", "newText": "dates"}]}
      """
    And the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "dates", "newText": "limes"}]}
      """
    And the model replies "Done."
    When I run ":edit fruit.txt"
    And I run Lua:
      """
      local stand_in = require("stand_in")
      stand_in.start("pusher", {}, {
        ["textDocument/didChange"] = function(params)
          local notify, missing = stand_in.servers.pusher.notify, { range = stand_in.range(0, 0), message = "No plums", severity = 1 }
          notify("textDocument/publishDiagnostics", { uri = params.textDocument.uri, diagnostics = {} })
          notify("textDocument/publishDiagnostics", { uri = stand_in.uri("jam.txt"), diagnostics = { missing } })
        end,
      })
      """
    And I run ":Pi ask Go"
    Then request 2 matches "1 new error after this change \(or older.*\njam.txt:1:1: No plums"
    And request 3 matches "No new errors. Other files may not have been checked."

  Scenario: A rename finds its places after wide characters, in unsaved text and in a CRLF file that is not open
    Given the model calls "nvim_rename" with:
      """
      {"path": "cart.lua", "line": 1, "symbol": "total", "newName": "amount"}
      """
    And the model replies "Done."
    When I run ":let g:pivi_lsp_timeout = 0"
    And I run ":call writefile(['local c = require(''cart'')' .. nr2char(13), 'print(''🚀日本'', c.total({}), ''é'', c.total({}))' .. nr2char(13)], 'dos.lua')"
    And I run ":edit cart.lua"
    And I press "A print('🚀é', cart.total)<Esc>"
    And I run ":Pi ask Go"
    Then the tool "nvim_rename" returned "Renamed 6 places in 3 files"
    And the file "cart.lua" contains "print('🚀é', cart.amount)"
    And the Lua expression "vim.endswith(io.open('dos.lua'):read('*a'), "')\r\nprint('🚀日本', c.amount({}), 'é', c.amount({}))\r\n")" is true

  Scenario: Several servers are asked, each in its own encoding, and long answers are cut
    Given the model calls "nvim_definition" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples"}
      """
    And the model also calls "nvim_references" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples"}
      """
    And the model also calls "nvim_hover" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples"}
      """
    And the model also calls "nvim_symbols" with:
      """
      {"path": "fruit.txt"}
      """
    And the model replies "Done."
    When I run ":edit fruit.txt"
    And I run Lua:
      """
      local stand_in = require("stand_in")
      for encoding, start in pairs({ ["utf-8"] = 7, ["utf-16"] = 4, ["utf-32"] = 3 }) do
        local refused = false
        stand_in.start(encoding, { positionEncoding = encoding, definitionProvider = true }, {
          ["textDocument/definition"] = function(params)
            if not refused then
              refused = true
              return nil, { code = -32801, message = "Content modified" }
            end
            local line = params.position.character == start and 0 or 2
            return { uri = params.textDocument.uri, range = stand_in.range(line, start) }
          end,
        })
      end
      stand_in.start("wordy", { definitionProvider = true, referencesProvider = true, hoverProvider = true }, {
        ["textDocument/definition"] = function()
          return nil, { code = -32603, message = "No index" }
        end,
        ["textDocument/hover"] = function()
          return { contents = ("é"):rep(9000) }
        end,
        ["textDocument/references"] = function(params)
          return vim.tbl_map(function(line)
            return { uri = params.textDocument.uri, range = stand_in.range(line, 0) }
          end, vim.fn.range(1000))
        end,
      })
      """
    And I run ":Pi ask Go"
    Then the tool "nvim_definition" returned "fruit.txt:1:8: é🚀 apples\n[wordy refused: No index]"
    And the screen shows "apples in fruit.txt:1 · fruit.txt:1"
    And the tool "nvim_references" returned "fruit.txt:300:1: \n[and 700 more]"
    And the tool "nvim_hover" returned "é\n[The rest is cut.]"
    And the tool "nvim_symbols" failed with "and wordy) does not offer a file's symbols."

  Scenario: Two calls at once on a file that is not open both wait for its server
    Given the model calls "nvim_symbols" with:
      """
      {"path": "my shop/[till].lua"}
      """
    And the model also calls "nvim_definition" with:
      """
      {"path": "my shop/[till].lua", "line": 2, "symbol": "total"}
      """
    And the model replies "Done."
    When I run ":edit cart.lua"
    And the Lua expression "#vim.lsp.get_clients() == 1" is true
    And I run ":lua vim.lsp.config('lua_ls', { root_dir = function(_, found) vim.defer_fn(function() found(vim.fn.getcwd()) end, 200) end })"
    And I run ":Pi ask Go"
    Then the tool "nvim_definition" returned "cart.lua:6:15"
    And the model was not sent "No language server"

  Scenario: A server that is starting is waited for, and one that is indexing is named
    Given the model calls "nvim_definition" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples"}
      """
    And the model replies "Done."
    When I run ":edit fruit.txt"
    And I run ":lua require('stand_in').start('slow', { definitionProvider = true }, { ['textDocument/definition'] = function() end }, true)"
    And I run ":Pi ask Go"
    And the Lua expression "package.loaded['pivi.features.lsp.query'] ~= nil" is true
    And I run Lua:
      """
      local server = require("stand_in").servers.slow
      server.notify("$/progress", { token = 1, value = { kind = "begin", title = "Indexing" } })
      server.ready()
      """
    Then the tool "nvim_definition" returned "No definition found.\n[slow is still busy (Indexing), so this may be incomplete.]"

  Scenario: While a server does not answer the user types on, an abort cancels the request, and its death ends the call
    Given the model calls "nvim_hover" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples"}
      """
    And the model calls "nvim_definition" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples"}
      """
    And the model replies "Done."
    When I run ":edit fruit.txt"
    And I run ":lua require('stand_in').start('mute', { hoverProvider = true, definitionProvider = true }, {})"
    And I run ":Pi ask Go"
    And the Lua expression "vim.list_contains(require('stand_in').asked, 'textDocument/hover')" is true
    And I press "GA and figs<Esc>"
    Then the screen shows "plums and figs"
    When I run ":Pi abort"
    Then the Lua expression "require('stand_in').cancelled[1] == 'mute'" is true
    And Pi is idle
    When I run ":Pi ask Again"
    And the Lua expression "vim.list_contains(require('stand_in').asked, 'textDocument/definition')" is true
    And I run ":lua require('stand_in').servers.mute.exit()"
    Then the tool "nvim_definition" failed with "mute stopped before it answered."

  Scenario: A server that never answers fails the call at its deadline
    Given the model calls "nvim_hover" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples"}
      """
    And the model replies "Done."
    When I run ":let g:pivi_bridge_timeout = 4000"
    And I run ":edit fruit.txt"
    And I run ":lua require('stand_in').start('mute', { hoverProvider = true }, {})"
    And I run ":Pi ask Go"
    Then the tool "nvim_hover" failed with " did not answer within "
    And the Lua expression "require('stand_in').cancelled[1] == 'mute'" is true

  Scenario: A server that never answers does not hold an edit past its deadline
    Given the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "plums", "newText": "dates"}]}
      """
    And the model replies "Done."
    When I run ":let g:pivi_lsp_timeout = 300"
    And I run ":edit fruit.txt"
    And I run ":lua require('stand_in').start('mute', { diagnosticProvider = vim.empty_dict() }, {})"
    And I run ":Pi ask Go"
    Then the tool "edit" returned "No word on new errors: mute did not answer within 0.3 s."
    And the file "fruit.txt" contains "dates"

  Scenario: A server that dies over an edit is not taken to have found nothing
    Given the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "plums", "newText": "dates"}]}
      """
    And the model replies "Done."
    When I run ":edit fruit.txt"
    And I run Lua:
      """
      local stand_in = require("stand_in")
      stand_in.start("frail", {}, {
        ["textDocument/didChange"] = function()
          stand_in.servers.frail.exit()
        end,
      })
      """
    And I run ":Pi ask Go"
    Then the tool "edit" returned "No word on new errors: frail stopped before it answered."

  Scenario: A rename that would move a file, or does not fit the text, changes nothing
    Given the model calls "nvim_rename" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples", "newName": "moved"}
      """
    And the model also calls "nvim_rename" with:
      """
      {"path": "fruit.txt", "line": 1, "symbol": "apples", "newName": "figs"}
      """
    And the model replies "Done."
    And a file "jam.txt" containing:
      """
      a jar of apples
      """
    When I run ":edit fruit.txt"
    And I run Lua:
      """
      local stand_in = require("stand_in")
      local function change(name, from, new)
        return { textDocument = { uri = stand_in.uri(name) }, edits = { { range = stand_in.range(0, from, from + 6), newText = new } } }
      end
      stand_in.start("mover", { renameProvider = true }, {
        ["textDocument/rename"] = function(params)
          local move = { kind = "rename", oldUri = stand_in.uri("jam.txt"), newUri = stand_in.uri("moved.txt") }
          local other = params.newName == "moved" and move or change("jam.txt", 0, params.newName)
          return { documentChanges = { change("fruit.txt", 4, params.newName), other } }
        end,
      })
      """
    And I run ":Pi ask Go"
    Then the tool "nvim_rename" failed with "mover would also create, move or delete files, which this tool does not do.\nNothing was changed."
    And the tool "nvim_rename" failed with "The edits of mover do not fit the text of jam.txt.\nNothing was changed."
    And the buffer "fruit.txt" contains "apples"
    And the buffer "jam.txt" contains "a jar of apples"
