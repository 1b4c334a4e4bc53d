" Read by each Neovim that one of Pi's commands starts. With no terminal, it would wait for keys for ever.

function s:refuse(...) abort
  call v:lua.vim.uv.fs_write(2, "pivi: this command opened Neovim, but it has no terminal and nobody can type into it.\n"
        \ .. "Give the text in an option or a file, or run Neovim with --headless and commands that quit.\n")
  cquit
endfunction

function s:given(pattern) abort
  return match(v:argv, a:pattern, 1) >= 0
endfunction

if empty(nvim_list_uis()) && !s:given('\v\C^(--headless|--embed|-l|-[eE]s?)$')
  if s:given('\v\C^(-[csS]|\+\D)')
    " Its commands may quit by themselves.
    autocmd VimEnter * ++once call timer_start(0, function('s:refuse'))
  else
    call s:refuse()
  endif
endif

" Neovim reads only the first such file, so this one reads the system's in its place.
for s:file in map(stdpath('config_dirs'), {_, folder -> folder .. '/sysinit.vim'}) + [$VIM .. '/sysinit.vim']
  if s:file !~# '/unattended/nvim/sysinit\.vim$' && filereadable(s:file)
    execute 'source' fnameescape(s:file)
    break
  endif
endfor
