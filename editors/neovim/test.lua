-- Runs in a copy of the demo library, with this folder on the runtime path. See editors/test.sh.

local notes = 'skills/release-notes/SKILL.md'

local function wait_for(what, is_reached)
  assert(vim.wait(60000, is_reached, 50), 'timed out waiting for ' .. what)
  io.stdout:write('Neovim: ' .. what .. '\n')
end

local function has(text, buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\n'):find(text, 1, true) ~= nil
end

local function shows(rule)
  return vim.iter(vim.diagnostic.get(0)):any(function(diagnostic)
    return diagnostic.source == 'skill-lsp' and diagnostic.code == rule
  end)
end

local function edit(path, line, column)
  vim.cmd.edit(path)
  vim.api.nvim_win_set_cursor(0, { line, column })
  assert(vim.wait(60000, function()
    return vim.fn.exists(':LspSkillMenu') == 2
  end))
end

local function write(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(vim.split(text, '\n'), path)
end

local function hover(what, text)
  vim.lsp.buf.hover()
  wait_for(what, function()
    return vim.b.lsp_floating_preview and has(text, vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
  end)
  vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
end

local function run()
  vim.lsp.enable('skill_lsp')
  vim.lsp.inlay_hint.enable(true)

  write('src/CLAUDE.md', 'Keep functions short.')
  write('src/main.ts', '')
  write('.claude/rules/types.md', '---\npaths: "**/*.ts"\n---\nName every type.')
  vim.cmd.edit('src/main.ts')
  vim.cmd.SkillContext('claude-code')
  wait_for(':SkillContext works from source code, with no server running', function()
    return has('sees in src') and has('Keep functions short.') and has('When it reads src/main') and has('Name every type.')
  end)
  vim.cmd.close()
  assert(vim.fn.exists(':LspSkillContext') == 0, 'the Lsp commands belong to attached buffers')

  edit('.claude/rules/types.md', 2, 12)
  hover('hover on a pattern shows what it matches', 'matches 1 file')

  write('kit/.claude-plugin/plugin.json', '{"name": "kit",\n"agents": ["./team/picker.md"],\n"version": 1}')
  write('kit/team/picker.md', '---\ndescription: Picks fruit.\n---')
  edit('kit/.claude-plugin/plugin.json', 2, 3)
  wait_for('a manifest is checked', function()
    return shows('invalid-manifest')
  end)
  hover('hover explains its keys', 'never folders')
  vim.api.nvim_win_set_cursor(0, { 2, 20 })
  vim.lsp.buf.definition()
  wait_for('its paths lead to their files', function()
    return has('Picks fruit.')
  end)

  write('.codex/config.toml', 'sandbox_mode = "read_only"')
  edit('.codex/config.toml', 1, 18)
  wait_for('a configuration in TOML is checked', function()
    return shows('invalid-value')
  end)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == 'Change to `read-only`'
    end,
  })
  wait_for('its quick fix changes the file', function()
    return has('"read-only"') and not shows('invalid-value')
  end)
  vim.api.nvim_win_set_cursor(0, { 1, 3 })
  hover('hover explains its keys', 'What commands may write to.')

  write('opencode.jsonc', '{"permissions": {}}')
  edit('opencode.jsonc', 1, 0)
  wait_for('a configuration in JSONC is checked', function()
    return shows('misspelled-field')
  end)

  edit('skill-lsp.toml', 1, 0)
  vim.api.nvim_buf_set_lines(0, 0, 0, false, { 'allow-fields = []' })
  vim.api.nvim_win_set_cursor(0, { 1, 3 })
  hover('hover explains skill-lsp.toml', 'a list')
  vim.cmd('edit!')

  edit(notes, 1, 0)
  wait_for('our diagnostic appears', function()
    return shows('misspelled-field')
  end)
  wait_for('our hint appears', function()
    return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(hint)
      return hint.inlay_hint.label:find('^listing 15 · file')
    end)
  end)

  edit('AGENTS.md', 5, 0)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == 'Regenerate the skill menu'
    end,
  })
  wait_for('the menu action changes the file', function()
    return has('- frost-alerts: ') and not shows('stale-menu')
  end)
  vim.fs.rm('skills/frost-alerts', { recursive = true })
  wait_for('a skill removed on disk makes the menu stale', function()
    return shows('stale-menu')
  end)
  vim.cmd.LspSkillMenu()
  wait_for(':LspSkillMenu regenerates it', function()
    return not has('frost-alerts')
  end)

  edit('skills/stock-count/SKILL.md', 2, 8)
  vim.cmd.LspSkillContext('claude-code')
  local view = vim.api.nvim_get_current_buf()
  wait_for(':LspSkillContext shows the listing', function()
    return has('- stock-count: Use when', view)
  end)
  vim.cmd.wincmd('p')
  vim.lsp.buf.rename('inventory')
  wait_for('rename moves the folder and every mention', function()
    vim.cmd('silent! wall')
    local mentions = table.concat(vim.fn.readfile(notes)) .. table.concat(vim.fn.readfile('AGENTS.md'))
    return vim.uv.fs_stat('skills/inventory/SKILL.md') and not mentions:find('stock%-count') and has('name: inventory')
  end)
  wait_for('the view follows', function()
    return has('- inventory: Use when', view)
  end)

  local other = vim.fs.joinpath(vim.env.HOME, 'crowded')
  write(other .. '/skill-lsp.toml', "targets = ['claude-code']")
  write(other .. '/main.py', '')
  for number = 10, 29 do
    write(('%s/.claude/skills/s%d/SKILL.md'):format(other, number), '---\ndescription: ' .. ('Prunes. '):rep(193) .. '\n---')
  end
  vim.cmd.edit(other .. '/main.py')
  local asked
  vim.ui.select = function(_, options, choose)
    asked = options.prompt
    choose(nil, nil)
  end
  vim.cmd.SkillMenu()
  wait_for(':SkillMenu works from source code, and says the price first', function()
    return asked and asked:find('though Claude Code already describes')
  end)
  edit(other .. '/.claude/skills/s29/SKILL.md', 2, 14)
  wait_for('a long description is marked at both limits, and only for the target', function()
    local marks = vim.iter(vim.diagnostic.get(0)):fold({}, function(all, diagnostic)
      all[diagnostic.code] = diagnostic
      return all
    end)
    local first, second = marks['description-too-long'], marks['listing-text-too-long']
    return first and second and first.col == 13 + 1024 and second.col > 13 + 1530 and not first.message:find('Codex') and shows('crowded-out')
  end)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find('^Set `skillListingBudgetFraction`')
    end,
  })
  wait_for('the quick fix for a full listing raises its budget', function()
    return not shows('crowded-out')
  end)

  -- Completion needs insert mode, which starts only once this script has returned.
  edit(notes, 4, 0)
  vim.o.completeopt = 'menuone,noinsert'
  vim.lsp.completion.enable(true, vim.lsp.get_clients({ name = 'skill_lsp' })[1].id, 0)
  vim.api.nvim_input('owhen<C-x><C-o>')
  local timer, tries = assert(vim.uv.new_timer()), 0
  timer:start(100, 100, vim.schedule_wrap(function()
    tries = tries + 1
    if has('\nwhen_to_use: ') then
      timer:stop()
      io.stdout:write('Neovim: completion inserts a field\n')
      vim.cmd('qa!')
    elseif vim.fn.pumvisible() == 1 then
      vim.api.nvim_input('<C-y>')
    elseif tries > 600 then
      io.stderr:write('timed out waiting for completion\n')
      vim.cmd('cquit!')
    end
  end))
end

local passed, failure = pcall(run)
if not passed then
  io.stderr:write(failure .. '\n')
  vim.cmd('cquit!')
end
