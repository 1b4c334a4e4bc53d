@images
Feature: Images
  An image that is mentioned, attached or pasted as a path reaches the model, and shows as a line that opens it.

  Boundary: The model is scripted, so it gets an image and does not see it. A function stands in for the system's viewer.

  Background:
    Given the editor must not ask to press ENTER
    And the project is a copy of "fixtures/pictures"
    And I run Lua:
      """
      vim.ui.open = function(path)
        vim.g.opened = path
      end
      """

  Scenario Outline: An image reaches the model as what its content is
    Given the model replies "A picture."
    When I run ":call rename('<file>', 'shot')"
    And I run ":Pi attach shot"
    And I type "What is it?"
    Then the prompt is "@shot What is it?"
    When I press "<C-s>"
    Then the model was sent "[image/<type>]"
    And the screen shows:
      """
      ❯ @shot What is it?
      + shot · <shown>, 1 KB · <CR> opens

      A picture.
      """

    Examples:
      | file     | type | shown |
      | red.png  | png  | PNG   |
      | wide.png | png  | PNG   |
      | grey.jpg | jpeg | JPEG  |
      | grey.gif | gif  | GIF   |
      | dot.webp | webp | WEBP  |
      | dot.bmp  | png  | PNG   |

  Scenario Outline: A path is attached as a terminal pastes it
    Given the model replies "A picture."
    When I run ":call rename('red.png', expand('~') .. '/Ada''s shot é.PNG')"
    And I run ":lua vim.fn.setreg('p', (([[<pasted>]]):gsub('HOME', vim.env.HOME)))"
    And I run ":Pi"
    And I press "<C-r>p"
    And I type " is what?"
    Then ".PNG" is highlighted as "PiviPath"
    When I press "<C-s>"
    Then the model was sent "Ada's shot é.PNG (image)\n</attachments>\n[image/png]"
    And request 1 does not match "(?s)image/png.*image/png"

    Examples:
      | pasted                                |
      | 'HOME/Ada'\''s shot é.PNG'            |
      | "HOME/Ada's shot é.PNG"               |
      | HOME/Ada\'s\ shot\ é.PNG              |
      | HOME/Ada's shot é.PNG                 |
      | ~/Ada's shot é.PNG                    |
      | file://HOME/Ada's%20shot%20%C3%A9.PNG |

  Scenario: A path in code, a path to nothing and a text with an image's name are no images
    Given a file "~/fake.png" containing:
      """
      only words
      """
    And the model replies "Seen."
    When I run ":call rename('red.png', expand('~/red.png'))"
    And I run ":Pi ask Convert `~/red.png` and ~/fake.png to ~/none.png"
    Then the model was sent "to ~/none.png"
    And the model was not sent "<attachments"

  Scenario: The line opens the image, also after a restore when its file is gone, and leaves no file
    Given the model replies "Two pictures."
    When I run ":let g:red = readblob('red.png') | let g:grey = readblob('grey.gif')"
    And I run ":Pi ask Compare @red.png and @grey.gif"
    Then the screen shows "Two pictures."
    When I go to the transcript
    And I go to the line with "grey.gif · GIF"
    And I press "<CR>"
    Then the Lua expression "vim.fn.eval([[g:opened =~ '\.gif$' && readblob(g:opened) == g:grey]]) == 1" is true
    When I run ":call delete('red.png')"
    And I run ":Pi stop"
    And I run ":Pi resume"
    And Pi is idle
    Then the transcript is:
      """
      Compare @red.png and @grey.gif
      red.png · PNG, 1 KB
      grey.gif · GIF, 1 KB

      Two pictures.
      """
    When I go to the transcript
    And I go to the line with "red.png · PNG"
    And I press "<CR>"
    Then the Lua expression "vim.fn.eval([[g:opened =~ '\.png$' && readblob(g:opened) == g:red]]) == 1" is true
    And the Lua expression "vim.fs.dirname(vim.g.opened) == vim.fs.dirname(vim.fn.tempname())" is true
    And the file "red.png" does not exist

  Scenario: With no viewer, the line says so
    Given the model replies "A picture."
    When I run ":lua vim.ui.open = function() return nil, 'no handler found' end"
    And I run ":Pi ask See @red.png"
    Then the screen shows "A picture."
    When I go to the transcript
    And I go to the line with "red.png · PNG"
    And I press "<CR>"
    Then the screen shows "cannot show the image: no handler found"

  Scenario: A model that takes no images is named, and the draft waits for another
    Given the model replies "A picture."
    When I run ":Pi"
    And I run ":Pi model two"
    And I run ":Pi"
    And I type "See @red.png now"
    Then the screen shows "idle · scripted/two"
    When I press "<C-s>"
    Then the screen shows "scripted/two takes no images; :Pi model chooses another"
    And the prompt is "See @red.png now"
    And the model was called 0 times
    When I run ":Pi model one"
    And I press "<C-s>"
    Then the model was sent "[image/png]"

  Scenario: An image past the limit is refused, and the draft is kept
    When I run ":call system('truncate -s 21M red.png')"
    And I run ":Pi ask See @red.png"
    Then the screen shows "red.png is larger than 20 MB"
    And the prompt is "See @red.png"
    And the model was called 0 times

  Scenario: An image that is gone by the time of sending is named
    When I run ":Pi attach red.png"
    And I run ":call delete('red.png')"
    And I press "<C-s>"
    Then the screen shows "red.png does not exist"
    And the prompt is "@red.png"
    And the model was called 0 times

  Scenario: The transcript says when Pi leaves out an image that it cannot read
    Given the model replies "Nothing came."
    When I run ":call writefile(readblob('red.png')[:19], 'red.png')"
    And I run ":Pi ask See @red.png"
    Then the screen shows "! Image omitted"
    And the transcript does not contain "attachments"
    And the model was not sent "[image/png]"

  Scenario: An image steers a run, comes back with an abort, and goes once
    Given the model holds its next reply
    And the model replies "First."
    And the model holds its next reply after "Sec"
    And the model replies "Second."
    And the model replies "Third."
    When I run ":Pi ask Start"
    And the model is holding
    And I run ":Pi steer See @red.png"
    Then the screen shows "steer: See @red.png"
    When I run ":Pi abort"
    Then the prompt is "See @red.png"
    When Pi is idle
    And I go to the prompt
    And I press "<CR>"
    And the model is holding
    And I run ":Pi follow-up And @grey.jpg"
    Then the screen shows "follow-up: And @grey.jpg"
    When the model is released
    Then request 3 matches "(?s)image/png.*image/jpeg"
    And request 3 does not match "(?s)image/png.*image/png"
    And the screen shows "+ grey.jpg · JPEG"

  Scenario: A log's paths are text, and a path on a line of its own is an image
    Given the model replies "Seen."
    When I run ":call rename('red.png', expand('~/red.png')) | call rename('grey.jpg', expand('~/grey.jpg'))"
    And I run ":Pi"
    And I paste:
      """
      Why does it look like this?
      ~/grey.jpg
      12:00 wrote ~/red.png
      ~/red.png: bad checksum
      """
    And I press "<C-s>"
    Then the model was sent "[image/jpeg]"
    And the model was not sent "[image/png]"

  Scenario: After a switch to a model without images the talk goes on, and a path can go as text
    Given the model replies "A picture."
    And the model replies "Only a name."
    When I run ":call rename('red.png', expand('~/red.png'))"
    And I run ":Pi ask See ~/red.png"
    Then the screen shows "A picture."
    When I run ":Pi model two"
    Then the screen shows "idle · scripted/two"
    When I run ":Pi ask Delete ~/red.png"
    Then the screen shows "takes no images; put the path in backticks, or use :Pi model"
    And the prompt is "Delete ~/red.png"
    When I run ":Pi ask Delete `~/red.png`"
    Then the screen shows "Only a name."
    And request 2 does not match "(?s)Delete.*image/png"

  Scenario: The user is told when Pi's settings keep an image from the model
    Given Pi has the settings:
      """
      {"images": {"blockImages": true}}
      """
    And the model replies "Nothing came."
    When I run ":Pi ask See @red.png"
    Then the screen shows "the model gets no image: Pi's images.blockImages is on"
    And the model was sent "Image reading is disabled."
    And the model was not sent "[image/png]"
