-- `:SkillContext [agent]` and `:SkillMenu` work in any buffer, source code included.

--- Source code is never attached, so its project may have no server yet.
---@param use fun(client: vim.lsp.Client)
local function with_client(use)
  local config = vim.tbl_extend('force', vim.lsp.config.skill_lsp, {
    root_dir = vim.fs.root(0, 'skill-lsp.toml') or vim.fs.root(0, '.git') or vim.fn.getcwd(),
    on_init = function(client)
      vim.schedule(function()
        use(client)
      end)
    end,
  })
  local attached = vim.lsp.get_clients({ name = 'skill_lsp', bufnr = 0 })[1]
  local client = attached or vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or 0)
  if client and client.initialized then
    use(client)
  end
end

---@param command string One of the `commands` in lsp/skill_lsp.lua.
local function running(command)
  return function(call)
    local is_file = vim.bo.buftype == '' and vim.api.nvim_buf_get_name(0) ~= ''
    local uri = is_file and vim.uri_from_bufnr(0) or vim.uri_from_fname(vim.fn.getcwd())
    with_client(function(client)
      client:exec_cmd({ title = call.name, command = command, arguments = vim.list_extend(call.fargs, { uri }) })
    end)
  end
end

vim.api.nvim_create_user_command('SkillMenu', running('skill-lsp.insertMenu'), { desc = 'Insert or regenerate the skill menu' })
vim.api.nvim_create_user_command('SkillContext', running('skill-lsp.showContext'), {
  desc = 'Show what an agent sees here',
  nargs = '?',
  complete = function()
    local client = vim.lsp.get_clients({ name = 'skill_lsp' })[1]
    return client and client.server_capabilities.experimental.agents or {}
  end,
})
