---@brief
---
--- A language server for SKILL.md, AGENTS.md, CLAUDE.md and other files that coding agents read.
---
--- In its buffers, `:LspSkillMenu` inserts or regenerates the skill menu, and
--- `:LspSkillContext [agent]` shows what an agent sees in that file's folder.

--- Markdown is left to the server, since only it can tell a skill's reference file from a README.
local data_files = {
  '/%.claude/settings[%.%l]*%.json$',
  '/%.?mcp%.json$',
  '/%.lsp%.json$',
  '/%.%l+/hooks%.json$',
  '/%.codex/.+%.toml$',
  '/%.gemini/settings%.json$',
  '/%.pi/.*settings%.json$',
  '/%.qwen/settings%.json$',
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
  client:exec_cmd({ title = command, command = 'skill-lsp.' .. command, arguments = arguments }, {}, function(err, result)
    if err then
      vim.notify('skill-lsp: ' .. err.message, vim.log.levels.WARN)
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

--- Asks first if an agent already describes the skills, since the menu is then paid for twice.
---@param client vim.lsp.Client
---@param arguments string[]
local function insert_menu(client, arguments)
  execute(client, 'menuPrice', arguments, function(price)
    if type(price) ~= 'string' then
      return execute(client, 'updateMenu', arguments)
    end
    vim.ui.select({ 'Insert it anyway', 'Cancel' }, { prompt = price }, function(_, index)
      if index == 1 then
        execute(client, 'updateMenu', arguments)
      end
    end)
  end)
end

---@param action fun(client: vim.lsp.Client, arguments: string[])
local function in_editor(action)
  return function(command, context)
    action(assert(vim.lsp.get_client_by_id(context.client_id)), command.arguments)
  end
end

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
      on_dir(vim.fs.root(buffer, 'skill-lsp.toml') or vim.fs.root(buffer, '.git'))
    end
  end,
  handlers = {
    ['skill-lsp/changed'] = function()
      vim.api.nvim_exec_autocmds('User', { pattern = changed, modeline = false })
    end,
  },
  commands = {
    ['skill-lsp.showContext'] = in_editor(show_context),
    ['skill-lsp.insertMenu'] = in_editor(insert_menu),
  },
  on_attach = function(client, buffer)
    local function run(command, call)
      local arguments = vim.list_extend(call.fargs, { vim.uri_from_bufnr(buffer) })
      client:exec_cmd({ title = call.name, command = command, arguments = arguments }, { bufnr = buffer })
    end
    vim.api.nvim_buf_create_user_command(buffer, 'LspSkillMenu', function(call)
      run('skill-lsp.insertMenu', call)
    end, { desc = 'Insert or regenerate the skill menu' })
    vim.api.nvim_buf_create_user_command(buffer, 'LspSkillContext', function(call)
      run('skill-lsp.showContext', call)
    end, {
      desc = 'Show what an agent sees here',
      nargs = '?',
      complete = function()
        return client.server_capabilities.experimental.agents
      end,
    })
  end,
}
