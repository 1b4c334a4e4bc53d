Feature: A file has the bytes that the model asked for
  An edit changes no other byte, a save is whole or nothing, and the result says what happened.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 30 rows
    And a file "~/.config/nvim/init.lua" containing:
      """
      function put(name, content)
        assert(io.open(name, "wb")):write(content)
        collectgarbage()
      end
      function limit(resource, most)
        local ffi = require("ffi")
        ffi.cdef("int setrlimit(int resource, const uint64_t limits[2]);")
        assert(ffi.C.setrlimit(resource, ffi.new("uint64_t[2]", most, most)) == 0)
      end
      function limit_files_to(bytes)
        vim.uv.new_signal():start("sigxfsz", function() end)
        limit(1, bytes)
      end
      function holds(name, content)
        return vim.fn.readblob(name) == content
      end
      """

  Scenario Outline: Under an .editorconfig that the file does not follow, with <buffer>
    Given a file ".editorconfig" containing:
      """
      root = true
      [*]
      charset = utf-8
      end_of_line = lf
      """
    And the model calls "edit" with:
      """
      {"path": "a.c", "edits": [{"oldText": "int a", "newText": "int b"}]}
      """
    And the model replies "Done."
    When I run ":lua put('a.c', '// Acme\153\r\nint a;\r\n')"
    And I run "<open>"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the Lua expression "holds('a.c', '// Acme\153\r\nint b;\r\n<typed>')" is true
    And the Lua expression "vim.bo[vim.fn.bufnr('a.c')].fileformat == 'unix' and not vim.fn.execute('ls +'):find('%S')" is true

    Examples:
      | buffer       | open                                | typed      |
      | no buffer    | :echo                               |            |
      | a buffer     | :edit a.c                           |            |
      | unsaved text | :edit a.c \| call append('$', 'x;') | x;\\r\\010 |

  Scenario Outline: <file> is stored as the model read it
    Given the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "<read>", "newText": "<read> é"}]}
      """
    And the model replies "Done."
    When I run ":lua put('a.txt', '<before>\010')"
    And I run ":Pi ask Go"
    Then the tool "read" returned "<read>"
    And Pi is idle
    And the Lua expression "holds('a.txt', '<before> <added>\010')" is true

    Examples:
      | file                    | before       | read     | added |
      | UTF-8 with a stray byte | naïve\160one | naïve�one | é     |
      | ASCII with a stray byte | a\160one     | a�one    | é     |
      | Latin-1                 | caf\233      | café     | \233  |
      | Latin-1 that looks odd  | Gr\252\223\187 | Grüß»  | \233  |

  Scenario: An old text that matches only loosely changes nothing beside it
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "it's a\nfine", "newText": "it's b\nfine"}]}
      """
    And the model replies "Done."
    When I run ":lua put('a.txt', '“x²” … it’s a  \r\nﬁne — y  \r\n')"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the Lua expression "holds('a.txt', '“x²” … it\39s b\r\nfine — y  \r\n')" is true

  Scenario: A hook that takes over the save and writes nothing has not saved
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}
      """
    And the model replies "Done."
    When I run ":lua put('a.txt', 'one\n')"
    And I run ":autocmd BufWriteCmd a.txt echo 'no key'"
    And I run ":Pi ask Go"
    Then the tool "edit" failed with "the user's save hook did not write it. Nothing was changed."
    And the buffer "a.txt" contains "one"

  Scenario: A buffer that a hook changes as it is read is not the way to the disk
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "Done."
    When I run ":lua put('a.txt', 'one  \ntwo\n')"
    And I run ":autocmd BufReadPost a.txt silent %s/ *$//"
    And I run ":edit a.txt"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the Lua expression "holds('a.txt', 'one  \n2\n')" is true
    And the buffer "a.txt" contains "one\n2"
    When I run ":Pi rewind"
    And I choose "Go" in the picker
    Then the Lua expression "holds('a.txt', 'one  \ntwo\n')" is true

  Scenario: The model sees line ends and changes them, and u and a rewind bring them back
    Given the model calls "read" with:
      """
      {"path": "run.sh"}
      """
    And the model calls "write" with:
      """
      {"path": "run.sh", "content": "one\ntwo\n"}
      """
    And the model replies "Done."
    When I run ":lua put('run.sh', 'one\r\ntwo\r\n')"
    And I run ":edit run.sh"
    And I run ":Pi ask Go"
    Then Pi is idle
    And request 2 matches "one\r\ntwo\r"
    And the Lua expression "holds('run.sh', 'one\ntwo\n')" is true
    When I press "u"
    Then the Lua expression "vim.bo.fileformat == 'dos'" is true
    When I press "<C-r>"
    Then the Lua expression "vim.bo.fileformat == 'unix' and not vim.bo.modified" is true
    When I run ":Pi rewind"
    And I choose "Go" in the picker
    Then the transcript contains "restored run.sh"
    And the Lua expression "holds('run.sh', 'one\r\ntwo\r\n')" is true
    When I run ":Pi rewind undo"
    Then the Lua expression "holds('run.sh', 'one\ntwo\n')" is true

  Scenario: A change of line ends alone waits for its review
    Given the model calls "write" with:
      """
      {"path": "run.sh", "content": "one\n"}
      """
    And the model replies "Done."
    When I run ":lua put('run.sh', 'one\r\n')"
    And I run ":let g:pivi_review = 1 | edit run.sh"
    And I run ":Pi ask Go"
    Then the screen shows "to unix line ends"
    And the Lua expression "holds('run.sh', 'one\r\n')" is true
    When I press "ga"
    Then the Lua expression "holds('run.sh', 'one\n')" is true

  Scenario: u brings back a missing last newline
    Given the model calls "write" with:
      """
      {"path": "a.txt", "content": "two\n"}
      """
    And the model replies "Done."
    When I run ":lua put('a.txt', 'one')"
    And I run ":set nofixendofline | edit a.txt"
    And I run ":Pi ask Go"
    And Pi is idle
    And I press "u:write<CR>"
    Then the Lua expression "holds('a.txt', 'one')" is true

  Scenario: A save hook that takes past the deadline does not turn a saved edit into a failure
    Given Pi has the extension "../fixtures/outwait.ts"
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "one two"}]}
      """
    And the model also calls "outwait" with:
      """
      {}
      """
    And the model replies "Done."
    When I run Lua:
      """
      put("a.txt", "one\n")
      vim.g.pivi_bridge_timeout = 2000
      vim.fn.system("mkfifo begun over")
      vim.cmd("autocmd BufWritePre a.txt call system('echo > begun; cat over')")
      """
    And I run ":Pi ask Go"
    Then the tool "outwait" returned "The editor did not answer within 2 s"
    And the tool "edit" returned "Successfully replaced"
    And the Lua expression "holds('a.txt', 'one two\n')" is true

  Scenario Outline: The disk is full for <what>
    Given the model calls "write" with:
      """
      {"path": "<path>", "content": "<content>"}
      """
    And the model replies "Done."
    When I run ":lua put('a.txt', 'one\n')"
    And I run ":set nowritebackup noswapfile | edit a.txt"
    And I run ":Pi start"
    And Pi is idle
    And I run ":lua limit_files_to(4000)"
    And I run ":autocmd BufWritePre *.txt if getline(1) == 'grow' | call append(1, repeat('x', 5000)) | endif"
    And I run ":Pi ask Go"
    Then the tool "write" failed with "could not be saved"
    And the tool "write" failed with "Nothing was changed"
    And the Lua expression "holds('a.txt', 'one\n') and #vim.fn.readdir('.') == 1" is true
    And the Lua expression "vim.fn.getbufline('a.txt', 1, '$')[1] == 'one' and not vim.fn.execute('ls +'):find('%S')" is true

    Examples:
      | what       | path      | content |
      | a file     | a.txt     | grow    |
      | a new file | new/b.txt | grow    |

  Scenario: A file that could not be written back is not even begun
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}
      """
    And the model replies "Done."
    When I run ":lua put('a.txt', 'one' .. ('x'):rep(5000))"
    And I run ":set nowritebackup noswapfile | Pi start"
    And Pi is idle
    And I run ":lua limit_files_to(4000)"
    And I run ":Pi ask Go"
    Then the tool "edit" failed with "there is no room on the disk (EFBIG). Nothing was changed."
    And the Lua expression "holds('a.txt', 'one' .. ('x'):rep(5000))" is true

  Scenario: Another editor's swap file raises no prompt, and an unseen buffer holds none
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}
      """
    And the model calls "bash" with:
      """
      {"command": "echo two >> a.txt"}
      """
    And the model replies "Done."
    When I run Lua:
      """
      put("a.txt", "one\n")
      vim.cmd("set swapfile directory=. updatecount=200")
      other = vim.fn.jobstart({ vim.v.progpath, "--clean", "--embed", "--headless" }, { rpc = true })
      vim.rpcrequest(other, "nvim_command", "set directory=. | edit a.txt")
      """
    And I run ":Pi ask Go"
    Then the screen shows "Done."
    And the buffer "a.txt" contains "1\ntwo"
    And the Lua expression "not vim.fn.execute('messages'):find('325') and vim.fn.swapname('a.txt') == ''" is true
    When I run ":edit a.txt"
    Then the Lua expression "vim.fn.swapname('a.txt') ~= '' and vim.fn.mode() == 'n'" is true

  Scenario: What a crash has left in a swap file is named when the user goes to the buffer
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}
      """
    And the model replies "Done."
    When I run ":lua put('a.txt', 'one\n')"
    And I run ":set swapfile directory=. updatecount=200 | edit a.txt | call setline(1, 'mine') | preserve"
    And the Lua expression "vim.fn.filereadable('.a.txt.swp') == 1" is true
    And the editor is killed
    And the editor is restarted
    And I run ":set swapfile directory=. updatecount=200 | Pi ask Go"
    And the screen shows "Done."
    And I run ":edit a.txt"
    Then the screen shows ":recover restores it"

  Scenario: More files are edited than the editor has descriptors
    Given a file "many.ts" containing:
      """
      export default function (pi) {
        pi.registerTool({
          name: "many", label: "many", description: "Writes many files", parameters: { type: "object", properties: {} },
          async execute(_id, _args, _signal, _update, ctx) {
            for (let file = 0; file < 90; file++) await ctx.executeTool("write", { path: `f/${file}.txt`, content: "x" });
            return { content: [{ type: "text", text: "Written" }], details: {} };
          },
        });
      }
      """
    And the model calls "many" with:
      """
      {}
      """
    And the model replies "Done."
    When I run ":let g:pivi_arguments = ['--extension', 'many.ts'] | set swapfile updatecount=200 | Pi start"
    And Pi is idle
    And I run ":lua limit(jit.os == 'OSX' and 8 or 7, 80)"
    And I run ":Pi ask Go"
    Then the screen shows "Done."
    And the Lua expression "#vim.fn.readdir('f') == 90" is true

  Scenario: A review leaves no error behind
    Given the model calls "write" with:
      """
      {"path": "a.txt", "content": "two\n"}
      """
    And the model replies "Done."
    When I run ":let [g:pivi_review, v:errmsg] = [1, 'E1: mine'] | edit a.txt"
    And I run ":Pi ask Go"
    And the screen shows "ga accept"
    And I press "]cga"
    Then Pi is idle
    And the Lua expression "vim.v.errmsg == 'E1: mine'" is true
