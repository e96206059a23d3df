---@brief
---
--- A language server for SKILL.md, AGENTS.md, CLAUDE.md and other files that coding agents read.
---
--- In its buffers, `:SkillMenu` inserts or regenerates the skill menu, and `:SkillContext [agent]`
--- shows what an agent sees at start-up.

local agents = { 'claude-code', 'codex', 'opencode', 'gemini', 'copilot' }

--- Markdown is left to the server, since only it can tell a skill's reference file from a README.
local data_files = {
  '/%.claude/settings[%.%l]*%.json$',
  '/%.mcp%.json$',
  '/hooks/[^/]+%.json$',
  '/%.%l+%-plugin/[^/]+%.json$',
  '/gemini%-extension%.json$',
  '/agents/openai%.ya?ml$',
  '/skill%-lsp%.toml$',
}

--- The views that are open, by buffer, each with the function that fills it.
---@type table<integer, fun()>
local views = {}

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
  views[view] = function()
    execute(client, 'context', arguments, function(page)
      if vim.api.nvim_buf_is_valid(view) then
        vim.bo[view].modifiable = true
        vim.api.nvim_buf_set_lines(view, 0, -1, false, vim.split(page, '\r?\n'))
        vim.bo[view].modifiable = false
      end
    end)
  end
  views[view]()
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
      for view, fill in pairs(views) do
        if vim.api.nvim_buf_is_valid(view) then
          fill()
        else
          views[view] = nil
        end
      end
    end,
  },
  on_attach = function(client, buffer)
    vim.api.nvim_buf_create_user_command(buffer, 'SkillMenu', function()
      execute(client, 'updateMenu', { vim.uri_from_bufnr(buffer) })
    end, { desc = 'Insert or regenerate the skill menu' })
    vim.api.nvim_buf_create_user_command(buffer, 'SkillContext', function(call)
      show_context(client, vim.list_extend(call.fargs, { vim.uri_from_bufnr(buffer) }))
    end, {
      desc = 'Show what an agent sees at start-up',
      nargs = '?',
      complete = function()
        return agents
      end,
    })
  end,
}
