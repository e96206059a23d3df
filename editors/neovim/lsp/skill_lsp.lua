---@brief
---
--- A language server for SKILL.md, AGENTS.md, CLAUDE.md and other files that coding agents read.
---
--- In its buffers, `:SkillMenu` inserts or regenerates the skill menu. In any buffer,
--- `:SkillContext [agent]` shows what an agent sees in that file's folder, and when it reads the file.

local agents = { 'claude-code', 'codex', 'opencode', 'gemini', 'copilot' }

--- Markdown is left to the server, since only it can tell a skill's reference file from a README.
local data_files = {
  '/%.claude/settings[%.%l]*%.json$',
  '/%.?mcp%.json$',
  '/%.lsp%.json$',
  '/%.%l+/hooks%.json$',
  '/%.codex/.+%.toml$',
  '/%.gemini/settings%.json$',
  '/%.gemini/commands/.+%.toml$',
  '/opencode%.jsonc?$',
  '/%.copilot/mcp%-config%.json$',
  '/hooks/[^/]+%.json$',
  '/%.%l+%-plugin/[^/]+%.json$',
  '/gemini%-extension%.json$',
  '/agents/openai%.ya?ml$',
  '/skill%-lsp%.toml$',
}

--- An event, because Neovim may run this file more than once and the open views must outlast that.
local changed = 'SkillLspChanged'

---@param client vim.lsp.Client
---@param command string
---@param arguments string[]
---@param on_result? fun(result: any)
local function execute(client, command, arguments, on_result)
  client:request('workspace/executeCommand', { command = 'skill-lsp.' .. command, arguments = arguments }, function(err, result)
    if err then
      vim.notify('skill-lsp: ' .. err.message, vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    end
  end)
end

---@param client vim.lsp.Client
---@param arguments string[]
local function show_context(client, arguments)
  vim.cmd('vertical new')
  local view = vim.api.nvim_get_current_buf()
  for option, value in pairs({ buftype = 'nofile', bufhidden = 'wipe', filetype = 'markdown', modifiable = false }) do
    vim.bo[view][option] = value
  end
  local function fill()
    execute(client, 'context', arguments, function(page)
      if vim.api.nvim_buf_is_valid(view) then
        vim.bo[view].modifiable = true
        vim.api.nvim_buf_set_lines(view, 0, -1, false, vim.split(page, '\r?\n'))
        vim.bo[view].modifiable = false
      end
    end)
  end
  vim.api.nvim_create_autocmd('User', {
    pattern = changed,
    callback = function()
      if not vim.api.nvim_buf_is_valid(view) then
        return true
      end
      fill()
    end,
  })
  fill()
end

---@param buffer integer
---@return string?
local function root_of(buffer)
  return vim.fs.root(buffer, 'skill-lsp.toml') or vim.fs.root(buffer, '.git')
end

--- Source code is never attached, so its project may have no server yet.
---@param buffer integer
---@param use fun(client: vim.lsp.Client)
local function with_client(buffer, use)
  local config = vim.tbl_extend('force', vim.lsp.config.skill_lsp, {
    root_dir = root_of(buffer) or vim.fn.getcwd(),
    on_init = function(client)
      vim.schedule(function()
        use(client)
      end)
    end,
  })
  local attached = vim.lsp.get_clients({ name = 'skill_lsp', bufnr = buffer })[1]
  local client = attached or vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or 0)
  if client and client.initialized then
    use(client)
  end
end

vim.api.nvim_create_user_command('SkillContext', function(call)
  local is_file = vim.bo.buftype == '' and vim.api.nvim_buf_get_name(0) ~= ''
  local uri = is_file and vim.uri_from_bufnr(0) or vim.uri_from_fname(vim.fn.getcwd())
  with_client(vim.api.nvim_get_current_buf(), function(client)
    show_context(client, vim.list_extend(call.fargs, { uri }))
  end)
end, {
  desc = 'Show what an agent sees here',
  nargs = '?',
  complete = function()
    return agents
  end,
})

---@type vim.lsp.Config
return {
  cmd = { 'skill-lsp', 'serve' },
  filetypes = { 'markdown', 'json', 'jsonc', 'yaml', 'toml' },
  init_options = { notifyChanges = true },
  root_dir = function(buffer, on_dir)
    local path = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer))
    local function matches(pattern)
      return path:find(pattern) ~= nil
    end
    if vim.bo[buffer].filetype == 'markdown' or vim.iter(data_files):any(matches) then
      on_dir(root_of(buffer))
    end
  end,
  handlers = {
    ['skill-lsp/changed'] = function()
      vim.api.nvim_exec_autocmds('User', { pattern = changed, modeline = false })
    end,
  },
  on_attach = function(client, buffer)
    vim.api.nvim_buf_create_user_command(buffer, 'SkillMenu', function()
      execute(client, 'updateMenu', { vim.uri_from_bufnr(buffer) })
    end, { desc = 'Insert or regenerate the skill menu' })
  end,
}
