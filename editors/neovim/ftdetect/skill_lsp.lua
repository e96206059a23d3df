-- Cursor's rules have no filetype of their own.
vim.filetype.add({ extension = { mdc = 'markdown' } })
