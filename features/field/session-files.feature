Feature: Damaged session files
  Every whole entry shows, and a bad file harms no other.
  23-restored-history.feature has a cut-off line, blank lines, CRLF, an unknown type and a result of 5 MB.

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"

  Scenario Outline: A file with <damage>
    Given I run Lua:
      """
      local path = vim.env.PIVI_E2E_SESSIONS .. "/orchard.jsonl"
      local content = io.open(path):read("*a")
      local file = assert(io.open(path, "w"))
      file:write((<change>))
      file:close()
      """
    And the model replies "Pears come later."
    When I run ":Pi prior"
    And I choose "Which apple" in the picker
    And I run ":Pi ask And pears?"
    Then the screen shows "Pears come later."
    And the transcript contains "Discovery ripens first."
    When I run ":Pi restart"
    Then Pi is idle
    And the transcript contains "Winston ripens last.\n\nAnd pears?\n\nPears come later."

    Examples:
      | damage                          | change                                                               |
      | a first prompt of 5 MB          | content:gsub("first%?", "first?" .. (" ripe"):rep(2 ^ 20))           |
      | a cut-off last line of 5 MB     | content .. '{"type":"message","id":"' .. ("x"):rep(5 * 2 ^ 20)       |
      | the zeros that a crash leaves   | content .. string.char(0):rep(4096)                                  |
      | no last newline                 | content:sub(1, -2)                                                   |
      | blank lines before its header   | string.char(13, 10, 10) .. content                                   |
      | a line of rubbish in the middle | content:gsub("%c", "%0<<<<<<< HEAD%0", 5)                            |
      | rubbish before its header       | "<<<<<<< HEAD" .. string.char(10) .. content                         |
      | bytes that are not UTF-8        | content:gsub("August", "Ao" .. string.char(251) .. "t")              |

  Scenario: Whatever else lies in the folder, :Pi prior and :Pi resume find the sound session
    Given I run Lua:
      """
      local store = vim.env.PIVI_E2E_SESSIONS
      assert(vim.uv.fs_utime(store .. "/orchard.jsonl", 0, os.time() - 3 * 86400 - 60))
      vim.fn.mkdir(store .. "/folder.jsonl")
      assert(vim.uv.fs_symlink("nowhere", store .. "/dangling.jsonl"))
      vim.fn.system({ "mkfifo", store .. "/pipe.jsonl" })
      for name, content in pairs({
        zeros = string.char(0):rep(2 ^ 20),
        long = ("x"):rep(5 * 2 ^ 20),
        deep = ("["):rep(50000),
        null = "null",
        number = '{"type":"session","id":7}',
      }) do
        local file = assert(io.open(("%s/%s.jsonl"):format(store, name), "w"))
        file:write(content)
        file:close()
      end
      """
    When I run ":Pi prior"
    Then the picker offers exactly:
      """
      Which apple ripens first? · 3 days ago
      """
    When I cancel the picker
    And I run ":Pi resume"
    Then the screen shows "Winston ripens last."

  Scenario: A session whose fields have the wrong types is listed beside the others
    Given I run Lua:
      """
      vim.fn.writefile({
        vim.json.encode({ type = "session", version = 3, id = "odd", cwd = vim.fn.getcwd(), timestamp = {} }),
        '{"type":"message","id":"a","parentId":null,"message":"user"}',
        '{"type":"message","id":"b","parentId":"a","message":{"role":"user","content":[7,null,{"text":{}}]}}',
        '{"type":"session_info","id":"c","parentId":"b","name":["x"]}',
      }, vim.env.PIVI_E2E_SESSIONS .. "/odd.jsonl")
      """
    When I run ":Pi prior"
    And I choose "Which apple" in the picker
    Then the screen shows "Winston ripens last."
