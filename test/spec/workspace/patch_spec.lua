local edits = require("support.edits")
local patch = require("pivi.workspace.patch")
local random = require("support.random")
local spec = require("support.spec")

local namespace = vim.api.nvim_create_namespace("test")

local function lines_of(text)
  return vim.split(text:gsub("\n$", ""), "\n")
end

---Gives the current window a new buffer with the text and nothing to undo.
local function open(text)
  vim.cmd("enew! | setlocal bufhidden=wipe undolevels=-1")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, lines_of(text))
  vim.bo.undolevels = 100
end

local function apply(old, new, always)
  patch.apply(vim.api.nvim_get_current_buf(), old, new, patch.hunks(old, new), always)
end

---Blocks of three lines, of which most change in the middle. Only where they have names is there one way to read that.
local function many_hunks(named)
  local old = {}
  local new = {}
  for block = 1, random.integer(200, 250) do
    local name = named and block or random.integer(1, 5)
    local body = ("old %d\n"):format(name)
    old[block] = ("do %d\n%send\n"):format(name, body)
    new[block] = ("do %d\n%send\n"):format(name, edits.any_change(body))
  end
  return { old = table.concat(old), new = table.concat(new) }
end

spec.describe("spans", function()
  spec.it("counts the lines above each end of a change", function()
    for new, expected in pairs({
      ["a\nB\nc\n"] = { { 1, 2, 1, 2 } },
      ["x\na\nb\nc\n"] = { { 0, 0, 0, 1 } },
      ["a\nb\nc\nx\ny\n"] = { { 3, 3, 3, 5 } },
      ["b\n"] = { { 0, 1, 0, 0 }, { 2, 3, 1, 1 } },
      ["a\nb\nc"] = {},
      [""] = { { 0, 3, 0, 1 } },
    }) do
      spec.equal(patch.spans("a\nb\nc\n", new), expected, new)
    end
  end)

  spec.it("keeps a rare line in a small edit, though it is there twice", function()
    spec.equal(patch.spans("r\nr\n}\n}\n}\n", "}\n}\n}\nr\nr\n"), { { 0, 0, 0, 3 }, { 2, 5, 5, 5 } })
  end)

  spec.it("leaves only equal lines between its changes", function()
    spec.for_all(function()
      return { old = edits.any_text(), new = edits.any_text() }
    end, function(texts)
      local old = lines_of(texts.old)
      local new = lines_of(texts.new)
      local previous = { 0, 0, 0, 0 }
      for _, span in ipairs(vim.list_extend(patch.spans(texts.old, texts.new), { { #old, #old, #new, #new } })) do
        spec.truthy(previous[2] <= span[1] and previous[4] <= span[3], "the changes are in order")
        spec.equal(vim.list_slice(old, previous[2] + 1, span[1]), vim.list_slice(new, previous[4] + 1, span[3]))
        previous = span
      end
    end)
  end)
end)

spec.it("shows two lines of context in a unified diff", function()
  spec.equal(patch.unified("a\nb\nc\nd\n", "a\nb\nc\nD\n"), "@@ -2,3 +2,3 @@\n b\n c\n-d\n+D\n")
end)

spec.describe("apply", function()
  spec.it("gives the new text, and one undo the old", function()
    -- Some share their first or last bytes.
    local function any_text()
      local lines = { "", "a", "aa", "aba", "é", "è", "Ĩ", "e\204\129", "🚀", "a🚁b" }
      return random.text(lines, 0, 8, "\n") .. random.one_of({ "\n", "" })
    end
    spec.for_all(function()
      return { old = any_text(), new = any_text() }
    end, function(texts)
      open(texts.old)
      apply(texts.old, texts.new)
      spec.equal(vim.fn.getline(1, "$"), lines_of(texts.new))
      spec.equal(vim.bo.endofline, texts.new == "" or vim.endswith(texts.new, "\n"), "'endofline'")
      vim.cmd("silent undo")
      spec.equal(vim.fn.getline(1, "$"), lines_of(texts.old))
    end)
  end)

  spec.it("gives the new text through many hunks among repeated lines, and one undo the old", function()
    spec.for_all(function()
      return many_hunks(false)
    end, function(texts)
      open(texts.old)
      apply(texts.old, texts.new)
      spec.equal(vim.fn.getline(1, "$"), lines_of(texts.new))
      vim.cmd("silent undo")
      spec.equal(vim.fn.getline(1, "$"), lines_of(texts.old))
    end)
  end)

  spec.it("keeps extmarks, folds and the cursor on the lines between many hunks", function()
    local function starts()
      return vim.tbl_map(function(match)
        return match.lnum
      end, vim.fn.matchbufline("%", "^do", 1, "$"))
    end
    spec.for_all(function()
      return many_hunks(true)
    end, function(texts)
      open(texts.old)
      for block, line in ipairs(starts()) do
        vim.api.nvim_buf_set_extmark(0, namespace, line - 1, 1, { id = block })
      end
      vim.cmd("301,303fold | call cursor(451, 2)")
      apply(texts.old, texts.new)
      local lines = starts()
      local marked = vim.tbl_map(function(mark)
        return mark[2] + 1
      end, vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, {}))
      spec.equal(marked, lines)
      spec.equal({ vim.fn.foldclosed(lines[101]), vim.fn.foldclosedend(lines[101]) }, { lines[101], lines[102] - 1 })
      spec.equal(vim.api.nvim_win_get_cursor(0), { lines[151], 1 })
    end)
  end)

  spec.it("replaces only the characters that differ in a line", function()
    for _, case in ipairs({
      { old = "one two three", new = "one 2 three", column = 4, gone = 3, added = 1 },
      { old = "aa", new = "aaa", column = 2, gone = 0, added = 1 },
      { old = "aéb", new = "aèb", column = 1, gone = 2, added = 2 },
      { old = "aèb", new = "aĨb", column = 1, gone = 2, added = 2 },
      { old = "🚀", new = "🚁", column = 0, gone = 4, added = 4 },
    }) do
      open(case.old)
      local changes = {}
      vim.api.nvim_buf_attach(0, false, {
        on_bytes = function(_, _, _, _, column, _, _, _, gone, _, _, added)
          table.insert(changes, { column, gone, added })
        end,
      })
      apply(case.old, case.new)
      spec.equal(changes, { { case.column, case.gone, case.added } }, case.new)
    end
  end)

  spec.it("keeps marks and a fold beside what it adds and removes", function()
    local old = "a\nb\nc\nd\ne\n"
    open(old)
    vim.cmd("2,3fold | 3mark m")
    local extmark = vim.api.nvim_buf_set_extmark(0, namespace, 4, 1, {})
    apply(old, "a\nx\ny\nb\nc\ne\n")
    spec.equal({ vim.fn.foldclosed(4), vim.fn.foldclosedend(4) }, { 4, 5 })
    spec.equal(vim.fn.line("'m"), 5)
    spec.equal(vim.api.nvim_buf_get_extmark_by_id(0, namespace, extmark, {}), { 5, 1 })
  end)

  spec.it("makes an undo step where no line changes, unless nothing does", function()
    for _, case in ipairs({
      { new = "a", steps = 1 },
      { new = "a\n", always = true, steps = 1 },
      { new = "a\n", steps = 0 },
    }) do
      open("a\n")
      apply("a\n", case.new, case.always)
      spec.equal(#vim.fn.undotree().entries, case.steps, vim.inspect(case))
    end
  end)

  spec.it("leaves an emptied buffer with no line to write", function()
    open("a\nb\n")
    apply("a\nb\n", "")
    vim.cmd("silent write emptied")
    spec.equal(vim.fn.getfsize("emptied"), 0)
  end)
end)
